"""The command line. Flags are made from the same settings as the forms of the window."""

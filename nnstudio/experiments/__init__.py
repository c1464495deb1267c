"""One module for each experiment: its settings, and how it starts and advances."""

"""Lessons in the window. Only `menu` is imported at start-up."""

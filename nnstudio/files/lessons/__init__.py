"""Lessons without a window: their files, their checks, and a student's progress."""

"""Data sets: what they are, the built-in ones, and how they are split and scaled."""

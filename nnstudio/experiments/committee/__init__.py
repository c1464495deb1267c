"""The soft committee machine: a student that learns from a teacher or from a table."""

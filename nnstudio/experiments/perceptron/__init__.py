"""The perceptron: one line, many trials, its capacity, and how it learns a rule."""

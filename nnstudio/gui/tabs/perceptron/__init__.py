"""The perceptron tab: learn a line, many trials, capacity, and learn a rule."""

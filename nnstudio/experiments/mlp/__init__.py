"""Training a multi-layer perceptron on any data set."""

"""An MLP in plain float64 NumPy, sharing no code with the engine."""

import numpy as np

ACTIVATIONS = {
    "sigmoid": (lambda z: 1 / (1 + np.exp(-z)), lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2),
    "tanh": (np.tanh, lambda z: np.cosh(z) ** -2),
    "relu": (lambda z: np.maximum(z, 0), lambda z: (z > 0) * 1.0),
    "linear": (lambda z: z, np.ones_like),
    "softmax": (lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True), None),
}


def forward(weights, biases, hidden, output, x):
    z, a = [], [x]
    for index, (w, b) in enumerate(zip(weights, biases, strict=True)):
        z.append(a[-1] @ w.T + b)
        a.append(ACTIVATIONS[output if index == len(weights) - 1 else hidden][0](z[-1]))
    return z, a


def loss(a, y, kind):
    """For each example."""
    if kind == "mse":
        return 0.5 * ((a - y) ** 2).sum(axis=1)
    if a.shape[1] == 1:
        a, y = np.hstack([a, 1 - a]), np.hstack([y, 1 - y])
    return -(y * np.log(a)).sum(axis=1)


def gradient(weights, biases, hidden, output, kind, x, y):
    """Of the mean loss: the weights' parts, then the biases'."""
    z, a = forward(weights, biases, hidden, output, x)
    delta = (a[-1] - y) * (ACTIVATIONS[output][1](z[-1]) if kind == "mse" else 1) / len(x)
    of_weights, of_biases = [], []
    for index in reversed(range(len(weights))):
        of_weights.insert(0, delta.T @ a[index])
        of_biases.insert(0, delta.sum(axis=0))
        if index:
            delta = delta @ weights[index] * ACTIVATIONS[hidden][1](z[index - 1])
    return of_weights + of_biases


def train(model, s, x, y, epochs):
    """Train on the given batches of each epoch. Return the parameters and each epoch's loss."""
    parameters = [np.array(p, dtype=float) for p in (*model.weights, *model.biases)]
    layers = len(model.weights)
    net = (parameters[:layers], parameters[layers:], model.activation, model.output)
    m, v = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    t, losses = 0, []
    for epoch, batches in enumerate(epochs):
        losses.append(0)
        for rows in batches:
            t += 1
            losses[-1] += loss(forward(*net, x[rows])[1][-1], y[rows], s.loss).sum() / len(x)
            parts = gradient(*net, s.loss, x[rows], y[rows])
            norm = np.sqrt(sum((g**2).sum() for g in parts))
            for k, (p, g) in enumerate(zip(parameters, parts, strict=True)):
                if 0 < s.clip < norm:
                    g = g * s.clip / norm
                if k < layers:
                    g = g + s.weight_decay * p + s.l1 * np.sign(p)
                if s.optimizer == "momentum":
                    g = m[k] = s.momentum * m[k] + g
                if s.optimizer == "adam":
                    m[k], v[k] = 0.9 * m[k] + 0.1 * g, 0.999 * v[k] + 0.001 * g**2
                    g = m[k] / (1 - 0.9**t) / (np.sqrt(v[k] / (1 - 0.999**t)) + 1e-8)
                p -= s.lr * (1 - s.lr_decay) ** epoch * g
    return parameters, losses

"""The MLP workloads as a practised user of each peer would write them."""

import warnings
from functools import cache

import numpy as np


def jax_loss(settings):
    import jax
    import jax.numpy as jnp

    g = {"sigmoid": jax.nn.sigmoid, "tanh": jnp.tanh, "relu": jax.nn.relu}[settings.activation]

    def loss(layers, x, y):
        for w, b in layers[:-1]:
            x = g(x @ w + b)
        z = x @ layers[-1][0] + layers[-1][1]
        if settings.loss == "mse":
            return 0.5 * jnp.sum((jax.nn.sigmoid(z) - y) ** 2) / len(y)
        if y.shape[1] == 1:
            return jnp.mean(jax.nn.softplus(z) - y * z)
        return -jnp.sum(y * jax.nn.log_softmax(z)) / len(y)

    return loss


@cache
def _jax_trainer(settings):
    import jax
    import jax.numpy as jnp

    gradient, lr, each = jax.grad(jax_loss(settings)), settings.lr, jax.tree.map

    @jax.jit
    def train(layers, x, y, batches):
        def sgd(layers, rows):
            g = gradient(layers, x[rows], y[rows]) if settings.batch else gradient(layers, x, y)
            return each(lambda w, g: w - lr * g, layers, g), None

        def adam(state, rows):
            layers, m, v, t = state
            g = gradient(layers, x[rows], y[rows])
            m = each(lambda m, g: 0.9 * m + 0.1 * g, m, g)
            v = each(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
            rate = lr * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
            layers = each(lambda w, m, v: w - rate * m / (jnp.sqrt(v) + 1e-8), layers, m, v)
            return (layers, m, v, t + 1), None

        if settings.optimizer == "sgd":
            return jax.lax.scan(sgd, layers, batches)[0]
        zeros = each(jnp.zeros_like, layers)
        return jax.lax.scan(adam, (layers, zeros, zeros, 1.0), batches)[0][0]

    return train


def with_jax(job):
    import jax

    train = _jax_trainer(job.settings)
    layers = [(w.T.copy(), b) for w, b in job.layers]
    arguments = jax.block_until_ready(jax.device_put((layers, job.x, job.y, job.batches)))
    return lambda: [(np.asarray(w).T, b) for w, b in jax.block_until_ready(train(*arguments))]


def _sigmoid(z):
    return 1 / (1 + np.exp(-z))


def with_numpy(job):
    s, layers, x, y, batches = job.settings, job.layers, job.x, job.y, job.batches
    g, slope = {
        "sigmoid": (_sigmoid, lambda a: a * (1 - a)),
        "tanh": (np.tanh, lambda a: 1 - a * a),
        "relu": (lambda z: np.maximum(z, 0), lambda a: a > 0),
    }[s.activation]
    memory = {id(p): (np.zeros_like(p), np.zeros_like(p)) for layer in layers for p in layer}

    def step(p, gradient, t):
        if s.optimizer == "adam":
            m, v = memory[id(p)]
            m += 0.1 * (gradient - m)
            v += 0.001 * (gradient * gradient - v)
            gradient = (1 - 0.999**t) ** 0.5 / (1 - 0.9**t) * m / (np.sqrt(v) + 1e-8)
        p -= s.lr * gradient

    def train():
        for t, rows in enumerate(batches, start=1):
            a = [x[rows]]
            for w, b in layers[:-1]:
                a.append(g(a[-1] @ w.T + b))
            z = a[-1] @ layers[-1][0].T + layers[-1][1]
            if s.loss == "mse" or z.shape[1] == 1:
                out = _sigmoid(z)
            else:
                out = np.exp(z - z.max(axis=1, keepdims=True))
                out /= out.sum(axis=1, keepdims=True)
            delta = (out - y[rows]) * (out * (1 - out) if s.loss == "mse" else 1) / len(rows)
            for index, (w, b) in reversed(list(enumerate(layers))):
                gradient_w, gradient_b = delta.T @ a[index], delta.sum(axis=0)
                if index:
                    delta = delta @ w * slope(a[index])
                step(w, gradient_w, t)
                step(b, gradient_b, t)
        return layers

    return train


def with_torch(job):
    import torch
    from torch.nn import functional

    s = job.settings
    layers = [tuple(torch.tensor(p, requires_grad=True) for p in layer) for layer in job.layers]
    x, y, batches = torch.tensor(job.x), torch.tensor(job.y), torch.tensor(job.batches).long()
    kind = torch.optim.Adam if s.optimizer == "adam" else torch.optim.SGD
    optimizer = kind([p for layer in layers for p in layer], lr=s.lr, fused=True)
    g = getattr(torch, s.activation)

    def loss(z, y):
        if s.loss == "mse":
            return 0.5 * ((torch.sigmoid(z) - y) ** 2).sum() / len(y)
        if y.shape[1] == 1:
            return functional.binary_cross_entropy_with_logits(z, y)
        return functional.cross_entropy(z, y)

    def train():
        for rows in batches:
            a = x[rows]
            for layer in layers[:-1]:
                a = g(functional.linear(a, *layer))
            optimizer.zero_grad()
            loss(functional.linear(a, *layers[-1]), y[rows]).backward()
            optimizer.step()
        return [tuple(p.detach().numpy() for p in layer) for layer in layers]

    return train


def with_sklearn(job):
    """scikit-learn has only cross-entropy for classes; the cost of a step is the same."""
    from sklearn.neural_network import MLPClassifier

    s, start = job.settings, iter(job.layers)

    class FromOurWeights(MLPClassifier):
        def _init_coef(self, fan_in, fan_out, dtype):
            w, b = next(start)
            return w.T.copy(), b

    network = FromOurWeights(
        hidden_layer_sizes=s.hidden,
        activation={"sigmoid": "logistic"}.get(s.activation, s.activation),
        solver=s.optimizer,
        alpha=0,
        momentum=0,
        batch_size=s.batch or len(job.x),
        learning_rate_init=s.lr / 4 if s.loss == "mse" else s.lr,  # a sigmoid's slope is ¼ at most
        max_iter=s.epochs,
        n_iter_no_change=s.epochs,
        random_state=0,
    )
    x, y = job.x, job.y if s.loss == "mse" and job.y.shape[1] > 1 else job.data.labels

    def train():
        with warnings.catch_warnings(action="ignore"):
            network.fit(x, y)
        return [(w.T, b) for w, b in zip(network.coefs_, network.intercepts_, strict=True)]

    return train


TRAINERS = {"jax": with_jax, "numpy": with_numpy, "sklearn": with_sklearn, "torch": with_torch}

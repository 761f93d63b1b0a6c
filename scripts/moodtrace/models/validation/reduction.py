"""Fewer columns, by principal components or an autoencoder."""

import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from moodtrace.arrays import Floats
from moodtrace.models.learner import Split

Encoder = Callable[[Floats], Floats]
_LEAST_WIDTH = 32
_BATCH = 64
_STEPS = 2000


def _pca(x: Floats, components: int, seed: int) -> Encoder:
    encode: Encoder = PCA(components, svd_solver="full").fit(x).transform
    return encode


def _autoencoder(x: Floats, components: int, seed: int) -> Encoder:
    """The middle of three hidden layers of a network that learns to give its input back."""
    centre, spread = x.mean(axis=0), np.sqrt(x.var(axis=0).mean()) or 1
    width, batch = max(_LEAST_WIDTH, 2 * components), min(_BATCH, len(x))
    epochs = -(-_STEPS * batch // len(x))
    network = MLPRegressor(
        hidden_layer_sizes=(width, components, width),
        activation="tanh",
        batch_size=batch,
        learning_rate_init=0.005,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=seed,
    )
    # It stops after a set number of steps, which scikit-learn warns of.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(standard := (x - centre) / spread, standard)

    def code(rows: Floats) -> Floats:
        values: Floats = (rows - centre) / spread
        for layer in range(2):
            values = np.tanh(values @ network.coefs_[layer] + network.intercepts_[layer])
        return values

    own = code(x)
    origin, unit = own.mean(axis=0), np.where(own.std(axis=0) > 1e-9, own.std(axis=0), 1)
    return lambda rows: (code(rows) - origin) / unit


def reduced(split: Split, method: str, components: int, seed: int) -> Split:
    """Learned from the training rows less SMOTE's. Columns that are few enough stay as they are."""
    if len(split.columns) <= components:
        return split
    real = split.train_x[split.train_person >= 0]
    components = max(1, min(components, len(real) - 1))
    encode = {"pca": _pca, "autoencoder": _autoencoder}[method](real, components, seed)
    return replace(
        split,
        train_x=encode(split.train_x),
        test_x=encode(split.test_x),
        columns=[f"component {number}" for number in range(1, components + 1)],
        origin=0.0,
        unit=1.0,
    )

"""Numba kernels on plain arrays. To see backpropagation, start at `mlp.py`.

Importing Numba takes longer than opening the window. Other layers therefore write
`from nnstudio import engine` and `engine.mlp.predict(...)`: a module loads on first use.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nnstudio.engine import activations as activations
    from nnstudio.engine import capacity as capacity
    from nnstudio.engine import committee as committee
    from nnstudio.engine import committee_training as committee_training
    from nnstudio.engine import compiler as compiler
    from nnstudio.engine import crowd as crowd
    from nnstudio.engine import losses as losses
    from nnstudio.engine import mlp as mlp
    from nnstudio.engine import network as network
    from nnstudio.engine import optimizers as optimizers
    from nnstudio.engine import perceptron as perceptron
    from nnstudio.engine import phases as phases
    from nnstudio.engine import random_sets as random_sets
    from nnstudio.engine import saad_solla as saad_solla
    from nnstudio.engine import simd as simd
    from nnstudio.engine import training as training
else:

    def __getattr__(name: str) -> ModuleType:
        if name.startswith("_"):
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")

"""The kernel cache never hands back code that is stale or damaged."""

import shutil

import numpy as np
import pytest

from nnstudio.engine import compiler


def add_one(values):
    values[0] += 1


@pytest.fixture
def engine_copy(tmp_path, monkeypatch):
    shutil.copytree(compiler._ENGINE, tmp_path / "engine")
    monkeypatch.setattr(compiler, "_ENGINE", tmp_path / "engine")
    monkeypatch.setattr(add_one, "__module__", "nnstudio.engine.mlp")
    monkeypatch.setenv("NNSTUDIO_CACHE", str(tmp_path / "cache"))
    yield tmp_path
    compiler._fingerprint.cache_clear()


def came_from_cache():
    compiler._fingerprint.cache_clear()
    kernel, values = compiler.kernel(add_one), np.zeros(1)
    kernel(values)
    assert values[0] == 1
    return bool(kernel.stats.cache_hits)


def test_a_change_in_an_imported_module_compiles_again(engine_copy):
    assert [came_from_cache(), came_from_cache()] == [False, True]
    with (engine_copy / "engine" / "elementary.py").open("a") as source:
        source.write("\n")
    assert not came_from_cache()


def test_a_damaged_file_is_replaced(engine_copy):
    came_from_cache()
    (stored,) = (engine_copy / "cache").iterdir()
    stored.write_bytes(stored.read_bytes()[:-100])
    assert [came_from_cache(), came_from_cache()] == [False, True]


def test_kernels_run_when_the_cache_cannot_be_written(engine_copy):
    (engine_copy / "cache").write_text("a file where the folder should be")
    assert [came_from_cache(), came_from_cache()] == [False, False]

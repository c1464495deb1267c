"""The kernel cache never hands back code that is stale or damaged."""

import os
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


def test_the_oldest_files_make_room(engine_copy, monkeypatch):
    monkeypatch.setattr(compiler, "MOST_CACHED", 3)
    (cache := engine_copy / "cache").mkdir()
    for age, name in enumerate(["notes.txt", "c.kernel", "b.kernel", "a.kernel"]):
        (cache / name).touch()
        os.utime(cache / name, (age, age))
    assert [came_from_cache(), came_from_cache()] == [False, True]
    left = sorted(path.name for path in cache.iterdir())
    assert left[:2] == ["a.kernel", "b.kernel"] and left[3:] == ["notes.txt"]


def test_a_shipped_kernel_needs_no_cache_unless_it_is_damaged(engine_copy, monkeypatch):
    came_from_cache()
    (stored,) = (engine_copy / "cache").rename(engine_copy / "family").iterdir()
    monkeypatch.setattr(compiler, "SHIPPED", engine_copy)
    monkeypatch.setattr(compiler, "FAMILY", "family")
    monkeypatch.setattr(compiler, "not_shipped", [])
    assert came_from_cache()
    assert not (engine_copy / "cache").exists() and not compiler.not_shipped

    stored.write_bytes(b"damaged")
    assert [came_from_cache(), came_from_cache()] == [False, True]
    assert compiler.not_shipped == ["mlp.add_one"] * 2


def test_code_for_another_cpu_is_never_read(engine_copy, monkeypatch):
    came_from_cache()
    monkeypatch.setattr("numba.core.codegen.CPUCodegen.magic_tuple", lambda _: ("another",))
    assert not came_from_cache()

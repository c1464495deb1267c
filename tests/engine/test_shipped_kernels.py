"""A packaged build ships every kernel, and uses them only on CPUs that can run them."""

import re
import subprocess
import sys

import pytest
from numba import config

from nnstudio.engine import compiler, targets

# What LLVM reports of three real CPUs, in part.
NEHALEM = "cmov cx8 cx16 fxsr mmx popcnt sahf sse sse2 sse3 ssse3 sse4.1 sse4.2"
HASWELL = f"{NEHALEM} aes avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
SKYLAKE_X = f"{HASWELL} adx avx512f avx512cd avx512bw avx512dq avx512vl"
BOTH = ["x86-64-v3", "x86-64-v4"]


@pytest.mark.parametrize(
    ("cpu", "shipped", "chosen"),
    [
        (SKYLAKE_X, BOTH, "x86-64-v4"),
        (SKYLAKE_X, ["x86-64-v3"], "x86-64-v3"),
        (SKYLAKE_X, [], None),
        (f"{HASWELL} avx512f avx512cd", BOTH, "x86-64-v3"),
        (HASWELL, BOTH, "x86-64-v3"),
        (HASWELL, ["x86-64-v4"], None),
        (HASWELL.replace(" fma", ""), BOTH, None),
        (NEHALEM, BOTH, None),
        ("", BOTH, None),
    ],
)
def test_the_best_family_that_the_cpu_can_run_is_chosen(
    cpu, shipped, chosen, tmp_path, monkeypatch
):
    flags = [("+" if name in cpu.split() else "-") + name for name in SKYLAKE_X.split()]
    monkeypatch.setattr(targets, "get_host_cpu_features", lambda: ",".join(flags))
    monkeypatch.setattr(targets.platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(targets, "SHIPPED", tmp_path)
    monkeypatch.setattr(config, "CPU_NAME", None)
    monkeypatch.setattr(config, "CPU_FEATURES", None)
    for family in shipped:
        (tmp_path / family).mkdir()
    assert targets.aim_at_shipped() == chosen
    assert chosen == config.CPU_NAME
    assert targets.has("avx512f") == (chosen == "x86-64-v4" if chosen else "avx512f" in cpu)


def test_the_list_for_the_build_reaches_every_kernel():
    declared = {
        f"{path.stem}.{name}"
        for path in compiler._ENGINE.glob("*.py")
        for name in re.findall(r"^@kernel\ndef (\w+)", path.read_text("utf-8"), re.MULTILINE)
    }
    script = (
        "from nnstudio.experiments.kernels import load_all_kernels; load_all_kernels();"
        "from nnstudio.engine.compiler import not_shipped; print(*not_shipped)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(loaded) == declared
    assert loaded.count("mlp.predict") == loaded.count("mlp.measure") == 2  # in both precisions

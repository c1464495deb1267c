"""Compile every kernel for each family of CPUs that this one belongs to.

They gather in the given folder, which then moves into the installed package.
"""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from nnstudio.engine import targets


def compile_into(folder: Path) -> None:
    os.environ["NNSTUDIO_CACHE"] = str(folder)
    targets.aim_at(folder.name)
    from nnstudio.experiments.kernels import load_all_kernels

    load_all_kernels()
    print(f"{len(list(folder.iterdir()))} kernels for {folder.name}")


if __name__ == "__main__":
    folders = [Path(sys.argv[1], family) for family in targets.families()]
    if not folders:
        sys.exit("Build on an x86-64 CPU that has AVX2, or on Apple silicon.")
    # A process can be aimed only once.
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(mp_context=spawn, max_tasks_per_child=1) as pool:
        list(pool.map(compile_into, folders))
    Path(sys.argv[1]).rename(targets.SHIPPED)

"""Build dist/nnstudio/, which runs without Python, and an archive of it to hand out.

The program is frozen from the wheel, in a new environment, so it holds nothing else that happens
to be installed. It is for the system that it is built on. See docs/instructors.md.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build" / "frozen", ROOT / "dist"
SOURCE = WORK / "source"
LESSONS = SOURCE / "resources" / "lessons"
WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
PYTHON = WORK / "env" / ("Scripts/python.exe" if WINDOWS else "bin/python")
PYINSTALLER = "pyinstaller>=6.22,<7"


def python(*arguments: object) -> None:
    """Run the new environment's Python where it cannot see the checkout."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([PYTHON, *map(str, arguments)], cwd=WORK, env=environment, check=True)


def lesson_files(paths: list[Path]) -> list[Path]:
    """The given files, and the lessons in the given folders."""
    files: list[Path] = []
    for path in paths:
        found = sorted(path.glob("*.toml")) if path.is_dir() else [path]
        if not found or not found[0].is_file() or found[0].suffix != ".toml":
            sys.exit(f"{path} is neither a lesson (.toml) nor a folder of lessons.")
        files += found
    return files


def install(lessons: list[Path]) -> None:
    """The wheel is made from a copy of the sources, which the added lessons join."""
    if WORK.exists():
        shutil.rmtree(WORK)
    for name in ("nnstudio", "resources"):
        shutil.copytree(ROOT / name, SOURCE / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, SOURCE)
    for lesson in lessons:
        shutil.copyfile(lesson, LESSONS / lesson.name)

    venv.create(WORK / "env", with_pip=True)
    python("-m", "pip", "wheel", "--quiet", "--no-deps", SOURCE)
    python("-m", "pip", "install", "--quiet", "--no-compile", *WORK.glob("*.whl"), PYINSTALLER)


def freeze() -> Path:
    """Return the folder that students get."""
    places = ("--distpath", DIST, "--workpath", WORK / "pyinstaller")
    python("-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / "nnstudio.spec")
    folder = DIST / "nnstudio"
    if MACOS:
        return DIST / "nnstudio.app"
    if WINDOWS:  # a terminal takes nnstudio.com before nnstudio.exe
        (folder / "console.exe").replace(folder / "nnstudio.com")
    shutil.copy(WORK / "licences.txt", folder / "LICENCES.txt")
    return folder


def _ownerless(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def pack(folder: Path) -> Path:
    version = next(WORK.glob("*.whl")).name.split("-")[1]
    system = "macos" if MACOS else platform.system()
    name = f"nnstudio-{version}-{system}-{platform.machine()}".lower()
    if WINDOWS:
        return Path(shutil.make_archive(str(DIST / name), "zip", folder.parent, folder.name))
    path = DIST / f"{name}.tar.xz"
    with tarfile.open(path, "w:xz", preset=2) as archive:  # higher takes minutes more
        archive.add(folder, folder.name, filter=_ownerless)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--lessons",
        nargs="+",
        action="extend",
        default=[],
        type=Path,
        metavar="PATH",
        help="lesson files, or folders of them, to ship beside the built-in ones",
    )
    lessons = lesson_files(parser.parse_args().lessons)
    try:
        print("Installing the wheel in a new environment", flush=True)
        install(lessons)
        print("Compiling the kernels", flush=True)
        python(HERE / "compile_kernels.py", WORK / "kernels")
        print("Checking the lessons", flush=True)
        python(HERE / "check_lessons.py", LESSONS)
        print("Freezing", flush=True)
        folder = freeze()
    except subprocess.CalledProcessError:
        sys.exit("The build failed. The reason is above.")
    print("Packing", flush=True)
    archive = pack(folder)
    print(f"Wrote {folder} and {archive} ({archive.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()

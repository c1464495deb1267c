"""The licences of all that is in the build, taken from the installed distributions."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions, version
from pathlib import Path

from contents import Entry, is_from_linux

_TEXTS = Path(__file__).parent / "licences"  # Qt's wheels come without them
_LICENCE_FILE = re.compile(r"(?!.*\.pyc?$).*(licen[cs]e|copying|notice)", re.IGNORECASE)
_QT = """\
nnstudio uses Qt and PySide6, copyright The Qt Company Ltd and other contributors, under the GNU
Lesser General Public License, version 3. They are unchanged, and are separate shared libraries in
the folders PySide6 and shiboken6, which you may replace with other builds of them.

Their source code: https://download.qt.io/official_releases/
The code by others within Qt, ICU included: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""

Notice = tuple[str, list[str]]  # a title, and its texts


def collect(entries: list[Entry]) -> str:
    sources = {source for _, source, _ in entries if source}
    notices = [
        (f"Qt {version('PySide6-Essentials')}", [_QT, *map(_read, sorted(_TEXTS.iterdir())[::-1])]),
        _python(),
        *_distributions({Path(source).resolve() for source in sources}),
        *_linux_libraries(sorted(filter(is_from_linux, sources))),
    ]
    parts = ["This program contains:\n\n" + "\n".join(f"  {title}" for title, _ in notices)]
    for title, texts in notices:
        parts += [f"{'=' * 80}\n{title}\n{'=' * 80}", *dict.fromkeys(texts)]
    return "\n\n".join(parts) + "\n"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()


def _python() -> Notice:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    files = [file for folder in folders for file in Path(folder).glob("LICENSE*.txt")]
    return f"Python {platform.python_version()}", [*map(_read, files)]


def _distributions(shipped: set[Path]) -> Iterator[Notice]:
    for each in sorted(distributions(), key=lambda each: each.name.lower()):
        files = [Path(file.locate()).resolve() for file in each.files or ()]
        if shipped.intersection(files):
            texts = [_read(file) for file in files if _LICENCE_FILE.match(file.name)]
            yield f"{each.name} {each.version}", [_summary(each), *texts]


def _summary(distribution: Distribution) -> str:
    fields = ("License-Expression", "License", "Author", "Author-email", "Home-page", "Project-URL")
    stated = [(field, distribution.metadata.get(field)) for field in fields]
    return "\n".join(f"{field}: {text}" for field, text in stated if text and "\n" not in text)


def _linux_libraries(paths: list[str]) -> Iterator[Notice]:
    """Debian and Ubuntu keep a copyright file for each package."""
    for path in paths:
        name, files = Path(path).name, []
        if shutil.which("dpkg"):
            owners = subprocess.run(["dpkg", "-S", f"*/{name}"], capture_output=True, text=True)
            files = [*Path("/usr/share/doc", owners.stdout.partition(":")[0]).glob("copyright")]
        if not files:
            print(f"No licence text was found for {path}.", file=sys.stderr)
        yield name, [*map(_read, files)]

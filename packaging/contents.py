"""What PyInstaller would take along although the program never uses it."""

import re
import subprocess
from pathlib import Path

Entry = tuple[str, str, str]  # as PyInstaller lists a file: its place in the build, source, kind

UNUSED_MODULES = [
    *("curses", "readline", "sqlite3", "tkinter", "setuptools", "pkg_resources", "pip"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "onnx.reference"),
    *("PIL._avif", "PIL._imagingtk", "PySide6.QtDBus", "PySide6.QtNetwork"),
]

_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|mpl-data/sample_data/|opengl32sw"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|plugins/imageformats/(?!(lib)?qsvg)"
    r"|q(eglfs|gtk3|linuxfb|minimal|vkkhrdisplay|vnc|tvirtualkeyboard)|Qt6(EglFS|Network)",
    re.IGNORECASE,
)

# Parts of Windows itself. A copy from the build machine's PATH would be loaded in their place.
_PART_OF_WINDOWS = re.compile(r"(api-ms-win-.*|icu(uc|in)?|ucrtbase)\.dll", re.IGNORECASE)

# Every Linux desktop has its own C++ library, X11, fonts and graphics drivers, and copies from the
# build machine would clash with them. Only these are taken: Python's, and those that Qt adds.
_TAKEN_FROM_LINUX = re.compile(
    r"lib(python|bz2|crypto|ffi|lzma|mpdec|ssl|uuid|z\.|xkbcommon"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb))"
)


def is_from_linux(source: str) -> bool:
    return bool(re.match(r"(/usr)?/lib(64)?/([\w-]+-linux-gnu/)?lib[^/]+$", source))


def needed(files: list[Entry]) -> list[Entry]:
    def is_needed(place: str, source: str, kind: str) -> bool:
        if is_from_linux(source):
            return bool(_TAKEN_FROM_LINUX.match(place))
        path = Path(place)
        return not (_UNUSED_FILES.search(path.as_posix()) or _PART_OF_WINDOWS.fullmatch(path.name))

    return [entry for entry in files if is_needed(*entry)]


def oldest_linux(files: list[Entry]) -> str:
    """The newest versions of the C and C++ libraries that any file asks for."""
    binaries = [source for _, source, kind in files if kind in ("BINARY", "EXTENSION")]
    headers = subprocess.check_output(["objdump", "-p", *binaries], text=True)
    newest = []
    for library in ("GLIBC", "GLIBCXX"):
        versions = re.findall(rf" {library}_([\d.]+)$", headers, re.MULTILINE)
        newest.append(f"{library} {max(versions, key=lambda v: [*map(int, v.split('.'))])}")
    return ", ".join(newest)

# What goes into the frozen program. build.py hands this file to PyInstaller.

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from nnstudio import __version__

sys.path.append(SPECPATH)
import branding
import contents
import notices

WORK = Path.cwd()

analysis = Analysis(
    [str(Path(SPECPATH, "launcher.py"))],
    hiddenimports=[
        *collect_submodules("nnstudio", on_error="raise"),  # many are imported by name
        "nnstudio_resources",
        "numba._devicearray",  # imported from C
    ],
    datas=[
        *collect_data_files("nnstudio.engine", subdir="compiled"),
        *collect_data_files("nnstudio_resources"),
        *collect_data_files("latex2mathml"),
        *collect_data_files("ziafont"),
        *collect_data_files("ziamath"),
    ],
    module_collection_mode={"nnstudio.engine": "pyz+py"},  # a kernel is named after its source
    excludes=contents.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
files = contents.needed(analysis.binaries + analysis.datas)

licences = WORK / "licences.txt"
licences.write_text(notices.collect(analysis.pure + files), encoding="utf-8")
files.append(("nnstudio_resources/licences.txt", str(licences), "DATA"))
if sys.platform == "linux":
    print("The oldest libraries that will do:", contents.oldest_linux(files))

modules, icon = PYZ(analysis.pure), branding.draw_icon(WORK / "icon.png")


def program(name, console):
    looks = {} if sys.platform == "linux" else {"icon": icon}
    if sys.platform == "win32":
        looks["version"] = branding.windows_version()
    utf8 = [("X utf8", None, "OPTION")]  # or Windows turns λ into ? in redirected output
    parts = modules, analysis.scripts, utf8
    return EXE(*parts, exclude_binaries=True, name=name, console=console, **looks)


# Windows decides from a program's file whether it gets a console, so there it takes two.
programs = [program("nnstudio", console=sys.platform == "linux")]
if sys.platform == "win32":
    programs.append(program("console", console=True))
folder = COLLECT(*programs, files, name="nnstudio")
if sys.platform == "darwin":
    BUNDLE(folder, name="nnstudio.app", icon=icon, version=__version__)

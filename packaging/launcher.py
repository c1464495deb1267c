"""Where the frozen program starts."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path, user_documents_path

from nnstudio.cli.main import COMMANDS, main

# A window program on Windows has no streams, unless its caller redirects them.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

# PyInstaller gives matplotlib a new folder at each launch, so it would list the fonts every time.
os.environ["MPLCONFIGDIR"] = str(user_cache_path("nnstudio", appauthor=False) / "matplotlib")

# A double-click starts in the program's folder, or in / on macOS. File dialogs must not open there.
with suppress(OSError):
    if len(sys.argv) == 1 and Path.cwd() in (Path(sys.executable).parent, Path("/")):
        os.chdir(Path.home())
        os.chdir(user_documents_path())  # if there is one

# A file that is dropped on the program, or opened with it, arrives with no command.
with suppress(OSError):
    if len(sys.argv) == 2 and sys.argv[1] not in COMMANDS and Path(sys.argv[1]).is_file():
        sys.argv.insert(1, "gui")

sys.exit(main())

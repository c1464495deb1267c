"""Where the frozen program starts."""

import os
import sys

from platformdirs import user_cache_path

from nnstudio.cli.main import main

# A window program on Windows has no streams, unless its caller redirects them.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

# PyInstaller gives matplotlib a new folder at each launch, so it would list the fonts every time.
os.environ["MPLCONFIGDIR"] = str(user_cache_path("nnstudio", appauthor=False) / "matplotlib")

sys.exit(main())

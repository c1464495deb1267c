import sys

from nnstudio.cli.main import main

sys.exit(main())

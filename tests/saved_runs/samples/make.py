"""Write the samples of the current format version. Samples that exist are left alone."""

import json
import subprocess
import sys
from pathlib import Path

from nnstudio import api
from nnstudio.files.archives import FORMAT_VERSION
from nnstudio.files.json_files import strict

HERE = Path(__file__).resolve().parent
SWEEPS = [
    "sweep moons --size 40 --vary epochs=3 --vary lr=0.1,1e12 --seeds 2",
    "xor-benchmark --hidden 2 4 --lr 5 --epochs 900 --trials 3",
]

if __name__ == "__main__":
    sys.path.insert(0, str(HERE.parents[1]))
    from saved_examples import SETTINGS, halfway

    for command in SETTINGS:
        path = HERE / f"v{FORMAT_VERSION}" / f"{command}.nnrun"
        if not path.exists():
            training = api.Training(halfway(command))
            training.save(path)
            experiment = training.experiment
            known = {"step": experiment.step, "edits": len(training.run.edits)}
            known["curves"] = {name: curve.tolist() for name, curve in training.curves.items()}
            known["saved"] = experiment.report()
            known["ended"] = training.go_on().experiment.report()
            path.with_suffix(".json").write_text(json.dumps(strict(known)) + "\n")

    for line in SWEEPS:
        path = HERE / f"v{FORMAT_VERSION}" / "sweeps" / f"{line.split()[0]}.nnrun"
        if not path.exists():
            command = [sys.executable, "-m", "nnstudio", *line.split(), "--save-run", path]
            rows = json.loads(subprocess.check_output([*command, "--json"]))["rows"]
            path.with_suffix(".json").write_text(json.dumps({"rows": rows}) + "\n")

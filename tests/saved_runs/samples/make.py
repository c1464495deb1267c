"""Write the samples of the current format version. Samples that exist are left alone."""

import json
import sys
from pathlib import Path

from nnstudio import api
from nnstudio.files.archives import FORMAT_VERSION
from nnstudio.files.json_files import strict

HERE = Path(__file__).resolve().parent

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

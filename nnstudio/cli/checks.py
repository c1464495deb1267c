"""Checks of the features that load their libraries late, and that a build could therefore lack.

Each takes an empty folder, and raises if its feature does not work.
"""

import importlib
import io
import json
import pkgutil
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

import nnstudio
from nnstudio import api, engine
from nnstudio.cli.main import COMMANDS, command_module, main
from nnstudio.data import builtin
from nnstudio.experiments.kernels import load_all_kernels
from nnstudio.experiments.perceptron.line import LineExperiment
from nnstudio.experiments.perceptron.settings import LineSettings
from nnstudio.files.figures import save_figure
from nnstudio.plots import Plot, Series

_TABLE = [[0, 0.5, 0], [1, 2.5, 1], [2, 1.5, 0], [3, 4.5, 1]]


def _command(*words: object) -> Any:
    with redirect_stdout(io.StringIO()) as out:
        status = main([*map(str, words), "--json"])
    assert status == 0, f"nnstudio {words[0]} ended with status {status}"
    return json.loads(out.getvalue())


def modules(folder: Path) -> None:
    """Every dialog and command, and so every library that one of them imports at its top."""
    for module in pkgutil.walk_packages(nnstudio.__path__, "nnstudio."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def commands(folder: Path) -> None:
    for name in COMMANDS:
        command_module(name)
    _command("xor", "--out", folder)
    assert any(folder.iterdir()), "nnstudio xor wrote nothing"


def example_data(folder: Path) -> None:
    for name in builtin.NAMES:
        assert len(api.load_data(name)), f"{name} has no rows"


def figure_files(folder: Path) -> None:
    plot = Plot("epoch", "η", (Series("line", np.arange(3), np.arange(3)),))
    for kind, mark in (("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")):
        save_figure(path := folder / f"figure.{kind}", [plot])
        assert mark in path.read_bytes()[:400], f"{path.name} is of another format"


def models(folder: Path) -> None:
    api.save_model(api.train("iris").model, folder / "model.json")
    labels = api.predict(api.load_model(folder / "model.json"), [5.0, 3.4, 1.5, 0.2]).labels
    assert labels == ["setosa"], f"a setosa was taken for {labels}"


def onnx_export(folder: Path) -> None:
    import onnx

    api.export_onnx(api.train("iris", epochs=1).model, folder / "model.onnx")
    onnx.checker.check_model((folder / "model.onnx").read_bytes(), full_check=True)


def saved_runs(folder: Path) -> None:
    api.train("iris", epochs=3).save(folder / "iris.nnrun")
    resumed, whole = api.load_run(folder / "iris.nnrun").go_on(6), api.train("iris", epochs=6)
    assert resumed.model.to_dict() == whole.model.to_dict(), "a resumed run went another way"


def linear_program(folder: Path) -> None:
    for gate, separable in (("and", True), ("xor", False)):
        report = LineExperiment(LineSettings(max_phases=0), builtin.load(gate)).report()
        assert report["separable"] is separable, f"{gate} was misjudged"


def sweeps(folder: Path) -> None:
    _command("xor-benchmark", "--trials", 2, "--out", folder / "xor.csv")
    _command("sweep", "iris", "--vary", "epochs=1,2", "--out", folder / "iris.csv")
    assert len([*folder.glob("*.csv")]) >= 2, "a sweep wrote no table"


def _expect_table(path: Path) -> None:
    x = api.load_data(path).x
    assert np.array_equal(x, np.array(_TABLE)[:, :2]), f"{path.name} was misread"


def text_tables(folder: Path) -> None:
    rows = "\n".join(",".join(map(str, row)) for row in _TABLE)
    for encoding in ("utf-8", "utf-16", "cp1252"):
        (path := folder / f"{encoding}.csv").write_text(f"größe,durée,y\n{rows}", encoding)
        _expect_table(path)
    columns = "".join(f"@attribute {name} numeric\n" for name in "aby")
    (path := folder / "table.arff").write_text(f"@relation table\n{columns}@data\n{rows}")
    _expect_table(path)


def workbooks(folder: Path) -> None:
    """One library reads xlsx, xls and ods, so the smallest xlsx file stands for all."""
    rows = ("".join(f"<c><v>{number}</v></c>" for number in row) for row in _TABLE)
    sheet = "".join(f"<row>{row}</row>" for row in rows)
    relation = '<Relationships><Relationship Id="1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts = {
        "_rels/.rels": relation.format(f"{kinds}/officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relation.format(f"{kinds}/worksheet", "worksheets/a.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheet name="a" r:id="1"/></workbook>',
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
    }
    with ZipFile(folder / "table.xlsx", "w") as book:
        for name, text in parts.items():
            book.writestr(name, text)
    _expect_table(folder / "table.xlsx")


def array_files(folder: Path) -> None:
    from mat4py import savemat

    np.save(folder / "table.npy", _TABLE)
    np.savez_compressed(folder / "table.npz", table=_TABLE)
    savemat(str(folder / "table.mat"), {"table": np.array(_TABLE).tolist()})
    for path in folder.iterdir():
        _expect_table(path)


def kernels(folder: Path) -> None:
    """This comes last. Where kernels are shipped, nothing so far may have needed the compiler."""
    load_all_kernels()
    if engine.compiler.FAMILY:
        missing = engine.compiler.not_shipped
        assert not missing, f"the build lacks the kernels {', '.join(missing)}"


CHECKS: list[Callable[[Path], None]] = [
    *(modules, commands, example_data, text_tables, workbooks, array_files, figure_files),
    *(models, onnx_export, saved_runs, linear_program, sweeps, kernels),
]

"""What a saved run holds, and what is said about a file that is not a sound one."""

import io
import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from saved_examples import fingerprint

from nnstudio import api
from nnstudio.errors import InputError
from nnstudio.files import archives

SAMPLE = Path(__file__).parent / "samples/v1/train.nnrun"


def altered(folder, index=None, arrays=None):
    """A copy of the sample with keys of its index replaced, and arrays changed or left out."""
    with ZipFile(SAMPLE) as old, ZipFile(folder / "altered.nnrun", "w") as new:
        new.writestr("run.json", json.dumps(json.loads(old.read("run.json")) | (index or {})))
        for name in old.namelist()[1:]:
            if change := (arrays or {}).get(name.removesuffix(".npy"), lambda array: array):
                with new.open(name, "w") as member:
                    np.save(member, change(np.load(io.BytesIO(old.read(name)))))
    return folder / "altered.nnrun"


def test_imported_data_is_embedded_without_the_owners_folders(nnstudio, tmp_path):
    (table := tmp_path / "private" / "pets.csv").parent.mkdir()
    rows = (f"{('cat', 'dog', 'eel')[i % 3]},{i / 7},{'ab'[i % 2]},{i * i}" for i in range(30))
    table.write_text("kind,größe,class,junk\n" + "\n".join(rows), "utf-8")
    flags = [table, "--target-column", "class", "--ignore", "junk"]
    whole = nnstudio("train", *flags, "--epochs", 6)
    nnstudio("train", *flags, "--epochs", 3, "--save-run", tmp_path / "a.nnrun")
    table.unlink()
    resumed = nnstudio("run", tmp_path / "a.nnrun", "--epochs", 6)
    assert resumed | {"seconds": 0} == whole | {"seconds": 0}
    assert b"private" not in ZipFile(tmp_path / "a.nnrun").read("run.json")
    origin = api.load_run(tmp_path / "a.nnrun").experiment.data.origin
    assert origin == {"data": "pets.csv", "target_column": ("class",), "ignore": ("junk",)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"x,y\n1,2\n", "other kind of file"),
        (b'{"weights": []}', "perhaps a model"),
        (b"PK\x05\x06" + bytes(18), "other kind of file"),  # a zip archive of nothing
        (SAMPLE.read_bytes()[:-1000], "cut short"),
    ],
    ids=range(5),
)
def test_other_files_are_named_for_what_they_are(nnstudio, tmp_path, content, cause):
    (path := tmp_path / "a.nnrun").write_bytes(content)
    message = nnstudio("run", path, status=2)
    assert str(path) in message and cause in message


@pytest.mark.parametrize("layout", [np.asfortranarray, lambda x: np.repeat(x, 2, axis=1)[:, ::2]])
def test_data_of_any_memory_layout_can_be_read_back_by_numpy(tmp_path, layout):
    iris = api.load_data("iris")
    api.train(replace(iris, x=layout(iris.x)), epochs=1).save(tmp_path / "a.nnrun")
    with np.load(tmp_path / "a.nnrun") as arrays:
        np.testing.assert_array_equal(arrays["data/x"], iris.x)


def test_a_missing_file_or_a_folder_is_refused(nnstudio, tmp_path):
    assert "Cannot read" in nnstudio("run", tmp_path / "none.nnrun", status=2)
    assert "not a file" in nnstudio("run", tmp_path, status=2)


@pytest.mark.parametrize(
    ("index", "arrays", "cause"),
    [
        ({"version": 2, "edits": "new"}, {}, "newer nnstudio"),
        ({"settings": {"dropout": 0.5}}, {}, "newer nnstudio"),
        ({"format": "other"}, {}, "other kind of file"),
        ({"command": "gui"}, {}, "no experiment called 'gui'"),
        ({"settings": {"lr": -1}}, {}, "Learning rate"),
        ({"settings": {"hidden": [40]}}, {}, "does not fit its settings"),
        ({"data": None}, {}, "its data is missing"),
        ({"edits": [{"ticks": 0, "settings": {"hidden": [2]}}]}, {}, "cannot change"),
        ({"edits": [{"ticks": "soon"}]}, {}, r"edits\[0\].ticks"),
        ({}, {"data/y": None}, "its data is missing"),
        ({}, {"data/y": lambda y: y + 7}, "does not fit its columns"),
        ({}, {"data/x": lambda x: x * np.nan}, "does not fit its columns"),
        ({}, {"data/x": lambda x: x[1:]}, "does not fit its columns"),
        ({}, {"data/x": lambda x: x.astype(object)}, "damaged"),  # which would need pickle
        ({}, {"state/order": lambda order: order + 10**9}, "place in the data"),
        ({}, {"state/theta": None}, "'theta' does not fit"),
        ({}, {"history": lambda rows: rows + np.inf}, "history does not fit"),
        ({}, {"history": lambda rows: rows[:, :2]}, "history does not fit"),
    ],
)
def test_content_that_does_not_fit_is_refused(tmp_path, index, arrays, cause):
    with pytest.raises(InputError, match=f"altered.nnrun is not a usable saved run: .*{cause}"):
        api.load_run(altered(tmp_path, index, arrays))


def test_the_size_limit_holds_for_reading_and_for_writing(tmp_path, monkeypatch):
    training = api.load_run(SAMPLE)
    monkeypatch.setattr(archives, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="more than the limit"):
        api.load_run(SAMPLE)
    with pytest.raises(InputError, match="too large"):
        training.save(tmp_path / "a.nnrun")
    assert not list(tmp_path.iterdir())


def test_a_damaged_byte_is_noticed_unless_it_changes_nothing(tmp_path):
    content, truth, refusals = SAMPLE.read_bytes(), fingerprint(api.load_run(SAMPLE).run), 0
    path, places = tmp_path / "a.nnrun", range(0, len(content), 23)
    for place in places:
        damaged = bytearray(content)
        damaged[place] ^= 1 << place % 8
        path.write_bytes(damaged)
        try:
            assert fingerprint(api.load_run(path).run) == truth
        except InputError:
            refusals += 1
    assert refusals > 0.7 * len(places)

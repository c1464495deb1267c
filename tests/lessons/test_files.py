"""Reading lessons, checking them and keeping progress, without a window."""

import pytest

from nnstudio.errors import InputError
from nnstudio.files.lessons import checks, reading
from nnstudio.files.lessons.lesson import Comparison
from nnstudio.files.lessons.measures import look_up, measure
from nnstudio.files.lessons.progress import Progress, Work
from nnstudio.files.lessons.prose import paragraphs
from nnstudio.files.lessons.reading import read_lesson, shipped
from nnstudio.files.lessons.starting import start_of


def finished(step, **settings):
    run = start_of(step.model_copy(update={"settings": step.settings | settings})).run()
    run.finish()
    return measure(run)


def test_a_step_takes_the_lessons_setup_unless_it_is_on_another_page(written, example):
    more = '[[step]]\ntitle = "{}"\ntext = ""\n{}\n'
    text = example + more.format("a", "settings.lr = 1") + more.format("b", 'page = "capacity"')
    *_, same, other = read_lesson(written(text)).steps
    assert (same.data, same.settings) == ("moons", {"hidden": [], "epochs": 200, "lr": 1})
    assert (other.data, other.settings) == ("", {})


def test_a_file_from_notepad_reads_the_same(written, example):
    plain = read_lesson(path := written(example))
    path.write_bytes(example.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_lesson(path) == plain


def test_every_file_in_the_folder_is_listed_in_numeric_order(tmp_path, monkeypatch):
    for name in ("10-c.toml", "2-b.TOML", "01-a.toml", "notes.txt", "._01-a.toml"):
        (tmp_path / name).touch()
    monkeypatch.setattr(reading, "resource", lambda _: tmp_path)
    assert [path.name for path in shipped()] == ["01-a.toml", "2-b.TOML", "10-c.toml"]


def test_prose_is_split_into_text_and_formulas():
    assert paragraphs("For \\$5,\n<b>$x$</b> $$y$$ is\n\n\nit.") == [
        [("text", "For $5, <b>"), ("inline", "x"), ("text", "</b> ")],
        [("display", "y")],
        [("text", "is")],
        [("text", "it.")],
    ]


def test_measures_are_paths():
    found = {"finished": False, "r": [[1, 5], [None, -2]], "rows": [], "v": None}
    names = ("r.1.2", "r.last.last", "r.count", "r.max", "r.min", "rows.3.q", "v.loss")
    assert [look_up(found, name) for name in names] == [5, -2, 2, 5, -2, None, None]
    for name in ("r.0", "r.__class__", "r.1.1.real", "rows.3"):
        with pytest.raises(InputError):
            look_up(found | {"finished": True}, name)


@pytest.mark.parametrize(
    ("keys", "passes", "fails"),
    [
        ({"at_least": 1, "below": 2}, 1, 2),
        ({"at_most": 1, "above": 0}, 1, 0),
        ({"equals": -0.3}, -0.2 - 0.1, -0.31),
        ({"equals": False}, False, True),
        ({"includes": "a"}, ["a"], ["b"]),
        ({"excludes": "a"}, [], ["a"]),
    ],
)
def test_comparisons(keys, passes, fails):
    holds = Comparison(**keys).holds
    assert holds(passes) and not holds(fails) and not holds(None)


@pytest.mark.parametrize("path", shipped(), ids=lambda path: path.stem)
def test_predictions_turn_out_alike_with_other_luck(path):
    """So the explanations do not rest on one seed, or on one CPU's rounding."""
    for step in read_lesson(path).steps:
        if (prediction := step.predict) and not step.goals:
            first, *others = (checks.outcome(prediction, finished(step, seed=s)) for s in range(3))
            true = [choice.text for choice in prediction.choices if choice.holds(first)]
            assert len(true) == bool(prediction.choices)
            work = checks.answered(prediction, true[0] if true else first)
            for other in others:
                probe = step.model_copy(
                    update={"predict": prediction.model_copy(update={"measure": "x"})}
                )
                assert checks.judge(probe, {"finished": True, "x": other}, work).right, step.title


def test_a_wrong_prediction_completes_the_step_and_is_recorded_as_wrong():
    step = read_lesson(shipped()[0]).steps[2]
    end = finished(step)
    assert not checks.judge(step, end, Work()).done
    work = checks.judge(step, end, checks.answered(step.predict, "Positive"))
    assert work.done and work.right is False and work.outcome.startswith("Negative (−0.")


def test_two_windows_keep_each_others_progress():
    first, second = map(read_lesson, shipped()[:2])
    one, other = Progress(), Progress()
    one.keep(first, 0, Work(done=True))
    other.keep(second, 2, Work(done=True))
    assert Progress().of(first)[0].done and Progress().of(second)[2].done
    one.forget(first)
    assert [section.title for section in other.sections()] == ["Lesson: Why XOR fails"]


def test_a_damaged_record_is_set_aside(data_folder):
    data_folder.mkdir()
    (data_folder / "lessons.json").write_text('{"half": ')
    lesson = read_lesson(shipped()[0])
    Progress().keep(lesson, 0, Work(done=True))
    assert Progress().of(lesson)[0].done
    assert (data_folder / "lessons.damaged").read_text() == '{"half": '


def test_work_that_cannot_be_written_still_reaches_the_report(data_folder):
    data_folder.write_text("a file where the folder should be")
    progress = Progress()
    with pytest.raises(InputError, match="Cannot write"):
        progress.keep(read_lesson(shipped()[0]), 0, Work(done=True))
    assert progress.sections()[0].parts[0] == "1 of 4 steps done."


def test_an_answer_to_a_question_that_has_changed_kind_is_asked_again(written, example):
    lesson = read_lesson(written(example))
    Progress().keep(lesson, 0, checks.answered(lesson.steps[0].predict, 0.5))
    changed = example.replace("within = 0.05", 'choices = [{ text = "High", above = 0.5 }]')
    assert Progress().of(lesson)[0].answer == 0.5
    assert Progress().of(read_lesson(written(changed)))[0].answer is None

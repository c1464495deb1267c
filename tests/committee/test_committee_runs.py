"""Whole runs: the course's figures, the theory, and the promises of a stepper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnstudio.errors import InputError
from nnstudio.experiments import parallel
from nnstudio.experiments.committee import experiment as module
from nnstudio.experiments.committee.experiment import CommitteeExperiment
from nnstudio.experiments.committee.settings import CommitteeSettings, suggested
from nnstudio.files.tables import load_dataset
from nnstudio.runs.committee_doctor import diagnose
from nnstudio.runs.run import Run

ONLINE = {"activation": "erf", "fresh": True}


def start(data=None, **chosen):
    return CommitteeExperiment(CommitteeSettings.make(**suggested(data, chosen) | chosen), data)


def finish(experiment):
    Run(experiment).finish()
    return experiment.snapshot()


def everything(experiment):
    arrays = {**experiment.state(), "history": experiment.history.complete()}
    return {name: array.tobytes() for name, array in arrays.items()}


@pytest.fixture
def course(shared):
    return load_dataset(shared / "course" / "data3.mat")


@pytest.mark.parametrize(
    ("p", "eta", "epochs", "error", "test_error", "codes"),
    [
        (100, 0.05, 10, 0.037, 0.14, ["no-better-than-baseline", "overfitting"]),
        (100, 0.05, 100, 0.011, 0.21, ["no-better-than-baseline", "overfitting"]),
        (2000, 0.05, 100, 0.088, 0.10, ["no-better-than-baseline"]),
        (2000, 0.01, 50, 0.0018, 0.0015, []),
    ],
)
def test_the_figures_of_the_course(course, p, eta, epochs, error, test_error, codes):
    """The expected figures are means of 40 runs, rounded to two digits."""
    snapshot = finish(start(course, p=p, q=100, eta=eta, epochs=epochs, runs=100))
    for runs, expected in zip(snapshot.errors[:, 0], (error, test_error), strict=True):
        standard_error = runs.std() * (1 / 40 + 1 / 100) ** 0.5
        assert abs(runs.mean() - expected) < 3 * standard_error + 0.035 * expected
    assert [finding.code for finding in diagnose(snapshot)] == codes


def test_learning_v_finds_the_teacher_of_the_course(course):
    snapshot = finish(start(course, p=2000, q=100, eta=0.05, runs=40, adaptive_v=True))
    assert snapshot.errors.max() < 1e-19
    teacher = np.array([np.ones(50), np.resize([-1, 1], 50)]) / 50**0.5
    np.testing.assert_allclose(abs(snapshot.student.w @ teacher.T).max(axis=0), 1)
    np.testing.assert_allclose(abs(snapshot.student.v), 0.5)


@pytest.mark.parametrize("schedule", ["decay", "adaptive"])
def test_a_schedule_rescues_the_rate_of_the_course(course, schedule):
    snapshot = finish(start(course, p=2000, q=100, eta=0.05, runs=5, schedule=schedule))
    # About one adaptive run in 40 stays in a local minimum, and rounding decides which.
    assert np.median(snapshot.errors[1]) < 0.05 * snapshot.baseline


def test_the_schedules_follow_their_formulas():
    curves = finish(start(eta=0.02, schedule="decay", half_life=4.0, epochs=9)).curves
    np.testing.assert_allclose(curves["eta"][1:], 0.02 / (1 + np.arange(9) / 4))
    curves = finish(start(eta=0.01, schedule="adaptive", noise=0.3, epochs=20)).curves
    fell = np.diff(curves["error"])[:-1] < 0
    assert fell.any() and not fell.all()
    np.testing.assert_allclose(curves["eta"][2:] / curves["eta"][1:-1], np.where(fell, 1.05, 0.8))


@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 2), (50, 2), (30, 5), (100, 3)])
def test_the_defaults_learn_a_teacher(n, k):
    snapshot = finish(start(n=n, k=k, teacher_k=k))
    assert snapshot.mean_errors[1] < 1e-4 and not diagnose(snapshot)


def test_the_start_and_the_teacher_are_as_asked():
    snapshot = start(n=20, k=5, teacher_k=3, overlap=0.4, noise=0.2, p=20_000).snapshot()
    problem = snapshot.problem
    np.testing.assert_allclose(np.diag(snapshot.overlaps["Q"]), 1)
    np.testing.assert_allclose(snapshot.overlaps["T"], 0.4 + 0.6 * np.eye(3))
    clean = np.tanh(problem.xi[:, :20] @ problem.teacher.w.T).sum(axis=1)
    assert np.std(problem.tau - clean) == pytest.approx(0.2, rel=0.02)


def test_errors_and_overlaps_are_those_of_the_weights():
    snapshot = finish(start(n=7, k=3, p=77, q=131, epochs=3, adaptive_v=True))
    student, problem = snapshot.student, snapshot.problem
    e = 0.5 * (np.tanh(problem.xi[:, :7] @ student.w.T) @ student.v - problem.tau) ** 2
    np.testing.assert_allclose(snapshot.mean_errors, [e[:77].mean(), e[77:].mean()])
    assert snapshot.curves["R31"][-1] == pytest.approx(student.w[2] @ problem.teacher.w[0])
    assert snapshot.curves["Q23"][-1] == pytest.approx(student.w[1] @ student.w[2])


def test_the_plateau_lies_where_the_theory_says():
    """Two students that start alike stay alike, so the run stays on the symmetric plateau."""
    experiment = start(**ONLINE, n=300, p=3000, eta=0.05 / 300, epochs=60)
    w = experiment.state()["w"][0]
    w[1] = w[0]
    experiment.state()["theory"][:4] = [[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    curves = finish(experiment).curves
    for name, expected in (("Q11", 1 / 3), ("R12", 6**-0.5), ("generalization_error", 0.0116)):
        assert curves[f"theory_{name}"][-1] == pytest.approx(expected, rel=0.03)
        assert curves[name][-20:].mean() == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("more", [{}, {"noise": 0.2, "adaptive_v": True, "schedule": "decay"}])
def test_simulation_and_theory_agree_at_large_n(more):
    """A head start decides when the plateau ends, which chance of order 1/√N would otherwise."""
    n = 2000
    experiment = start(**ONLINE, **more, n=n, p=2 * n, q=2000, eta=1 / n, epochs=40, half_life=50.0)
    state, teacher = experiment.state(), experiment.problem.teacher.w
    state["w"][0] += 0.4 * teacher
    both = np.concatenate([state["w"][0], teacher])
    state["theory"][:4] = both @ both.T
    curves = finish(experiment).curves
    for name in ("R11", "R12", "R21", "R22", "Q11", "Q12", "Q22"):
        np.testing.assert_allclose(curves[name], curves[f"theory_{name}"], atol=0.05)
    theory = curves["theory_generalization_error"]
    np.testing.assert_allclose(curves["generalization_error"], theory, rtol=0.15, atol=0.001)
    assert curves["R11"][-1] - curves["R12"][-1] > 0.7


def test_a_comparison_is_the_run_that_one_would_do_alone():
    common = {"n": 10, "q": 50, "epochs": 5, "runs": 3}
    together = finish(start(**common, p=40, eta=0.01, compare_p=(90,), compare_eta=(0.1,)))
    for variant, (p, eta) in enumerate([(40, 0.01), (90, 0.01), (40, 0.1)]):
        alone = finish(start(**common, p=p, eta=eta))
        np.testing.assert_array_equal(together.errors[:, variant], alone.errors[:, 0])
    assert len(np.unique(together.errors)) == together.errors.size


CASES = [
    {"schedule": "adaptive", "compare_p": (7, 300), "compare_eta": (0.02,)},
    {**ONLINE, "noise": 0.1, "schedule": "decay"},
    {"adaptive_v": True, "eta": 0.75},  # diverges
]


@given(st.sampled_from(CASES), st.lists(st.integers(1, 60), min_size=1), st.integers(1, 3))
def test_chunks_threads_and_restoring_change_nothing(case, chunks, threads):
    settings = {"n": 9, "k": 3, "p": 150, "q": 70, "epochs": 6, "runs": 3} | case
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "TICK_WORK", 40_000)
        whole = start(**settings)
        whole.advance(10**9, 6)
        patch.setattr(parallel, "_threads", threads)
        pieces = start(**settings)
        while not pieces.stop:
            pieces.advance(chunks[pieces.ticks % len(chunks)], 6)
            old, pieces = pieces, start(**settings)
            pieces.restore(old.state())
            pieces.history.reset(old.history.complete())
    assert whole.stop == ("diverged" if "eta" in case else "epochs")
    assert everything(pieces) == everything(whole)


def test_a_rewound_run_replays_its_edits():
    run = Run(start(epochs=8, runs=2))
    run.finish(3)
    run.edit(settings={"eta": 0.003, "adaptive_v": True})
    run.finish()
    before = everything(run.experiment)
    run.rewind(2)
    run.finish()
    assert everything(run.experiment) == before


def test_a_diverged_run_keeps_finite_weights_and_can_go_on():
    run = Run(start(adaptive_v=True, eta=5.0, runs=3))
    run.finish()
    snapshot = run.experiment.snapshot()
    assert diagnose(snapshot)[0].code == "diverged" and np.isfinite(snapshot.student.w).all()
    run.edit(settings={"eta": 0.01})
    run.finish()
    assert run.experiment.snapshot().mean_errors[1] < 1e-3


def test_a_state_from_before_the_start_is_refused():
    experiment = start()
    with pytest.raises(InputError, match="its place"):
        experiment.restore(experiment.state() | {"ticks": np.array([-5])})

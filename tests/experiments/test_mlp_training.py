"""Whole runs: against the reference trainer, and the stepper's promises."""

from dataclasses import replace

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LinearRegression

from nnstudio.data import builtin, drawing
from nnstudio.data.drawing import Stroke
from nnstudio.errors import InputError
from nnstudio.experiments import history
from nnstudio.experiments.mlp.experiment import MlpExperiment, starting_weights
from nnstudio.experiments.mlp.model import choose
from nnstudio.experiments.mlp.settings import MlpSettings
from nnstudio.runs import checkpoints
from nnstudio.runs.run import Run


def start(name="moons", size=150, noise=0.1, **settings):
    data = builtin.load(name, builtin.ShapeSettings(size=size, noise=noise))
    return MlpExperiment(MlpSettings(**settings), data)


def trained(*arguments, **settings):
    experiment = start(*arguments, **settings)
    Run(experiment).finish()
    return experiment


def same_state(one, other):
    return all(a.tobytes() == other.state()[name].tobytes() for name, a in one.state().items())


@pytest.mark.parametrize(
    "extras", [{}, {"lr_decay": 0.2, "weight_decay": 0.1, "l1": 0.02, "clip": 0.2}]
)
@pytest.mark.parametrize("batch", [0, 7, 100])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "linear"])
@pytest.mark.parametrize(
    ("data", "loss"),
    [(d, loss) for d in ("moons", "blobs") for loss in ("mse", "cross-entropy")]
    + [("surface", "mse")],
)
def test_training_matches_the_reference(data, loss, activation, optimizer, batch, extras):
    chosen = {"loss": loss, "activation": activation, "optimizer": optimizer, "batch": batch}
    # Seed 0 happens to give a gradient of 4e-8, whose rounding error Adam magnifies.
    experiment = start(data, hidden=(5, 3), init="uniform", val=0, seed=1, **chosen, **extras)
    model, epochs = experiment.model(), []
    for epoch in range(1, 4):
        Run(experiment).finish(epoch)
        order = experiment.state()["order"].copy()
        epochs.append(np.split(order, range(batch or 150, 150, batch or 150)))
    x, y, _ = experiment.problem.examples
    y = np.eye(3)[y[:, 0].astype(int)] if data == "blobs" else y

    expected, losses = reference.train(model, experiment.settings, x, y, epochs)
    result = experiment.model()
    for ours, theirs in zip([*result.weights, *result.biases], expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
    np.testing.assert_allclose(experiment.history.rows[:, 1], losses, rtol=1e-4)
    assert sorted(order) == list(range(150))
    assert np.array_equal(epochs[0][0], epochs[1][0]) == (batch == 0), "batches are reshuffled"


@given(
    chunks=st.lists(st.integers(1, 9), min_size=1, max_size=5),
    batch=st.sampled_from([0, 1, 20, 70]),
)
def test_chunks_and_restores_do_not_change_the_result(chunks, batch):
    settings = {"batch": batch, "epochs": 3, "clip": 0.5, "patience": 2, "target": 0.9}
    experiment, turn = start(**settings), 0
    while not experiment.stop:
        experiment.advance(chunks[turn % len(chunks)], 3)
        if turn % 5 == 0:
            experiment, old = start(**settings), experiment
            experiment.restore(old.state())
        turn += 1
    assert same_state(experiment, trained(**settings))


def test_a_state_with_a_wild_index_is_refused():
    experiment = start()
    state = {name: array.copy() for name, array in experiment.state().items()}
    state["order"][3] = 10**9
    with pytest.raises(InputError, match="does not fit"):
        experiment.restore(state)


def test_no_hidden_layer_finds_the_least_squares_plane():
    experiment = trained("surface", hidden=(), loss="mse", optimizer="sgd", lr=0.5, batch=0, val=0)
    x, y = experiment.data.x, experiment.data.y
    np.testing.assert_allclose(
        experiment.model().outputs(x), LinearRegression().fit(x, y).predict(x), atol=1e-5
    )


@pytest.mark.parametrize(
    ("init", "spread", "limit"),
    [("uniform", 3**-0.5, 1), ("xavier", (2 / 500) ** 0.5, (6 / 500) ** 0.5), ("he", 0.1, 1)],
)
def test_starting_weights_have_their_textbook_spread(init, spread, limit):
    (w,), (b,) = starting_weights((200, 300), init, np.random.default_rng(0))
    assert w.std() == pytest.approx(spread, rel=0.02) and np.abs(w).max() <= limit
    assert np.abs(b).max() == pytest.approx(0.5 if init == "uniform" else 0, abs=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_a_run_that_stops_on_its_target_has_reached_it(seed):
    experiment = trained("spiral", target=0.9, lr=0.05, seed=seed)
    assert experiment.stop == "target" and experiment.report()["train"]["accuracy"] >= 0.9


def test_patience_keeps_the_best_weights():
    experiment = trained("moons", 60, 1.5, patience=10, val=0.5)
    val_loss = experiment.history.rows[:, 3]
    assert experiment.stop == "patience" and experiment.step == val_loss.argmin() + 1 + 10
    assert experiment.report()["validation"]["loss"] == pytest.approx(val_loss.min(), rel=1e-5)


def test_divergence_keeps_the_last_finite_weights_and_a_lower_rate_goes_on():
    settings = {"loss": "mse", "activation": "linear", "optimizer": "sgd", "lr": 0.6, "batch": 0}
    experiment = trained("surface", **settings)
    earlier = trained("surface", **settings, epochs=experiment.step)
    assert experiment.stop == "diverged" and experiment.step > 0
    assert experiment.model().to_dict() == earlier.model().to_dict()
    Run(experiment).edit(settings={"lr": 1e-9})
    assert experiment.stop is None


def test_scores_match_scikit_learn():
    experiment = trained("blobs", 300, 2.0, epochs=5)
    rows, scores = experiment.problem.validation, experiment.report()["validation"]
    outputs, truth = (
        experiment.model().outputs(experiment.data.x[rows]),
        experiment.data.labels[rows],
    )
    assert scores["confusion"] == metrics.confusion_matrix(truth, choose(outputs)).tolist()
    assert scores["loss"] == pytest.approx(metrics.log_loss(truth, outputs), rel=1e-5)
    assert scores["accuracy"] == experiment.history.rows[-1, 4]

    experiment = trained("surface", loss="mse", epochs=20)
    rows, scores = experiment.problem.validation, experiment.report()["validation"]
    outputs, truth = experiment.model().outputs(experiment.data.x[rows]), experiment.data.y[rows]
    assert scores["r2"] == pytest.approx(metrics.r2_score(truth, outputs), rel=1e-4)
    assert scores["rmse"] == pytest.approx(
        metrics.root_mean_squared_error(truth, outputs), rel=1e-4
    )


@pytest.mark.parametrize("class_weights", [False, True])
@pytest.mark.parametrize("loss", ["mse", "cross-entropy"])
@pytest.mark.parametrize("name", ["moons", "wine"])
def test_the_baseline_is_where_a_network_without_inputs_ends(name, loss, class_weights):
    data = builtin.load(name)
    blind = replace(data, x=np.zeros((140, data.x.shape[1])), y=data.y[:140])
    settings = MlpSettings(
        hidden=(), loss=loss, class_weights=class_weights, val=0, batch=0, lr=0.1
    )
    experiment = MlpExperiment(settings, blind)
    Run(experiment).finish()
    best = experiment.problem.baseline_loss(loss)
    assert experiment.report()["train"]["loss"] == pytest.approx(best, rel=1e-3)


def test_points_of_three_classes_can_be_drawn_on_an_empty_canvas():
    run = Run(MlpExperiment(MlpSettings(val=0, scale="none", epochs=600), drawing.blank()))
    assert run.experiment.stop == "no-data"
    for label, x in enumerate((-2, 0, 2)):
        run.edit(stroke=Stroke(x, 1, label))
        run.finish(200 * (label + 1))
    assert choose(run.experiment.model().outputs([[-2, 1], [0, 1], [2, 1]])).tolist() == [0, 1, 2]
    run.edit(stroke=Stroke(0.05, 1))
    assert run.experiment.data.x.tolist() == [[-2, 1], [2, 1]]


def edited_run(until):
    run = Run(start(epochs=60))
    run.checkpoints = checkpoints.Checkpoints()
    run.checkpoints._interval = 1e-9
    changes = {10: {"settings": {"lr": 0.1}}, 20: {"stroke": Stroke(0, 0, 2)}}
    for epoch in range(until):
        if epoch in changes:
            run.experiment.advance(2, 60)  # into the middle of the epoch
            run.edit(**changes[epoch])
        run.finish(epoch + 1)
    return run


@given(st.lists(st.integers(0, 60), min_size=1, max_size=4))
def test_rewinding_finds_each_epoch_as_it_was(epochs):
    run = edited_run(60)
    for epoch in epochs:
        run.rewind(epoch)
        run.finish(epoch)
        then = edited_run(epoch).experiment
        assert same_state(run.experiment, then) and run.experiment.settings == then.settings
        assert np.array_equal(run.experiment.history.rows, then.history.rows)
        assert run.furthest == 60


def test_an_edit_after_a_rewind_starts_a_branch():
    run, straight = edited_run(60), Run(start(epochs=60))
    run.rewind(5)
    for each in (run, straight):
        each.finish(5)
        each.edit(settings={"lr": 0.001})
        each.finish()
    assert same_state(run.experiment, straight.experiment)
    for each in (run, straight):
        each.rewind(50)
        each.finish(50)
    assert same_state(run.experiment, straight.experiment)


def test_checkpoints_stay_few():
    kept = checkpoints.Checkpoints()
    for step in range(10_000):
        if kept.is_due(0.02, step):
            kept.add(checkpoints.Checkpoint(step, step, 0, {"theta": np.zeros(1)}))
    assert len(kept) <= checkpoints.MOST and kept.before(5000).step > 4500


@given(st.lists(st.integers(1, 40), min_size=1, max_size=20))
def test_a_long_history_is_thinned_evenly_however_it_arrived(chunks):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(history, "CAPACITY", 16)
        steps = np.arange(1.0, sum(chunks) + 1)[:, None]
        whole, pieced = history.History(("epoch",)), history.History(("epoch",))
        whole.extend(steps)
        for piece in np.split(steps, np.cumsum(chunks)):
            pieced.extend(piece)
    assert np.array_equal(whole.complete(), pieced.complete())
    assert len(whole.rows) <= 16 and len(set(np.diff(whole.rows[:, 0]))) <= 1
    assert whole.complete()[-1, 0] == sum(chunks)

"""Play every shipped lesson through the window."""

import numpy as np
import pytest

from nnstudio.files.lessons.reading import shipped


def train(**values):
    return lambda student: student.train(**values)


def drag(*line):
    def act(student):
        student.page.boundary.dragged.emit(np.array(line) / np.hypot(*line[:2]))
        student.settle()

    return act


def next_change(student):
    student.click(student.page.change_button)


def seeds(student):
    for _ in range(20):
        student.click(student.page.transport.seed_button)
        student.train()
        if student.panel.work.done:
            return


def rewind(epoch):
    def act(student):
        student.page.timeline.slider.setValue(epoch)
        student.wait(lambda: student.page.frame.step == epoch)
        student.settle()

    return act


def worksheet(stages, apply=False):
    def act(student):
        tool = student.panel.stage.tool
        student.wait(lambda: tool.sheet)
        for _ in range(stages):
            tool.next.click()
        if apply:
            student.click(tool.apply)
        student.settle()

    return act


# For each step: the right prediction if it asks for one, tries that must fall short, and last
# the one that does it.
PLAYS = {
    "A line for AND": [
        [drag(1, 1, -0.5), drag(1, 1, -1.5)],
        ["-0.3", next_change],
        ["Negative", train()],
        ["No", train()],
    ],
    "Why XOR fails": [
        [drag(1, 0, -0.5), drag(1, 1, -0.5)],
        ["75", train()],
        [train(), train(extras=("x2",)), train(extras=("sinx",)), train(extras=("xy",))],
    ],
    "Luck and trials": [
        [train(), seeds],
        ["28", train()],
        ["Several", train()],
        [train(), train(steps=40)],
    ],
    "A hidden layer": [
        ["No", train()],
        [train(), train(hidden=(4,)), train(hidden=(2,))],
        [train(), seeds],
        [train(hidden=(2,)), train(hidden=(8,)), train(hidden=(3,))],
    ],
    "Backprop by hand": [
        ["0,73", worksheet(1)],
        ["-0.053", worksheet(2), worksheet(1)],
        ["-0.026", worksheet(3), worksheet(1)],
        [worksheet(6, apply=True), lambda s: [worksheet(6, apply=True)(s) for _ in range(2)]],
    ],
    "The learning rate": [
        ["Still", train()],
        [train(), train(lr=0.5), train(lr=1000.0), train(lr=10.0)],
        ["It gets stuck", train()],
        [train(), train(lr=1.5), train(lr=10.0), train(lr=2.3)],
    ],
    "Overfitting": [
        ["100%", train()],
        [train(), rewind(400), rewind(10)],
        [train(), train(weight_decay=1.0), train(weight_decay=0.1)],
    ],
    "Why 83% can mean nothing": [
        ["82.5", train()],
        ["0", train()],
        [train(), train(lr=3.0, batch=32)],
    ],
    "Softmax and Adam": [
        ["Below", train()],
        [train(), train(loss="cross-entropy")],
        [train(), train(optimizer="momentum"), train(optimizer="adam")],
        [train(), train(one_hot=True)],
    ],
    "Capacity": [
        ["100", train()],
        [train(), train(sweeps=2000)],
        ["Next to none", train()],
    ],
    "Margins": [
        [train(), train(rule="pocket"), train(rule="adatron")],
        ["A handful", train()],
        [train(), train(rule="pocket")],
    ],
    "The committee's plateau": [
        ["Each is partly", train()],
        [train(), train(epochs=400)],
        [train(), train(eta=0.05), train(eta=0.002)],
        ["Far above", train()],
    ],
}


@pytest.mark.parametrize("path", shipped(), ids=lambda path: path.stem)
def test_each_check_fails_before_its_task_is_done_and_passes_after(student, path):
    student.open(path)
    panel = student.panel
    lesson = panel.ready.lesson
    for index, (step, acts) in enumerate(zip(lesson.steps, PLAYS[lesson.title], strict=True)):
        if index:
            student.click(panel.next_button)
        assert panel.index == index and panel.isVisible()
        for act in acts:
            assert not panel.work.done, step.title
            assert not panel.explanation.isVisible()
            student.predict(act) if isinstance(act, str) else act(student)
        assert panel.work.done, (step.title, student.status)
        assert panel.work.right is (True if step.predict else None), student.status
        assert panel.explanation.isVisible()
        assert panel.text.height() < panel.height()
        assert student.window.width() == 1366 and student.window.height() == 768
    assert all(work.done for work in student.window.lessons.record.of(lesson))

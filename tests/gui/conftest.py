"""Driving the page in front."""

import pytest

from nnstudio.gui.transport import FLAT_OUT


@pytest.fixture
def page(window):
    return window.page


@pytest.fixture
def settle(qtbot, page):
    """Wait for a frame of the current run that meets a condition, and return it."""

    def wait(condition=lambda frame: True):
        def ready():
            return page.frame.generation == page.worker.generation and bool(condition(page.frame))

        qtbot.waitUntil(ready, timeout=60_000)
        return page.frame

    return wait


@pytest.fixture
def train(page, settle):
    def to_the_end():
        before = settle()
        page.transport.speed.setValue(FLAT_OUT)
        page.transport.train_button.click()
        return settle(lambda frame: frame.stop and frame.step != before.step).snapshot

    return to_the_end

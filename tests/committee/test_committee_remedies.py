"""What the doctor offers a failed committee run does help."""

import pytest


@pytest.mark.parametrize(("eta", "status"), [("0.5", 0), ("1000 --adaptive-v", 1)])
def test_a_rate_that_is_too_high_is_cured(nnstudio, eta, status):
    words = ["committee", "--n", 20, "--epochs", 60, "--eta", *eta.split()]
    remedy = nnstudio(*words, status=status)["warnings"][0]["remedy"]
    cured = nnstudio(*words, "--eta", remedy["eta"])
    assert cured["generalization_error"] < cured["baseline"] / 4


def test_a_rate_that_is_too_low_is_not_lowered(nnstudio):
    (warning,) = nnstudio("committee", "--n", 20, "--epochs", 1, "--eta", 1e-7)["warnings"]
    assert warning["code"] == "no-better-than-baseline" and not warning["remedy"]

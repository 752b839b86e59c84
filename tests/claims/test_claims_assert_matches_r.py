import ast
import re
from functools import partial

import numpy as np
import pytest
from sklearn import metrics as sk

from parity import InputError
from parity.testing import assert_matches_r


def recall(truth, prediction):
    return int((truth & prediction).sum()) / int(truth.sum())


def failure(*arguments, **options):
    with pytest.raises(AssertionError) as raised:
        assert_matches_r(*arguments, **options)
    return str(raised.value)


def argument(message, name):
    return np.array(ast.literal_eval(re.search(rf"{name} += (.*)", message)[1]))


@pytest.mark.parametrize(
    ("function", "statistic", "options"),
    [
        (recall, "TPR", {}),
        (sk.accuracy_score, "accuracy", {"classes": 3}),
        (partial(sk.precision_score, zero_division=np.nan), "precision", {}),
        (partial(sk.f1_score, average="macro"), "f1_macro", {"skip_undefined": True}),
        (sk.roc_auc_score, "roc_auc", {}),
        (lambda t, s: recall(t, s >= 0.3), "recall", {"threshold": 0.3}),
    ],
)
def test_a_right_function_passes_and_a_slightly_wrong_one_fails(function, statistic, options):
    assert_matches_r(function, statistic, **options)
    assert "unexplained" in failure(lambda *given: function(*given) + 1e-9, statistic, **options)


@pytest.mark.parametrize(
    ("function", "statistic", "options", "cause"),
    [
        (lambda t, p: recall(p, t), "recall", {}, "swapped_arguments"),
        (lambda t, p: recall(1 - t, 1 - p), "recall", {}, "other_positive_class"),
        (sk.precision_score, "precision", {}, "undefined_as_zero"),
        (lambda t, s: sk.roc_auc_score(t, s >= 0.5), "auc", {}, "auc_from_labels"),
        (lambda t, s: recall(t, s > 0.3), "recall", {"threshold": 0.3}, "strict_threshold"),
        (partial(sk.recall_score, average="weighted"), "macro_recall", {}, "other_averaging"),
        (sk.balanced_accuracy_score, "balanced_accuracy", {"classes": 3}, "balanced_accuracy_def"),
    ],
)
def test_a_wrong_function_fails_with_its_cause(function, statistic, options, cause):
    assert f"Likely cause: {cause}" in failure(function, statistic, **options)


def test_the_case_shown_is_minimal_and_really_fails():
    def auc_ignoring_ties(truth, score):
        return (score[truth == 1][:, None] > score[truth == 0]).mean()

    message = failure(auc_ignoring_ties, "auc")
    truth, score = argument(message, "truth"), argument(message, "score")
    assert sorted(truth) == [0, 1]
    assert score[0] == score[1]
    assert "yours: 0.0\n  R:     0.5\n" in message
    assert "tied scores" in message


def test_an_error_where_r_has_a_value_is_a_failure():
    def fragile(truth, prediction):
        return [recall(truth, prediction)][len(truth) > 20]

    message = failure(fragile, "recall")
    assert "raised IndexError" in message
    assert len(argument(message, "truth")) == 21


def test_a_function_may_change_its_arguments():
    def destructive(truth, prediction):
        prediction &= truth
        return int(prediction.sum()) / int(truth.sum())

    assert_matches_r(destructive, "recall")


def test_without_r_nothing_passes(monkeypatch, tmp_path):
    monkeypatch.setenv("PARITY_R", str(tmp_path))
    assert "R did not check recall" in failure(recall, "recall")


@pytest.mark.parametrize(
    ("statistic", "options", "words"),
    [
        ("recal", {}, "Did you mean 'recall'"),
        ("partial_auc", {}, "partial-auc"),
        ("recall", {"treshold": 0.3}, "Did you mean 'threshold'"),
        ("recall", {"classes": 1}, "classes takes 2"),
        ("macro_f1", {"threshold": 0.3}, "for two classes"),
    ],
)
def test_bad_usage_is_refused(statistic, options, words):
    with pytest.raises(InputError, match=words):
        assert_matches_r(recall, statistic, **options)

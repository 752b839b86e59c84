"""Scores, probabilities, the pairing of columns, and options that do not fit them."""

import numpy as np
import pytest

from parity.load import load
from parity.model.errors import InputError
from parity.model.settings import Settings

TWO = {
    "y": [1, 0, 1],
    "label": [1, 1, 0],
    "risk": [0.9, 0.6, 0.2],
    "marker": [12, -3, 4],
    "flag": [True, False, True],
    "p_0": [0.1, 0.4, 0.8],
    "p_1": [0.9, 0.6, 0.2],
}
THREE = {
    "y": ["a", "b", "c"],
    "p_c": [0.1, 0.2, 0.7],
    "P_A": [0.6, 0.3, 0.1],
    "p_b": [0.3, 0.5, 0.2],
}


def read(data, **options):
    return load(data, Settings.from_options({"truth": "y", **options}))


def warnings(sample):
    return " ".join(map(str, sample.source.warnings))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"score": "risk"}, [("risk", None, 0.5, True)]),
        ({"score": "marker"}, [("marker", None, "youden", False)]),
        ({"score": "flag"}, [("flag", None, 0.5, False)]),
        ({"score": "flag", "probabilities": "yes"}, [("flag", None, 0.5, True)]),
        ({"score": "risk", "probabilities": "no"}, [("risk", None, 0.5, False)]),
        ({"score": "risk", "direction": "lower"}, [("risk", None, 0.5, False)]),
        ({"score": "marker", "threshold": 0}, [("marker", None, 0.0, False)]),
        ({"score": "risk", "pred": "label", "threshold": 0.3}, [("risk", "label", None, True)]),
        ({"proba": "p_"}, [("p", None, None, True)]),
        ({"proba": "p_", "threshold": 0.3}, [("p", None, 0.3, True)]),
        ({"proba": "p_", "pred": "label"}, [("label", "label", None, True)]),
        (
            {"pred": "label", "score": "risk", "proba": "p_"},
            [("label", "label", None, False), ("risk", None, 0.5, True), ("p", None, None, True)],
        ),
    ],
)
def test_names_pairs_thresholds_and_probabilities(options, expected):
    models = read(TWO, **options).models
    assert [(m.name, m.pred_column, m.threshold, m.probabilities) for m in models] == expected


def test_model_names_are_unique():
    models = read({**TWO, "p": TWO["risk"]}, score="p", proba="p_").models
    assert [model.name for model in models] == ["p", "p (2)"]


def test_scores_are_a_contiguous_copy_without_negative_zero():
    given = np.array([[-0.0, 9], [1.5, 9], [2, 9]])[:, 0]
    score = read({**TWO, "s": given}, score="s").models[0].score
    assert score.tobytes() == np.array([0.0, 1.5, 2]).tobytes()
    assert score.flags.c_contiguous
    assert not np.shares_memory(score, given)


def test_large_integers_are_refused_only_if_they_merge():
    assert read({**TWO, "s": [2**60, 2**61, 0]}, score="s").models[0].score[1] == 2.0**61
    for merging in ([2**53, 2**53 + 1, 0], [2**70, 2**70 + 1, 0], [2**63, 2**63 + 1, -1]):
        with pytest.raises(InputError, match=r"beyond 2\^53"):
            read({**TWO, "s": merging}, score="s")


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_score_of_single_precision_meets_the_threshold_that_it_equals(kind):
    data = {**TWO, "s": np.float32([0.7, 0.1, 0.9]).astype(kind)}
    assert read(data, score="s", threshold=0.7).models[0].score[0] == 0.7
    assert read(data, score="s", threshold=0.5).models[0].score[0] == 0.699999988079071
    below = {**TWO, "s": [0.699999988079071, 0.1, 0.9]}
    assert read(below, score="s", threshold=0.7).models[0].score[0] < 0.7


def test_a_numeric_code_for_missing():
    sample = read({**TWO, "s": [1, 2, -999]}, score="s", missing_value="-999", missing="drop")
    assert sample.models[0].score.tolist() == [1, 2]


def test_proba_columns_are_matched_by_name():
    (model,) = read(THREE, proba="p_").models
    assert model.score_columns == ("P_A", "p_b", "p_c")
    assert model.proba[0].tolist() == [0.6, 0.3, 0.1]
    assert model.score is None


def test_of_two_classes_the_score_is_the_positive_column():
    (model,) = read(TWO, proba="p_", positive=0).models
    assert model.score.tolist() == model.proba[:, 0].tolist() == TWO["p_0"]
    assert model.score.flags.c_contiguous


def test_a_column_that_completes_the_sum_is_a_class_and_others_are_left_out():
    data = {**THREE, "y": ["a", "b", "b"], "p_max": [0.6, 0.5, 0.7], "p_note": ["x", "y", "z"]}
    sample = read(data, proba="p_")
    assert sample.classes == ("a", "b", "c")
    assert "No true or predicted label is 'c'" in warnings(sample)
    assert "'p_max', 'p_note' start with 'p_' but name no class" in str(sample.source.steps[-1])


def test_a_left_out_column_that_is_no_class_is_recorded():
    sample = read({**THREE, "y": ["a", "b", "b"], "p_c": [5, 1, 2]}, proba="p_", positive="a")
    assert sample.classes == ("a", "b")
    assert "'p_c' start with 'p_' but name no class" in str(sample.source.steps[-1])


def test_a_longer_prefix_keeps_its_own_columns():
    data = {**TWO, "p_new_0": [0, 0, 0], "p_new_1": [1, 1, 1]}
    assert read(data, proba=["p_", "p_new_"]).classes == ("1", "0")


@pytest.mark.parametrize(
    ("column", "warning"),
    [
        ([0.11, 0.2, 0.69], ""),
        ([0.104, 0.2, 0.7], "do not sum to 1 (rows 1)"),
        ([0.1, 0.5, 0.7], "do not sum to 1 (rows 2)"),
    ],
)
def test_rows_must_sum_to_one_within_their_rounding(column, warning):
    sample = read({**THREE, "p_c": column}, proba="p_")
    assert sample.models[0].probabilities == (not warning)
    assert warning in warnings(sample)


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (None, {"score": "risk"}, "no data"),
        (TWO, {"truth": None, "score": "risk"}, "--truth COL"),
        (TWO, {}, "no model"),
        (TWO, {"score": ["risk", "RISK"]}, "'risk' is given twice"),
        (TWO, {"pred": "y"}, "as --truth and as --pred"),
        (TWO, {"proba": ["p_", "p_"]}, "given twice"),
        (TWO, {"proba": "q_"}, "no column starts with 'q_'"),
        ({"y": [0, 1], "p_1": [0, 1]}, {"proba": "p_"}, "no 'p_0'.*--score COL"),
        ({**TWO, "p_1.0": [0, 0, 0]}, {"proba": "p_"}, "more than one column"),
        ({**THREE, "p_b": [0.3, None, 0.2]}, {"proba": "p_"}, "column 'p_b' lacks 1"),
        (THREE, {"score": "p_b"}, "--score is for two classes.*--proba PREFIX"),
        (THREE, {"proba": "p_", "smooth": True}, "--smooth is for two classes"),
        (TWO, {"pred": "label", "threshold": 0.5}, "--threshold needs scores"),
        (TWO, {"pred": "label", "at_sensitivity": 0.9}, "--at-sensitivity needs scores"),
        (TWO, {"pred": "label", "score": "risk", "threshold": "youden"}, "has no effect"),
        (TWO, {"score": "risk", "venkatraman": 9}, "two models"),
        (TWO, {"score": "risk", "stratified": False}, "without --bootstrap"),
        (TWO, {"score": "risk", "agreement": True, "prevalence": 0.1}, "--agreement leaves out"),
        (TWO, {"score": "risk", "rows": "truth"}, "--matrix FILE, or remove --rows"),
        (TWO, {"score": "risk", "delimiter": ";"}, "--delimiter has no effect"),
        (TWO, {"proba": "p_", "direction": "lower"}, "does not fit --proba"),
        (TWO, {"score": "marker", "probabilities": "yes"}, "row 1 holds 12"),
        (TWO, {"score": "risk", "probabilities": "yes", "direction": "lower"}, "does not fit"),
        ({**THREE, "p_c": [0, 0, 0]}, {"proba": "p_", "probabilities": "yes"}, "in row 1"),
    ],
)
def test_refusals(data, options, reason):
    with pytest.raises(InputError, match=reason):
        read(data, **options)

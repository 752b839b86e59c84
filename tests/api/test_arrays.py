"""Arrays in place of column names. scikit-learn says what the numbers must be."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from support import multiclass, scored

import parity

CASES = pd.DataFrame(scored())
Y = (CASES.truth == "yes").to_numpy().astype(int)
P, Q = CASES.risk.to_numpy(), CASES.marker.to_numpy()
LABELS = (P > 0.4).astype(int)
BOTH = np.column_stack([1 - P, P])
OTHER = np.roll(BOTH, 2, axis=0)
AUC = pytest.approx(metrics.roc_auc_score(Y, P))
NAMED = {"truth": Y, "pred": LABELS, "score": P, "by": CASES.site.to_numpy(str)}
NAMED |= {
    "cluster": np.arange(40) // 2,
    "weight": 1 + np.arange(40) / 7,
    "fold": np.arange(40) // 20,
}


@pytest.fixture(scope="module")
def expected():
    return parity.compute(NAMED, **{name: name for name in NAMED}).to_frame()


class OnlyArray:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return self.values


def models(audit):
    return list(dict.fromkeys(audit.to_frame().model))


@pytest.mark.parametrize(
    "held",
    [np.ndarray.tolist, tuple, np.asarray, pd.Series, pl.Series, OnlyArray, iter, np.vstack],
)
def test_every_kind_of_array_gives_the_same_checks(held, expected):
    found = parity.compute(**{name: held(values) for name, values in NAMED.items()})
    assert found.to_frame().equals(expected)
    assert found.value("auc") == pytest.approx(
        metrics.roc_auc_score(Y, P, sample_weight=NAMED["weight"])
    )


@pytest.mark.parametrize("keyword", ["proba", "score"])
@pytest.mark.parametrize("held", [np.asarray, np.ndarray.tolist, pd.DataFrame, pl.DataFrame])
def test_two_columns_of_predict_proba_work_as_they_come(keyword, held):
    audit = parity.compute(truth=Y, **{keyword: held(BOTH)})
    assert audit.value("auc") == AUC
    assert audit.value("log_loss") == pytest.approx(metrics.log_loss(Y, BOTH))
    assert audit.value("recall") == metrics.recall_score(Y, BOTH.argmax(axis=1))
    assert "sorted as scikit-learn" in str(audit._results.source.steps[0])


@pytest.mark.parametrize(
    "classes", [[2, 10, 1], ["b10", "b9", "A"], [10.0, 2.0, -1.0], [True, False]]
)
def test_columns_follow_classes_or_else_scikit_learns_order(classes):
    data = multiclass(classes, 9)
    truth, proba = data.pop("truth"), np.column_stack(list(data.values()))
    in_order = proba[:, np.argsort(classes)]
    loss = pytest.approx(metrics.log_loss(truth, in_order))
    frame = pd.DataFrame(proba, columns=classes)
    for given in (
        {"proba": proba, "classes": np.array(classes)},
        {"proba": in_order},
        {"proba": frame},
        {"proba": frame, "classes": sorted(classes)},
    ):
        audit = parity.compute(truth=truth, **given)
        assert audit.value("log_loss") == loss
    label = classes[0]
    predicted = np.array(classes)[proba.argmax(axis=1)]
    assert audit.value("recall", class_=label) == np.mean(
        predicted[np.array(truth) == label] == label
    )


def test_a_class_that_no_row_has_keeps_its_column():
    proba = np.column_stack([(1 - P) * 0.9, np.full(len(P), 0.1), P * 0.9])
    audit = parity.compute(truth=Y * 2, proba=proba, classes=[0, 1, 2])
    assert audit.value("log_loss") == pytest.approx(
        metrics.log_loss(Y * 2, proba, labels=[0, 1, 2])
    )


def test_a_mapping_a_list_and_a_frame_give_several_models():
    assert models(parity.compute(truth=Y, score={"new": P, "old": Q})) == ["new", "old"]
    assert models(parity.compute(truth=Y, score=[P, Q])) == ["score 1", "score 2"]
    assert models(parity.compute(truth=Y, score=CASES[["risk", "marker"]])) == ["risk", "marker"]
    audit = parity.compute(truth=Y, proba={"new": BOTH, "new_big": OTHER, "one": P})
    assert audit.value("auc", model="new") == audit.value("auc", model="one") == AUC
    assert audit.value("auc", model="new_big") == pytest.approx(
        metrics.roc_auc_score(Y, OTHER[:, 1])
    )


@pytest.mark.parametrize(("keyword", "scores"), [("score", P), ("proba", BOTH)])
def test_labels_pair_with_scores_by_key_and_not_by_order(keyword, scores):
    pred = {"old": np.roll(LABELS, 2), "new": LABELS}
    audit = parity.compute(
        truth=Y, pred=pred, **{keyword: {"new": scores, "old": np.roll(scores, 2, axis=0)}}
    )
    assert sorted(models(audit)) == ["new", "old"]
    assert audit.value("accuracy", model="new") == metrics.accuracy_score(Y, LABELS)
    assert audit.value("auc", model="new") == AUC


def test_arrays_go_beside_a_frame_and_never_take_a_named_columns_place():
    frame = CASES.assign(score=-P, proba_yes=0.0)
    assert parity.compute(frame, truth="truth", score=P).value("auc") == AUC
    assert parity.compute(frame, truth="truth", proba=BOTH).value("auc") == AUC
    assert parity.compute(frame, truth="truth", score={"new": "risk"}).value("auc") == AUC
    assert parity.compute(frame, truth=Y, score=["risk"], by=list(CASES.site)).value("auc") == AUC
    both = parity.compute(frame, truth="truth", score=["risk", CASES.marker.rename("risk")])
    assert models(both) == ["risk", "risk (2)"]
    assert both.value("auc", model="risk") == AUC


def test_names_of_columns_may_be_held_in_any_sequence():
    for names in (CASES.columns[1:3], np.array(["risk", "marker"]), iter(["risk", "marker"])):
        assert models(parity.compute(CASES, truth="truth", score=names)) == ["risk", "marker"]
    numbered = pd.DataFrame(np.column_stack([Y, P, Q]))
    assert models(parity.compute(numbered, truth=0, score=[1, 2])) == ["1", "2"]


SHUFFLED = pd.Series(Y).sample(frac=1, random_state=1)


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"score": P[1:]}, "lengths differ: truth= has 40, score= has 39"),
        ({"score": {"a": P, "b": Q[:5]}}, r"score\['b'\] has 5"),
        ({"proba": BOTH.T}, "proba= has 2"),
        ({"score": P, "by": ["a", "b"]}, "by= has 2"),
        ({"truth": SHUFFLED, "score": pd.Series(P)}, "indexes of truth= and score= differ"),
        ({"truth": pd.Series(Y, range(100, 140)), "proba": pd.DataFrame(BOTH)}, "indexes of"),
        ({"data": CASES, "truth": SHUFFLED, "score": "risk"}, "indexes of data and truth="),
        ({"data": CASES[:9], "truth": "truth", "score": P}, "data has 9"),
        ({"data": CASES[["truth", "truth"]], "truth": "truth", "score": P}, "more than one|Two"),
        ({"data": "cases.csv", "score": P}, "the data are a file"),
        ({"score": "risk"}, "names a column, but there are no data"),
        ({"proba": BOTH, "classes": [0, 1, 2]}, "has 2 columns, but classes= is"),
        ({"proba": BOTH, "classes": [1, 1]}, "class once"),
        ({"proba": BOTH, "classes": ["no", "yes"]}, "needs a column for each class"),
        ({"proba": BOTH, "classes": {0, 1}}, "in the order of the columns"),
        ({"proba": np.column_stack([BOTH, P])}, r"Add classes=model\.classes_"),
        ({"score": P, "classes": [1, 0]}, "there is none"),
        ({"score": set(P)}, "is a set"),
        ({"score": {"a": 0.8}}, "is a float"),
        ({"score": {"a": P, "b": Q}, "pred": {"a": LABELS}}, "not for every model"),
    ],
)
def test_what_cannot_be_paired_is_refused(given, told):
    with pytest.raises(parity.InputError, match=told):
        parity.compute(**{"truth": Y} | given)


GAPPED = pd.Series(P, [*range(30), *range(35, 45)])


def test_differing_indexes_are_shown_where_they_part():
    with pytest.raises(parity.InputError, match="first at position 30: 30 against 35"):
        parity.compute(truth=pd.Series(Y), score=GAPPED)


def test_a_mapping_of_series_is_paired_only_if_the_used_indexes_agree():
    data = {"y": pd.Series(Y), "s": GAPPED, "same": pd.Series(P), "id": pd.Series(range(40))}
    assert parity.compute(data, truth="y", score="same").value("auc") == AUC
    with pytest.raises(parity.InputError, match="indexes of 'y' and 's' differ"):
        parity.compute(data, truth="y", score="s")
    truths, join = {"id": range(40), "y": Y}, {"id": data["id"], "s": GAPPED}
    with pytest.raises(parity.InputError, match="indexes of 'id' and 's' differ"):
        parity.compute(truths, join=join, on="id", truth="y", score="s")


def test_logits_are_neither_taken_for_models_nor_for_probabilities():
    logits = np.column_stack([Q, Q + np.log(P / (1 - P))])
    with pytest.raises(parity.InputError, match="may be classes or models"):
        parity.compute(truth=Y, score=logits)
    audit = parity.compute(truth=Y, proba=logits, softmax=True)
    assert audit.value("log_loss") == pytest.approx(metrics.log_loss(Y, BOTH))


RECORDS = [{"1": p, "0": 1 - p} for p in P]


@pytest.mark.parametrize(
    "packed",
    [pd.Series(BOTH.tolist()), pd.Series(list(BOTH)), pl.Series(BOTH), pl.Series(RECORDS), RECORDS],
    ids=["lists", "arrays", "polars", "struct", "dicts"],
)
def test_a_series_with_all_the_probabilities_in_each_cell(packed):
    audit = parity.compute(truth=Y, proba=packed)
    assert audit.value("log_loss") == pytest.approx(metrics.log_loss(Y, BOTH))


def test_such_a_series_keeps_its_index_its_gaps_and_its_classes():
    packed = pd.Series([None, *BOTH[1:, ::-1].tolist()])
    audit = parity.compute(truth=Y, proba=packed, classes=[1, 0], missing="drop")
    assert audit.value("auc") == pytest.approx(metrics.roc_auc_score(Y[1:], P[1:]))
    with pytest.raises(parity.InputError, match="indexes of"):
        parity.compute(truth=SHUFFLED, proba=packed)


def test_an_array_has_no_place_beside_a_join():
    ids, scores = np.arange(len(Y)), np.linspace(0, 1, len(Y))
    with pytest.raises(parity.InputError, match="nothing says whose order it has"):
        parity.compute({"id": ids, "y": Y}, join={"id": ids}, on="id", truth="y", score=scores)


def test_xarrays_coordinates_count_as_an_index():
    truth = pd.Series(Y).to_xarray()
    score = pd.Series(np.linspace(0, 1, len(Y))).to_xarray()
    assert parity.compute(truth=truth, score=score).value("rows") == len(Y)
    with pytest.raises(parity.InputError, match="index"):
        parity.compute(truth=truth, score=score[::-1])

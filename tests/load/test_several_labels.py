"""Every layout of several labels a row gives the same targets, or an error that names the cause."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from parity.doubts import questioned, settle
from parity.load.arrays import gather
from parity.model.errors import InputError
from parity.model.settings import Settings

LABELS = ["a", "b b", "c"]
RANDOM = np.random.default_rng(22)
Y = (RANDOM.random((40, 3)) < 0.4).astype(int)
P = np.round(0.3 * Y + 0.69 * RANDOM.random(Y.shape), 4)
Y[:2], P[:2] = 0, 0.125  # rows with no label, true or predicted
CALLS = (P >= 0.5).astype(int)


def wide(prefix, values, labels=LABELS):
    return pd.DataFrame(values, columns=[prefix + label for label in labels])


def sets(values):
    return [[label for label, has in zip(LABELS, row, strict=True) if has] for row in values]


WIDE = pd.concat([wide("has_", Y), wide("prob_", P).iloc[:, ::-1], wide("call_", CALLS)], axis=1)
STARS = {"truth": "has_*", "score": "prob_*"}


def read(data=None, classes=None, **options):
    data, options = gather(data, options, classes)
    settings = Settings.from_options(options)
    sample, doubts = questioned(data, settings)
    settle(doubts, settings)
    return sample


def assert_same(sample, labels=LABELS):
    assert [target.label for target in sample.targets] == labels
    assert np.array_equal([target.truth == 0 for target in sample.targets], Y.T)
    for at, target in enumerate(sample.targets):
        (model,) = target.models
        if model.score is None:
            assert np.array_equal(model.predicted == 0, CALLS[:, at])
        else:
            assert model.score.tolist() == P[:, at].tolist()


@pytest.mark.parametrize(
    ("options", "model"),
    [(STARS, "prob"), ({"truth": "HAS_*", "pred": "call_*"}, "call")],
)
def test_a_column_for_each_label(tmp_path, options, model):
    (tmp_path / "a.csv").write_text("Study of May\n" + WIDE.to_csv(index=False))
    sample = read(tmp_path / "a.csv", **options)
    assert_same(sample)
    assert {target.models[0].name for target in sample.targets} == {model}


def test_a_column_goes_to_the_star_that_fits_it_best():
    frame = pd.concat([wide("", Y), wide("", P).add_suffix("_pred")], axis=1).assign(id=range(40))
    assert_same(read(frame, truth="*", score="*_pred"))
    with pytest.raises(InputError, match="no column for the label 'c'"):
        read(frame.drop(columns="c_pred"), truth="*", score="*_pred")


@pytest.mark.parametrize("classes", [("[0,10]", "[10,20]", "[20,30]"), ("[CLS]", "[PAD]", "[SEP]")])
def test_classes_in_brackets_are_no_sets(classes):
    assert read({"y": classes * 9, "p": classes * 9}, truth="y", pred="p").classes == classes


@pytest.mark.parametrize(
    ("spell", "separator"),
    [
        (";".join, ";"),
        (lambda labels: " | ".join(labels[::-1]), "|"),
        (",".join, ","),
        (json.dumps, None),
        (str, None),
        (lambda labels: str(set(labels)), None),
        (lambda labels: str(tuple(labels)), None),
        (lambda labels: str(np.array(labels)), None),
        (lambda labels: str(list(np.array(labels))), None),
        (lambda labels: "{" + ",".join(labels) + "}", None),
    ],
)
def test_sets_written_in_a_cell(tmp_path, spell, separator):
    frame = pd.DataFrame({"y": map(spell, sets(Y)), "p": map(spell, sets(CALLS))})
    frame.to_csv(tmp_path / "a.csv", index=False)
    for data in (tmp_path / "a.csv", pd.read_csv(tmp_path / "a.csv")):
        assert_same(read(data, truth="y", pred="p", separator=separator))


def test_real_lists_and_records(tmp_path):
    records = [dict(zip(LABELS, row, strict=True)) for row in P.tolist()]
    frame = WIDE.assign(y=sets(Y), p=sets(CALLS), listed=P.tolist(), named=records)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_csv(tmp_path / "a.csv", index=False)
    for data in (frame, *tmp_path.iterdir()):
        for model in ({"pred": "p"}, {"score": "prob_*"}, {"score": "listed"}, {"proba": "named"}):
            assert_same(read(data, truth="y", **model))
        assert_same(read(data, truth="has_*", pred="p"))


def test_labels_that_are_numbers(tmp_path):
    indexes = [np.flatnonzero(row) for row in Y]
    frame = pd.DataFrame({"indexes": indexes, "marks": list(Y), "s": list(P)})
    frame.to_csv(tmp_path / "a.csv", index=False)
    np.savez(tmp_path / "a.npz", marks=Y, s=P)
    for truth, data in (("indexes", "a.csv"), ("marks", "a.csv"), ("marks", "a.npz")):
        assert_same(read(tmp_path / data, truth=truth, score="s"), ["0", "1", "2"])


ARRAYS = {
    "arrays": {"truth": Y, "score": P, "classes": LABELS},
    "lists": {"truth": Y.tolist(), "pred": CALLS.tolist(), "classes": LABELS},
    "sparse": {"truth": sparse.csr_array(Y), "pred": CALLS == 1, "classes": LABELS},
    "frames": {"truth": wide("", Y), "score": wide("", P).iloc[:, ::-1]},
    "prefixes": {"truth": wide("has_", Y), "score": wide("prob_", P).iloc[:, ::-1]},
    "polars": {"truth": pl.from_pandas(wide("", Y)), "score": {"new": P}},
    "named scores": {"truth": Y, "score": wide("", P)},
    "sets": {"truth": list(map(set, sets(Y))), "pred": sets(CALLS)},
    "sets and scores": {"truth": pd.Series(sets(Y)), "score": P},
    "forest": {"truth": wide("", Y), "score": [np.column_stack([1 - p, p]) for p in P.T]},
    "star": {"data": WIDE, "truth": "has_*", "score": P, "classes": LABELS},
}


@pytest.mark.parametrize("form", ARRAYS)
def test_arrays_and_frames(form):
    assert_same(read(**ARRAYS[form]))


def test_a_threshold_for_a_label_a_model_or_one_column():
    def cuts(*thresholds):
        frame = WIDE.join(wide("old_", P))
        sample = read(frame, truth="has_*", score=["prob_*", "old_*"], threshold=thresholds)
        return [[model.threshold for model in target.models] for target in sample.targets]

    assert cuts("0.4", "c=0.2") == [[0.4, 0.4], [0.4, 0.4], [0.2, 0.2]]
    assert cuts("old=0.3", "prob_a=0.1") == [[0.1, 0.3], [0.5, 0.3], [0.5, 0.3]]
    with pytest.raises(InputError, match="--threshold old_c=X"):
        cuts("old=0.3", "c=0.2")
    with pytest.raises(InputError, match="no model or label is called 'd'"):
        cuts("d=0.3")


def test_a_label_that_was_not_assessed_leaves_the_row_to_the_others():
    frame = WIDE.assign(has_a=[None] * 5 + Y[5:, 0].tolist())
    with pytest.raises(InputError, match="'has_a' lacks 5"):
        read(frame, **STARS)
    first, *others = (t.models[0].present for t in read(frame, missing="drop", **STARS).targets)
    assert (first.tolist(), others) == ([False] * 5 + [True] * 35, [None, None])


CLASS = np.arange(40) % 3
ONE_HOT = wide("is_", np.eye(3)[CLASS]).join(wide("p_", P / P.sum(axis=1, keepdims=True)))


def test_one_hot_truth():
    shares = ONE_HOT.iloc[:, 3:].to_numpy()
    named = ONE_HOT.assign(call=np.array(LABELS)[CLASS[::-1]], y=np.eye(3)[CLASS].tolist())
    for sample in (
        read(ONE_HOT, truth="is_*", proba="p_"),
        read(named, truth="is_*", pred="call"),
        read(truth=np.eye(3)[CLASS], proba=shares, classes=LABELS),
    ):
        assert (sample.classes, sample.truth.tolist()) == (tuple(LABELS), CLASS.tolist())
        assert sample.target.label is None


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (WIDE.drop(columns="prob_c"), STARS, "no column for the label 'c'. Add 'prob_c'"),
        (WIDE.drop(columns="has_c"), STARS, "column 'prob_c' has no partner"),
        (WIDE, {"truth": "is_*", "score": "prob_*"}, "'is_\\*' needs a column for each"),
        (WIDE, {"truth": "has_a", "score": "prob_*"}, "--proba prob_"),
        (WIDE, {"truth": "has_*", "proba": "prob_"}, "Row 1 has a 1 for no class"),
        (ONE_HOT.assign(is_c=1), {"truth": "is_*", "proba": "p_"}, "Row 1 has a 1 for 'a', 'c'"),
        (ONE_HOT.assign(is_c=0.5), {"truth": "is_*", "proba": "p_"}, "Row 1 holds '0.5' for 'c'"),
        (WIDE, STARS | {"prevalence": 0.1}, "--prevalence describes one outcome"),
        ({"y": ["a|b", "b"], "p": ["a", "b"]}, {"separator": ";"}, "the mark that the file uses"),
        ({"y": ["a;b", "b"], "p": ["1;2", "2"]}, {"separator": ";"}, "Spell the labels alike"),
        ({"y": ["['a', 'b']", "[]"], "p": ["[]", "['a', "]}, {}, "'p', row 2"),
        (None, {"truth": Y, "score": P[:, :2]}, "has 2 columns, but the labels are"),
        (None, {"truth": sets(Y), "score": P[:, :2]}, "lists of 2 values"),
    ],
)
def test_what_cannot_be_paired_is_named(data, options, reason):
    with pytest.raises(InputError, match=reason):
        read(data, **({} if "truth" in options else {"truth": "y", "pred": "p"}), **options)

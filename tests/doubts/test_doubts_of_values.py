"""Scores, labels and options that have two readings, and their look-alikes that have one."""

import numpy as np
import pandas as pd
import pytest
from asking import BASE, LABELS, ROW, SHUFFLED, N, doubts, offered

from parity.doubts import questioned
from parity.model.settings import Settings

PROBA = np.random.default_rng(3).dirichlet([1, 1, 1], N)


def by_class(values, **more):
    return {"y": ROW % 3, **{f"p_{at}": values[:, at] for at in range(3)}, **more}


@pytest.mark.parametrize(
    ("scores", "codes"),
    [
        *((BASE.s, codes) for codes in ([-1], [9999], [2], [-50, 3, 100], [-99, -9, 999])),
        (BASE.s * 8 - 4, [-999.9]),
        (BASE.s * 100, [-1]),
        (BASE.s, [73.5]),
        ((BASE.s * 550 + 300).round(), [999]),
        (ROW % 5 + 1, [9]),
    ],
)
def test_codes_for_missing_among_scores(scores, codes):
    coded = np.array(scores, float)
    coded[: 4 * len(codes)] = codes * 4
    flags = " ".join(f"--missing-value {code}" for code in codes)
    assert offered(BASE.assign(s=coded)) == [f"{flags} --missing drop"]
    assert doubts(BASE.assign(s=coded), missing_value=codes, missing="drop") == []


def test_a_code_that_is_a_class_too_is_left_out_by_its_column():
    data = BASE.assign(s=np.where(ROW < 9, 0, (BASE.s * 300 + 500).round()))
    assert offered(data) == ['--where "s!=0"']
    assert doubts(data, where="s!=0") == []


@pytest.mark.parametrize(
    "scores",
    [
        *(SHUFFLED % 100, SHUFFLED % 9 + 1, SHUFFLED % 3 - 1, SHUFFLED % 2 * 2 - 1),
        *(np.array([0, 0.5, 1, 2])[SHUFFLED % 4], np.array([-1, 9, 99])[SHUFFLED % 3]),
        *(np.minimum(BASE.s * 2.5, 2), np.clip(BASE.s * 3 - 1.5, -1, 1)),
        *(np.minimum(BASE.s * 1200, 999), 50 + BASE.s * 50, 0.5 + BASE.s / 2),
    ],
)
def test_scales_that_only_end_at_such_a_number(scores):
    assert doubts(BASE.assign(s=scores)) == []


@pytest.mark.parametrize(
    ("scores", "options", "remedy"),
    [
        (BASE.s, {"threshold": 50}, "--threshold s=0.5"),
        (BASE.s, {"at_threshold": 20}, "--at-threshold 0.2"),
        (BASE.s, {"threshold": -3}, "--assume threshold"),
        (BASE.s * 30, {"threshold": 0.075}, "--threshold s=7.5"),
        ([0.2, *BASE.s[1:] * 100], {"threshold": 0.5}, "--threshold s=50"),
        (BASE.s * 1000, {"threshold": 0.3}, "--threshold s=300"),
        ([1.02, -0.03, *BASE.s[2:]], {}, "--threshold s=0.5"),
    ],
)
def test_a_threshold_off_the_scale(scores, options, remedy):
    assert offered(BASE.assign(s=scores), **options) == [remedy]


def test_thresholds_that_fit():
    assert (
        doubts(BASE.assign(s=BASE.s * 0.3))
        == doubts(BASE.assign(s=BASE.s / 9), threshold=0.5)
        == []
    )
    assert doubts(BASE.assign(s=BASE.y * ROW % 40), threshold=0.5) == []
    logits = BASE.assign(logit=np.log(BASE.s / (1 - BASE.s)))
    assert doubts(logits, score="logit", threshold=0) == []
    assert offered(logits, score="logit", threshold=0.5) == ["--threshold logit=0"]


@pytest.mark.parametrize(("name", "scale"), [("x", 1), ("confidence", 100)])
def test_the_confidence_in_the_predicted_class(name, scale):
    data = BASE.assign(**{name: np.maximum(BASE.s, 1 - BASE.s) * scale, "p": (BASE.s >= 0.5) * 1})
    assert offered(data, score=name) == ["--pred p"]
    sample, left = questioned(data, Settings(truth="y", score=(name,), pred=("p",)))
    assert (left, sample.models[0].score) == ([], pytest.approx(BASE.s * scale))


def test_logits_need_softmax_and_logarithms_or_percentages_do_not():
    options = {"score": None, "proba": "p_"}
    centred = np.log(PROBA) - np.log(PROBA).mean(1, keepdims=True)
    assert offered(by_class(centred), **options) == ["--softmax"]
    assert (
        doubts(by_class(np.log(PROBA)), **options) == doubts(by_class(PROBA * 100), **options) == []
    )
    sample, left = questioned(by_class(centred), Settings(truth="y", proba=("p_",), softmax=True))
    assert (left, sample.models[0].proba) == ([], pytest.approx(PROBA))


def test_labels_that_do_not_follow_from_their_scores():
    labels = (BASE.s > 0.3).to_numpy()
    assert doubts(BASE.assign(p=labels), pred="p") == []
    assert doubts(BASE.assign(p=labels, s=-BASE.s), pred="p", direction="lower") == []
    assert doubts(BASE.assign(p=labels, s=BASE.s.round(1)), pred="p") == []
    for wrong in (labels[SHUFFLED], ~labels, labels ^ (ROW < 8)):
        assert offered(BASE.assign(p=wrong), pred="p") == ["--comparator p"]
    best, options = PROBA.argmax(1), {"score": None, "proba": "p_", "pred": "label"}
    assert doubts(by_class(PROBA, label=best), **options) == []
    (doubt,) = doubts(by_class(PROBA, label=np.where(ROW < 60, best, (best + 1) % 3)), **options)
    assert "misses 180 of 240" in doubt.evidence


def test_scores_that_rank_the_wrong_way_but_not_a_useless_model():
    assert offered(BASE.assign(s=1 - BASE.s)) == ["--direction s=lower"]
    assert offered(BASE, direction="lower") == ["--direction s=higher"]
    assert doubts(BASE.assign(s=BASE.s.to_numpy()[SHUFFLED])) == []


def labelled(classes, only_predicted=()):
    pred = np.resize([*classes, *only_predicted], N).astype(str)
    return {"y": np.resize(classes, N).astype(str)[SHUFFLED], "p": pred}


@pytest.mark.parametrize(
    ("classes", "only_predicted", "remedy"),
    [
        (["cat", "dog", "emu", "?"], [], '--missing-value "?" --missing drop'),
        ([0, 1, "k.A."], [], "--missing-value k.A. --missing drop"),
        (["tumor", "tumour", "normal"], [], "--name tumour=tumor"),
        ([0, 1, 9], [], "--missing-value 9 --missing drop"),
        ([1, 2, 3, -99], [], "--missing-value -99 --missing drop"),
        (["pos", "neg", "unknown"], [], "--missing-value unknown --missing drop --positive pos"),
        (["yes", "no"], ["timeout"], "--equivocal timeout"),
        (["yes", "no"], ["Y", "N"], "--name N=no --name Y=yes"),
        (["0", "1"], ["positive"], "--name positive=1"),
        (["benign", "malignant", "normal"], ["malignent"], "--name malignent=malignant"),
        (["benign", "malignant", "normal"], ["mal"], "--name mal=malignant"),
        (["non PE", "non-PE", "PE", "DVT"], [], '--name "non-PE=non PE"'),
        (["a", "b", "c", "a|b", "c|a"], [], '--separator "|"'),
        (["x, y", "y, z", "x, y, z"], [], '--separator ","'),
        (["a", "b", "c", "a b", "b c"], [], '--separator " "'),
    ],
)
def test_classes_that_may_be_none(classes, only_predicted, remedy):
    assert offered(labelled(classes, only_predicted), **LABELS) == [remedy]


@pytest.mark.parametrize(
    "classes",
    [
        *([-1, 0, 1], range(10), [1, 2, 3, 5, 9], ["A", "AA", "AAA", "A+", "A-"], list("NSVFQ")),
        *(["none", "mild", "severe"], ["negative", "neutral", "positive"], ["car", "cart", "cat"]),
        *(["B-PER", "I-PER", "O"], ["NN", "NNS", ".", ","], ["PE", "no PE", "DVT", "no DVT"]),
        *(
            ["pet/cat", "pet/dog", "wild/cat"],
            ["grade 1", "grade 10", "grade 2"],
            ["Na", "K", "Ca", "Mg"],
        ),
        ["T-shirt/top", "Shirt", "Ankle boot"],
    ],
    ids=str,
)
def test_classes_that_are_just_that(classes):
    assert doubts(labelled(list(classes)), **LABELS) == []


@pytest.mark.parametrize(
    ("usual", "second"), [("Leeds", "Leeds."), ("Leeds", "Ｌｅｅｄｓ"), ("F", "Female")]
)
def test_a_second_spelling_of_a_subgroup(usual, second):
    data = BASE.assign(g=np.resize([usual, usual, second, "York"], N))
    assert offered(data, by="g") == [f"--name {second}={usual}"]
    settings = Settings(truth="y", score=("s",), by=("g",), name=(f"{second}={usual}",))
    sample, left = questioned(data, settings)
    assert (left, np.bincount(sample.groupings[0].codes).tolist()) == ([], [180, 60])


@pytest.mark.parametrize(("level", "fewest"), [(0.95, 100), (0.9, 50), (0.999, 5000)])
def test_replicates_must_fill_the_tails_of_their_level(level, fewest):
    assert doubts(BASE, bootstrap=fewest, level=level) == []
    (doubt,) = doubts(BASE, bootstrap=fewest - 1, level=level)
    assert f"at least {fewest:,}" in doubt.evidence


def test_a_direction_given_twice():
    data, options = BASE.assign(t=BASE.s * 5), {"score": ["s", "t"]}
    assert offered(data, direction=["lower", "higher"], **options) == [
        "--direction s=lower --direction t=higher"
    ]


@pytest.mark.parametrize(
    ("corner", "rows"),
    [
        ("y_pred", "prediction"),
        ("Actual \\ Predicted", "truth"),
        ("预测", "prediction"),
        ("class", None),
    ],
)
def test_the_corner_of_a_matrix_names_its_rows(corner, rows):
    matrix = pd.DataFrame([[5, 1], [2, 7]], pd.Index(["no", "yes"], name=corner), ["no", "yes"])
    for stated in ("truth", "prediction"):
        expected = [] if rows in (None, stated) else [f"--rows {rows}"]
        assert offered(matrix, truth=None, score=None, rows=stated) == expected

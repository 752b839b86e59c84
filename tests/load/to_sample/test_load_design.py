"""Clusters, weights, folds, grades, baselines, and the decisions of single models."""

from dataclasses import asdict

import msgspec
import numpy as np
import pandas as pd
import pytest

from parity.load import load
from parity.model.errors import InputError
from parity.model.place import At
from parity.model.sample import EQUIVOCAL
from parity.model.settings import Settings

ROWS = {
    "y": [1, 0, 1, 0, 1, 0],
    "s": [0.9, 0.2, 0.4, 0.6, 0.8, 0.1],
    "marker": [3, 9, 5, 4, 1, 8],
    "call": ["1", "0", "unsure", "1", "Repeat", "0"],
    "site": ["b", "a", "b", None, "a", "a"],
    "band": ["R10", "R2", "R2", "R10", "R10", "R2"],
}


def read(columns=(), /, **options):
    return load(ROWS | dict(columns), Settings.from_options({"truth": "y", "score": "s"} | options))


def said(messages):
    return " ".join(map(str, messages))


@pytest.mark.parametrize(
    "ids",
    [
        [7, 7, 3, 9, 3, 7],
        [7.0, 7.0, 3.0, 9.0, 3.0, 7.0],
        ["7", " 7", "007", "9", "007", "7.0"],
        ["é", "e\u0301", "a", "b", "a\xa0", "é"],
        [2**63 - 1, 2**63 - 1, 2**63 - 2, 5, 2**63 - 2, 2**63 - 1],
        pd.Categorical(list("zzayaz")),
        pd.to_datetime([f"2024-01-0{day}" for day in "773937"]),
    ],
)
def test_clusters_are_numbered_by_their_first_rows(ids):
    sample = read({"who": ids}, cluster="who")
    assert sample.clusters.tolist() == [0, 0, 1, 2, 1, 0]
    assert (sample.design.cluster_column, sample.design.clusters) == ("who", 3)
    assert "only 3 clusters" in said(sample.source.warnings)


def test_there_may_be_far_more_clusters_than_labels():
    ids = np.arange(60_000) // 2
    data = {"y": ids % 2, "s": np.linspace(0, 1, len(ids)), "who": ids[::-1].astype(str)}
    sample = load(data, Settings(truth="y", score=("s",), cluster="who"))
    assert np.array_equal(sample.clusters, ids)
    assert sample.source.warnings == ()


def test_a_dropped_row_takes_its_cluster_along():
    sample = read({"who": ["a", "NA", "b", "c", "", "b"]}, cluster="who", missing="drop")
    assert sample.clusters.tolist() == [0, 1, 2, 1]
    assert sample.excluded["who"].tolist() == [2, 5]


def test_letter_case_of_ids_is_settled_by_the_flag():
    ids = {"who": list("aAbbcc")}
    assert read(ids, cluster="who", label_case="fold").design.clusters == 3
    assert read(ids, cluster="who", label_case="keep").design.clusters == 4


def test_frequency_weights_give_the_repeated_rows():
    counts = [2, 1, 3, 0, 1, 2]
    frame = pd.DataFrame(ROWS | {"w": counts, "who": list("aabcde")})
    options = {"by": "site", "cluster": "who", "fold": "band", "carry": "marker"}
    weighted = read(frame, weight="w", weight_type="frequency", **options)
    repeated = read(frame.loc[frame.index.repeat(counts)].reset_index(drop=True), **options)
    for sample in (weighted, repeated):
        assert sample.truth.tolist() == [0, 0, 1, 0, 0, 0, 0, 1, 1]
        assert sample.models[0].score.tolist() == np.repeat(ROWS["s"], counts).tolist()
        assert sample.clusters.tolist() == [0, 0, 0, 1, 1, 1, 2, 3, 3]
        assert sample.groupings[0].codes.tolist() == [1, 1, 0, 1, 1, 1, 0, 0, 0]
        assert sample.folds.codes.tolist() == [1, 1, 0, 0, 0, 0, 1, 0, 0]
        assert "".join(sample.carried["marker"]) == "339555188"
    assert weighted.weights is None
    assert weighted.row_numbers.tolist() == [1, 1, 2, 3, 3, 3, 5, 6, 6]
    assert weighted.design.rows_before_repeating == 5
    source = weighted.source
    assert (source.rows_read, source.rows_excluded, source.rows_weightless) == (6, 1, 1)
    assert (weighted.weightless.tolist(), weighted.excluded) == ([4], {})
    assert "weight of 0 in column 'w': 1 (rows 4)" in said(source.steps)


def test_a_table_of_counts_is_not_taken_for_ids():
    data = {"y": [1, 1, 0, 0], "p": [1, 0, 1, 0], "g": list("abcd"), "n": [30, 5, 10, 55]}
    settings = Settings(truth="y", pred=("p",), by=("g",), weight="n", weight_type="frequency")
    sample = load(data, settings)
    assert (sample.size, sample.source.warnings) == (100, ())


@pytest.mark.parametrize(("weights", "kind"), [([1.5] * 6, None), ([1, 2, 3] * 2, "sampling")])
def test_sampling_weights_are_kept_as_given(weights, kind):
    sample = read({"w": weights}, weight="w", weight_type=kind)
    assert sample.weights.tolist() == weights
    assert (sample.design.weight_type, sample.size, sample.source.warnings) == ("sampling", 6, ())


def test_a_weight_that_dominates_is_named():
    sample = read({"w": [1, 1, 45.5, 1, 1, 0.5]}, weight="w")
    assert "row 3 has 91.0% of the total" in said(sample.source.warnings)


def test_rows_without_a_subgroup_can_be_a_group_of_their_own():
    assert read(by="site", missing="drop").groupings[0].labels == ("a", "b", "(missing)")
    kept = read(by="site", missing_group="?", baseline={"site": "B"})
    assert (kept.size, kept.source.warnings) == (6, ())
    assert kept.groupings[0].labels == ("a", "b", "?")
    assert kept.groupings[0].codes.tolist() == [1, 0, 1, 2, 0, 0]
    assert (kept.groupings[0].baseline, kept.groupings[0].unknown) == (1, 2)


def test_a_baseline_may_hold_an_equals_sign():
    sample = read({"age=": ["<65", ">=65"] * 3}, by="age=", baseline="age==>=65")
    assert sample.groupings[0].baseline == 1


def test_grades_may_be_subgroups_too():
    grades = read(grade="band", by="band").grades
    assert (grades.labels, grades.codes.tolist()) == (("R2", "R10"), [1, 0, 0, 1, 1, 0])


def test_a_comparator_is_paired_with_no_score():
    sample = read({"old": [1, 1, 0, 0, 1, 0]}, comparator="old")
    scored, labelled = sample.models
    assert (scored.name, scored.threshold, scored.predicted) == ("s", 0.5, None)
    assert (labelled.name, labelled.has_scores) == ("old", False)
    assert labelled.predicted.tolist() == [0, 0, 1, 1, 0, 1]
    paired = read({"old": [1] * 6, "own": [1, 0, 0, 1, 1, 0]}, comparator="old", pred="own")
    assert [(m.name, m.pred_column) for m in paired.models] == [("s", "own"), ("old", "old")]


@pytest.mark.parametrize("label", ["unsure", "NA", "0.5"])
def test_equivocal_predictions_are_no_class(label):
    calls = {"call": ["1", "0", label, "1", "Repeat", "0"]}
    sample = read(calls, comparator="call", equivocal=[label, "repeat"])
    assert (sample.classes, sample.equivocal) == (("1", "0"), (label, "repeat"))
    assert sample.models[1].predicted.tolist() == [0, 1, EQUIVOCAL, 0, EQUIVOCAL, 1]
    assert [model.equivocal for model in sample.models] == [False, True]
    assert sample.source.warnings == ()


@pytest.mark.parametrize("missing", ["stop", "drop"])
def test_equivocal_results_without_a_score_are_not_dropped(missing):
    scores = {"s": [0.9, 0.2, None, 0.6, None, 0.1]}
    with pytest.raises(InputError, match="2 of the 2 equivocal results in column 'call' have no"):
        read(scores, pred="call", equivocal=["unsure", "repeat"], missing=missing)


def test_a_comparator_keeps_the_equivocal_results_that_have_no_score():
    scores = {"s": [0.9, 0.2, None, 0.6, 0.8, 0.1]}
    sample = read(scores, comparator="call", equivocal=["unsure", "repeat"], missing="drop")
    assert sample.models[1].predicted.tolist().count(EQUIVOCAL) == 2


def test_rows_without_a_group_join_a_real_one_only_with_a_warning():
    assert read(by="site", missing_group="c").source.warnings == ()
    assert "has a group 'a' already" in str(read(by="site", missing_group="a").source.warnings[0])


LEVELS = ["low", "mid", "high"]


def graded(truth, pred=LEVELS, **options):
    return load(
        {"y": truth, "p": pred}, Settings.from_options({"truth": "y", "pred": "p"} | options)
    )


@pytest.mark.parametrize("ordered", ["low, MID,high", LEVELS])
def test_stated_order(ordered):
    sample = graded(["high", "low", "mid"], ordered=ordered)
    assert (sample.classes, sample.ordered) == (tuple(LEVELS), True)
    assert sample.truth.tolist() == [2, 0, 1]


def test_a_stated_grade_without_rows_keeps_its_place():
    sample = graded(LEVELS, ordered='low,mid,"1,5",high')
    assert sample.classes == ("low", "mid", "1,5", "high")
    assert "No true or predicted label is '1,5'" in said(sample.source.warnings)


def test_a_matrix_is_put_in_the_stated_order():
    matrix = pd.DataFrame(np.arange(9).reshape(3, 3), sorted(LEVELS), sorted(LEVELS))
    sample = load(matrix, Settings.from_options({"rows": "truth", "ordered": [*LEVELS, "top"]}))
    assert sample.counts.tolist() == [[4, 5, 3, 0], [7, 8, 6, 0], [1, 2, 0, 0], [0, 0, 0, 0]]
    assert sample.ordered


def test_an_ordered_categorical_states_its_order(tmp_path):
    frame = pd.DataFrame({"y": pd.Categorical(LEVELS, ["none", *LEVELS], True), "p": LEVELS})
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_feather(tmp_path / "a.feather")
    for data in (frame, tmp_path / "a.parquet", tmp_path / "a.feather"):
        sample = load(data, Settings(truth="y", pred=("p",)))
        assert (sample.classes, sample.ordered, sample.source.warnings) == (tuple(LEVELS), True, ())
    assert not graded(pd.Categorical(LEVELS, LEVELS)).ordered


def test_levels_that_give_no_sure_order_are_told():
    truth = pd.Categorical(LEVELS, LEVELS, True)
    rival = graded(truth, pd.Categorical(LEVELS, LEVELS[::-1], True))
    assert not rival.ordered
    assert "do not put all the classes in one order" in said(rival.source.warnings)
    gap = graded(pd.Categorical(LEVELS, ["low", "fair", "mid", "high"], True))
    assert gap.classes == ("low", "fair", "mid", "high")


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": ["0.3", "marker=4"], "direction": "marker=lower"},
        {"threshold": {"s": 0.3, "marker": 4}, "direction": ["lower", {"s": "higher"}]},
    ],
)
def test_each_model_has_its_own_threshold_and_direction(options):
    settings = Settings.from_options({"truth": "y", "score": ["s", "marker"]} | options)
    sample = load(ROWS, settings)
    assert [(m.threshold, m.probabilities) for m in sample.models] == [(0.3, True), (4, False)]
    assert [settings.direction_of(m.name) for m in sample.models] == ["higher", "lower"]
    assert sample.source.warnings == ()
    assert Settings.from_options(asdict(settings)) == settings
    assert msgspec.json.decode(msgspec.json.encode(settings), type=Settings) == settings


def test_a_paired_model_shows_its_own_threshold_as_a_point():
    settings = Settings(pred=("a", "b"), score=("s", "t"), threshold=("t=4.0",))
    assert [len(settings.points_of(name)) for name in "st"] == [2, 3]
    assert settings.points_of("t")[2] == At("threshold", 4.0)


W, FREQUENCY = {"weight": "w"}, {"weight": "w", "weight_type": "frequency"}
REFUSED = [
    ({"w": [1, 2, 3] * 2}, W, "whole numbers.*--weight-type frequency.*--weight-type sampling"),
    ({"w": [1, 2, 0.5] * 2}, FREQUENCY, "row 3 holds 0.5"),
    ({"w": [1, -2, 0.5] * 2}, W, "negative weight, -2, in row 2"),
    ({"w": [0] * 6}, W, "Every weight in column 'w' is 0"),
    ({"w": [1.5, None] * 3}, W, r"'w' lacks 3 \(rows 2"),
    ({"w": [1.5, np.inf] * 3}, W, "row 2: the weight is infinite"),
    ({"w": ["1", "heavy"] * 3}, W, "row 2: the weight 'heavy' is not a number"),
    ({"w": [1.5, 1e200] * 3}, W, "too far from 1"),
    ({"w": [10**7] * 6}, FREQUENCY, "sum to 60,000,000, and the limit is 20,000,000"),
    ({}, {"weight_type": "sampling"}, "no effect without --weight"),
    ({}, {"weight": "s"}, "given twice, as --score and as --weight"),
    ({"who": [1] * 6}, {"cluster": "who"}, "single cluster"),
    ({"who": [1, np.nan] * 3}, {"cluster": "who"}, "'who' lacks 3"),
    ({"who": [1, np.nan] * 3}, {"cluster": "who", "missing_value": "?"}, r"lacks 3 \(rows 2, 4"),
    ({"who": list("aAbbcc")}, {"cluster": "who"}, "'a', 'A'.*--label-case"),
    ({"k": [1] * 6}, {"fold": "k"}, "only one fold"),
    ({}, {"fold": "band", "by": "band"}, "given twice"),
    ({}, {"by": "site"}, "--missing-group unknown"),
    ({}, {"missing_group": "x"}, "no effect without --by"),
    ({}, {"baseline": "band=R2"}, "no effect without --by"),
    ({}, {"by": "band", "baseline": "R2"}, "takes COL=VALUE"),
    ({}, {"by": "band", "baseline": "band=R1"}, "no subgroup 'R1'. Did you mean 'R10'"),
    ({}, {"by": "band", "baseline": ["band=R2", "band=R10"]}, "twice for column 'band'"),
    ({}, {"score": "marker", "grade": "band"}, "no model gives probabilities"),
    ({}, {"comparator": "marker", "score": None}, "--comparator is a further model"),
    ({"c": [0.5, 0.25] * 3}, {"comparator": "c"}, "--comparator 'c' holds numbers"),
    ({}, {"equivocal": "unsure"}, "no effect without a column of labels"),
    ({}, {"comparator": "call", "equivocal": "unsure"}, "two classes, but there are 3"),
    ({}, {"comparator": "call", "equivocal": "0"}, "the truth in column 'y' holds '0'"),
    ({}, {"ordered": "0,1"}, "three or more classes"),
    ({}, {"ordered": "1,2,3"}, "--ordered lacks '0'"),
    ({}, {"ordered": "0,1,1.0"}, "names the class '1' twice"),
    ({}, {"ordered": {"0", "1", "2"}}, "--ordered takes the classes from first to last"),
    ({}, {"threshold": "t=0.3"}, "no model with scores is called 't'"),
    ({}, {"threshold": ["s=0.3", "s=0.4"]}, "twice for 's'"),
    ({}, {"direction": "s=down"}, "--direction takes higher or lower"),
]


@pytest.mark.parametrize(("columns", "options", "reason"), REFUSED, ids=[r[2] for r in REFUSED])
def test_refusals(columns, options, reason):
    with pytest.raises(InputError, match=reason):
        read(columns, **options)


@pytest.mark.parametrize("name", ["cluster", "weight", "fold", "grade", "comparator", "equivocal"])
def test_a_matrix_has_no_design(name):
    with pytest.raises(InputError, match=f"--{name} needs a row for each case"):
        load(np.eye(2), Settings.from_options({"rows": "truth", name: "x"}))

"""Which rows are audited, each model's own rows, follow-up, sites, names and orders."""

import numpy as np
import pandas as pd
import pytest

from parity.load import load
from parity.model.errors import InputError
from parity.model.outcome import CENSORED, COMPETING, EVENT
from parity.model.row_counts import RowCounts
from parity.model.settings import Settings

ROWS = {
    "y": [1, 0, 1, 0, 1, 0],
    "s": [0.9, 0.2, 0.4, 0.6, 0.8, 0.1],
    "t": [1, 6, 2, 3, 7, 8],
    "site": ["b", "a", "b", "c", "a", "a"],
    "who": [1, 1, 2, 2, 3, 3],
}
TIMED = {"time": "t", "horizon": 5}


def read(columns=(), /, **options):
    return load(ROWS | dict(columns), Settings.from_options({"truth": "y", "score": "s"} | options))


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("site=a", [2, 5, 6]),
        ({"Site": "A"}, [2, 5, 6]),
        (["site=b", "site=c"], [1, 3, 4]),
        (["site!=c", "who!=3.0"], [1, 2, 3]),
        (["site=a", "who=3"], [5, 6]),
        ("note=", [1, 2, 6]),
    ],
)
def test_where_selects_rows_and_counts_the_others(where, kept):
    sample = read({"note": ["", "NA", "x", "x", "x", None]}, where=where)
    assert sample.row_numbers.tolist() == kept
    assert sample.unselected.tolist() == [row for row in range(1, 7) if row not in kept]
    source = sample.source
    assert (source.rows_read, source.rows_unselected, source.rows_incomplete) == (
        6,
        6 - len(kept),
        0,
    )


def test_rows_that_are_not_selected_need_no_values():
    scores = {"s": ["fitted", "0.2", None, "inf", "0.8", "0.1"]}
    assert read(scores, where="site=a").models[0].score.tolist() == [0.2, 0.8, 0.1]


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([], ["Source: the registry,,"]),
        ([], ["Total,10,9.5", "Mean,0.5,0.475", "", "Exported on 1 May,,"]),
        ([], [",10,9.5"]),
        ([",0/1,percent"], [",reference,model v2"]),
    ],
)
def test_notes_and_totals_at_the_edges_are_left_out(tmp_path, above, below):
    cases = [f"P{n},{n % 2},{n / 20}" for n in range(20)]
    (tmp_path / "a.csv").write_text("\n".join(["id,y,s", *above, *cases, *below]))
    sample = load(tmp_path / "a.csv", Settings(truth="y", score=("s",)))
    assert (sample.size, sample.classes) == (20, ("1", "0"))
    assert (
        len(sample.no_cases) == sample.source.rows_no_cases == len([*above, *filter(None, below)])
    )
    assert "Notes or totals" in str(sample.source.warnings[0])


def test_a_last_row_with_neither_of_two_classes_is_a_note():
    data = {"y": ["cat", "dog"] * 9 + ["reference"], "p": ["dog", "cat"] * 9 + ["model v2"]}
    assert load(data, Settings(truth="y", pred=("p",), positive="cat")).no_cases.tolist() == [19]


@pytest.mark.parametrize(
    "last", ["P20,,", "P20,other,other", ",other,1", ",sea lion,", ",a b c,a b c", ",null,other"]
)
def test_an_odd_case_at_the_edge_is_no_note(tmp_path, last):
    classes = ["cat", "dog", "emu"] if "lion" in last else ["0", "1", "2"]
    cases = [f"P{n},{classes[n % 3]},{classes[n // 2 % 3]}" for n in range(20)]
    (tmp_path / "a.csv").write_text("\n".join(["id,y,p", *cases, last]))
    settings = Settings(truth="y", pred=("p",), missing="drop")
    assert load(tmp_path / "a.csv", settings).source.rows_no_cases == 0


def test_each_model_has_its_own_rows():
    gaps = {"s": [0.9, 0.2, None, None, 0.8, 0.1], "old": [None, 0.1, 7, None, 0.7, 0.3]}
    sample = read(gaps, score=["s", "old"], missing="drop")
    new, old = sample.models
    assert sample.row_numbers.tolist() == [1, 2, 3, 5, 6]
    assert (new.score.tolist(), new.present.tolist()) == ([0.9, 0.2, 0, 0.8, 0.1], [1, 1, 0, 1, 1])
    assert (new.threshold, new.probabilities, old.threshold) == (0.5, True, "youden")
    assert sample.source.incomplete_by_class == {"0": 1}
    assert RowCounts.of(sample).absent == {"s": (1, 0), "old": (1, 0)}


def test_probabilities_by_class_keep_their_gaps_to_themselves():
    proba = {"p_0": [0.1, None, 0.5, 0.4, 0.2, 0.9], "p_1": [0.9, 0.2, 0.5, 0.6, 0.8, 0.1]}
    whole, gapped = read(proba, proba="p_", missing="drop").models
    assert (whole.present, gapped.probabilities, gapped.proba[1].tolist()) == (None, True, [0, 0])


@pytest.mark.parametrize(
    ("statuses", "options", "codes"),
    [
        ([1, 0, 1, 0, 1, 0], {}, [EVENT, CENSORED] * 3),
        ([True, False] * 3, {}, [EVENT, CENSORED] * 3),
        ([2, 1] * 3, {"positive": 2, "censored": 1}, [EVENT, CENSORED] * 3),
        ([1, 0, 2, 3, 1, 0], {"positive": 1}, [EVENT, CENSORED, COMPETING, COMPETING, 0, 1]),
        ([1, 2] * 3, {"positive": 1, "censored": 0}, [EVENT, COMPETING] * 3),
        ([1] * 6, {}, [EVENT] * 6),
    ],
)
def test_statuses_at_the_end_of_follow_up(statuses, options, codes):
    target = read({"y": statuses}, **TIMED, **options).target
    assert (target.truth.tolist(), target.times.tolist()) == (codes, ROWS["t"])
    assert (target.models[0].horizon, target.models[0].threshold) == (5, 0.5)


def test_durations_are_days(tmp_path):
    frame = pd.DataFrame(ROWS).assign(t=pd.to_timedelta(ROWS["t"], "D"))
    frame.to_parquet(tmp_path / "a.parquet")
    for data in (tmp_path / "a.parquet", frame):
        sample = load(data, Settings(truth="y", score=("s",), time="t", horizon=5))
        assert sample.target.times.tolist() == ROWS["t"]


def test_each_model_has_its_horizon():
    models = read({"b": ROWS["s"]}, score=["s", "b"], time="t", horizon=["5", "b=2"]).models
    assert [model.horizon for model in models] == [5, 2]


def test_sites_and_readers():
    assert read(site="site").sites.codes.tolist() == [1, 0, 1, 2, 0, 0]
    sample = read(reader="site", cluster="who")
    assert (sample.readers.labels, sample.design.reader_column) == (("a", "b", "c"), "site")


def test_no_decision_names_and_background():
    (model,) = read(threshold="none").models
    assert (model.decides, model.threshold) == (False, None)
    named = read(name={0: "well", 1: "ill", 2: "dead"}, positive="well", background="ill")
    assert (named.class_names, named.classes) == ({"0": "well", "1": "ill"}, ("0", "1"))
    assert named.background == "1"
    three = {"y": list("abcabc"), **{f"p_{label}": [1 / 3] * 6 for label in "abc"}}
    assert not read(three, score=None, proba="p_", threshold="none").models[0].decides


@pytest.mark.parametrize(
    "order",
    [
        ["<50", "50-64", "65+"],
        ["under 18", "18 to 64", "over 64"],
        ["(-inf, 0]", "(0, 0.25]", "(0.25, 1.5]", "(1.5,100]"],
        ["< $5,000", "$5,000-$19,999", "$20k+", "refused"],
        ["age <5", "age 5-9", "age ≥10"],
        ["A-1", "A-2", "A-10"],
    ],
)
def test_bands_stand_in_their_order(order):
    assert list(read({"g": np.resize(order[::-1], 6)}, by="g").groupings[0].labels) == order


def test_an_ordered_category_keeps_its_order_and_grades_that_of_risk():
    levels = pd.Categorical(
        ["high", "low", None, "mid", "low", "low"], ["low", "mid", "high"], True
    )
    (grouping,) = read({"g": levels}, by="g", missing="drop").groupings
    assert (grouping.labels, grouping.unknown) == (("low", "mid", "high", "(missing)"), 3)
    grades = read({"g": ["B", "AAA", "AA", "A", "B", "AAA"]}, grade="g").grades
    assert (grades.labels, grades.codes.tolist()) == (("AAA", "AA", "A", "B"), [3, 0, 1, 2, 3, 0])


def test_digits_of_other_scripts():
    typed = {"s": ["０．８３９", "0.2", "٠٫٤", "６０％", "0.8", "0.1"], "y": ["１", "0"] * 3}
    with pytest.raises(InputError, match="no percent sign"):
        read(typed)
    typed["s"][3] = "－０.６"
    sample = read(typed)
    assert (sample.models[0].score[:4].tolist(), sample.classes) == (
        [0.839, 0.2, 0.4, -0.6],
        ("1", "0"),
    )


def test_two_files_pair_by_line(tmp_path):
    (tmp_path / "gold.txt").write_text("cat\ndog\nemu\ncat\n")
    (tmp_path / "out.txt").write_text("cat\nemu\nemu\ndog\n")
    join = {"join": str(tmp_path / "out.txt"), "by_line": True, "header": False}
    settings = Settings(truth="1", pred=("2",), **join)
    sample = load(tmp_path / "gold.txt", settings)
    assert (sample.truth.tolist(), sample.models[0].predicted.tolist()) == (
        [0, 1, 2, 0],
        [0, 2, 2, 1],
    )
    for lines, told in (
        ("cat\nemu\nemu\n", "has 4 and out.txt has 3"),
        ("cat\n\nemu\nemu\ndog\n", "has 5|empty lines"),
    ):
        (tmp_path / "out.txt").write_text(lines)
        with pytest.raises(InputError, match=told):
            load(tmp_path / "gold.txt", settings)


def test_pairing_by_line_is_refused_where_ids_show_another_order():
    truth, scores = ({"id": range(6), name: ROWS[name]} for name in "ys")
    settings = Settings(truth="y", score=("s",), by_line=True)
    assert load(truth, settings, scores).models[0].score.tolist() == ROWS["s"]
    with pytest.raises(InputError, match="Give --on id in its place"):
        load(truth, settings, scores | {"id": [0, 1, 2, 3, 5, 4]})


REFUSED = [
    ({}, {"where": "site"}, "takes COL=VALUE"),
    ({}, {"where": "place=a"}, "no column 'place'"),
    ({}, {"where": "site=d"}, "no row of column 'site' holds 'd'"),
    ({}, {"where": ["site=c", "who=1"]}, "No row meets all"),
    ({"b": [None] * 6}, {"score": ["s", "b"], "missing": "drop"}, "Leave that model out"),
    ({}, {"time": "t"}, "Give --horizon"),
    ({}, {"horizon": 5}, "no effect without --time"),
    ({}, {"time": "t", "horizon": 9}, "past the last follow-up, at 8"),
    ({}, {"time": "t", "horizon": 0.5}, "No event happens by --horizon 0.5: the first is at 1"),
    ({}, {"time": "t", "horizon": "x=5"}, "no model with scores is called 'x'"),
    ({"t": [1, -6, 2, 3, 7, 8]}, TIMED, "row 2: the follow-up time -6 is negative"),
    ({"t": [1, None, 2, 3, 7, 8]}, TIMED, "'t' lacks 1"),
    ({"t": ["2020-01-01"] * 6}, TIMED, "follow-up time '2020-01-01' is not a number"),
    ({"y": [2, 1] * 3}, TIMED | {"positive": 2}, "censored row: --censored 1"),
    ({"y": ["dead", "alive"] * 3}, TIMED | {"positive": "dead"}, "--censored alive"),
    ({"y": [0, 1, 2] * 2}, TIMED, "which status is the event"),
    ({}, TIMED | {"positive": 0}, "--censored 1"),
    ({}, TIMED | {"prevalence": 0.1}, "--prevalence does not fit --time"),
    ({}, TIMED | {"threshold": "youden"}, "youden does not fit --time"),
    ({}, {"reader": "site"}, "--cluster COL"),
    ({"g": [1] * 6}, {"site": "g"}, "only one site"),
    ({}, {"name": "cat"}, "LABEL=TEXT"),
    ({}, {"name": "7=cat"}, "no class '7'"),
    ({}, {"name": ["0=cat", "1=cat"]}, "one name that no other has"),
    ({}, {"name": "0=1"}, "one name that no other has"),
    ({}, {"background": "O"}, "no class 'O'"),
    ({}, {"softmax": True}, "no effect without --proba"),
    (
        {"p_0": [0.5] * 6, "p_1": [0.5] * 6},
        {"proba": "p_", "softmax": True},
        "probabilities already",
    ),
    ({}, {"margin": 0.1, "power": 0.8}, "--margin needs a second model"),
    ({"b": ROWS["s"]}, {"score": ["s", "b"], "margin": 0.1}, "no effect without --power"),
    ({"p": ROWS["y"]}, {"score": None, "pred": "p", "power": 0.8}, "--power needs a second model"),
    (
        {"has_a": [1, 0, -1] * 2, "has_b": ROWS["y"], "p_a": ROWS["s"], "p_b": ROWS["s"]},
        {"truth": "has_*", "score": "p_*"},
        "'has_a' holds '-1', '0', '1'",
    ),
    ({}, {"by_line": True}, "need a second table"),
]


@pytest.mark.parametrize(("columns", "options", "reason"), REFUSED, ids=[r[2] for r in REFUSED])
def test_refusals(columns, options, reason):
    with pytest.raises(InputError, match=reason):
        read(columns, **options)

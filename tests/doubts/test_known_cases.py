"""Files that once gave a wrong number with exit status 0. The right values are from R."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from asking import keywords
from support import ROOT, command, stored

import parity
from parity.doubts import RULES, WORDS, questioned, settle
from parity.model.settings import Settings

CASES = Path(__file__).parent / "cases"
S, P = "--truth truth --score score", "--truth truth --pred pred"
# The file and its options, the doubts, and a value under the first remedy of the last doubt.
TWO_READINGS = [
    ("repeated_id", S, "independent", None),
    ("repeated_id_silent", S, "independent", None),
    ("copied_rows", S, "independent", None),
    ("caret_all_tunings", "--truth obs --score yes", "independent one-model", None),
    ("readers_fixed", "--truth truth --pred call --cluster case_id", "fixed-readers", None),
    ("unused_weight", S, "unweighted", ("ppv", 0.441)),
    ("count_table", P, "unweighted", ("ppv", 0.146)),
    ("count_table_by_site", P, "unweighted", ("ppv", 0.146)),
    (
        "censored_outcome",
        "--truth event --score risk_5y",
        "complete-follow-up",
        ("observed_expected", 1.932),
    ),
    ("train_and_test_rows", S, "held-out", ("auc", 0.687)),
    ("sentinel_scores", S, "real-scores", ("auc", 0.714)),
    ("na_as_class", P, "class", ("accuracy", 0.725)),
    ("second_spelling", P, "distinct", ("specificity", 0.75)),
    ("multi_label", P, "one-label", ("micro_f1", 0.940)),
    (
        "threshold_scale",
        "--truth truth --score risk_pct --threshold 0.5",
        "threshold",
        ("sensitivity", 0.622),
    ),
    (
        "confidence_as_score",
        "--truth truth --score confidence",
        "positive-scores",
        ("sensitivity", 0.853),
    ),
    ("logits_as_proba", "--truth truth --proba z_", "ranks", ("hand_till_auc", 0.974)),
    (
        "labels_not_from_scores",
        "--truth truth --score model --pred clinician",
        "own-labels",
        ("sensitivity", 0.776),
    ),
    (
        "two_thresholds",
        "--truth truth --score new --score old --threshold 0.6 --threshold 0.2",
        "twice",
        ("sensitivity", 0.671),
    ),
    ("stated_prevalence", f"{S} --bootstrap 10", "few-replicates", None),
    ("matrix_other_axis", "--rows truth", "axis", ("sensitivity", 0.655)),
]


def given(name, options):
    path, found = next(CASES.glob(f"{name}.*")), keywords(options)
    return (None, found | {"matrix": path}) if "rows" in found else (path, found)


def remaining(name, options):
    data, found = given(name, options)
    settings = Settings.from_options(found)
    try:
        settle(questioned(data, settings)[1], settings)
    except parity.InputError as error:
        if not error.doubts:
            raise
        return error.doubts
    return ()


def value(name, options, statistic):
    data, found = given(name, options)
    audit = parity.compute(data, **found) if data else parity.compute(**found)
    return audit.value(statistic, model=found.get("score", [None])[0])


@pytest.mark.parametrize(
    ("name", "options", "codes", "right"), TWO_READINGS, ids=[c[0] for c in TWO_READINGS]
)
def test_two_readings_stop_and_every_remedy_can_be_pasted(name, options, codes, right):
    doubts = remaining(name, options)
    assert [doubt.code for doubt in doubts] == codes.split()
    for doubt in doubts:
        for option, _ in doubt.remedies:
            assert doubt.code not in [each.code for each in remaining(name, f"{options} {option}")]
    if right:
        mended = f"{options} {doubts[-1].remedies[0].option}"
        assert value(name, mended, right[0]) == pytest.approx(right[1], abs=6e-4)


@pytest.mark.parametrize(
    ("name", "options", "statistic", "right"),
    [
        ("one_score_above_1", "--truth truth --score prob", "sensitivity", 0.468),
        ("float32_threshold", f"{S} --threshold 0.7", "specificity", 0.76),
        ("matrix_totals", "--rows truth", "accuracy", 0.89),
        ("footnote_row", P, "rows", 100),
        ("codes_equal_as_numbers", P, "accuracy", 0.742),
        ("unused_grade", P, "kappa_quadratic", 0.655),
        (
            "missing_calls",
            "--truth ctpa --positive PE --score new --score old --comparator clinician "
            "--missing drop",
            "observed_expected",
            0.996,
        ),
    ],
)
def test_one_reading_is_taken(name, options, statistic, right):
    assert value(name, options, statistic) == pytest.approx(right, abs=6e-4)


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    frame = pd.read_csv(CASES / "repeated_id.csv").rename(columns={"patient_id": "Patient No"})
    frame["set"] = np.where(frame.index < 120, "training", "hold-out")
    frame.loc[::20, "score"] = -999
    frame.to_csv(path := tmp_path_factory.mktemp("faulty") / "a.csv", index=False)
    return path


def test_one_message_has_every_doubt_and_nothing_is_written(faulty, tmp_path):
    report = (
        "report",
        faulty,
        *S.split(),
        "--require",
        "auc>=0.5",
        "--no-pdf",
        "--out",
        tmp_path / "o",
    )
    stopped = command(*report)
    assert stopped.exit_code == 2
    assert not (tmp_path / "o" / "results.json").exists()
    assert (
        "Patient No repeats: 240 rows, 40 values. Rows of one case are not independent.\n"
        '  --cluster "Patient No"    take them as dependent\n'
        "  --assume independent      they are different cases\n"
    ) in stopped.output
    pasted = re.findall(r"^  (--(?:where|missing-value|assume ind).*?)   ", stopped.output, re.M)
    assert len(pasted) == 3
    assert command(*report, "--assume", "independent").exit_code == 2
    assert command(*report, *shlex.split(" ".join(pasted))).exit_code == 0

    results = stored(tmp_path / "o")
    assert (results["rows_analysed"], results["source"]["rows_unselected"]) == (114, 120)
    assert "are independent cases" in (tmp_path / "o" / "report.html").read_text(encoding="utf-8")
    assert [each["subject"] for each in results["assumed"]] == ["Patient No"]
    assert parity.compute(tmp_path / "o" / "audit.toml").value("rows") == 114


def test_python_has_the_doubts_on_its_error(faulty):
    with pytest.raises(parity.InputError, match="cluster='Patient No'") as stopped:
        parity.compute(faulty, truth="truth", score="score")
    codes = [doubt.code for doubt in stopped.value.doubts]
    assert codes == ["held-out", "independent", "real-scores"]


@pytest.mark.parametrize("word", ["independant", "all", "*", ""])
def test_an_unknown_word_settles_nothing(word):
    with pytest.raises(parity.InputError, match="no doubt is settled by"):
        remaining("repeated_id", f"{S} --assume '{word}'")


def test_two_doubts_of_one_kind_have_a_word_each():
    frame = pd.read_csv(CASES / "sentinel_scores.csv")
    frame["old score"] = frame.score

    def asked(*assume):
        settings = Settings(truth="truth", score=("score", "old score"), assume=assume)
        return settle(questioned(frame, settings)[1], settings)

    for assume, left in (((), 2), (("real-scores",), 2), (("real-scores:score",), 1)):
        with pytest.raises(parity.InputError, match="--assume real-scores:old-score") as stopped:
            asked(*assume)
        assert len(stopped.value.doubts) == left
    assumed = asked("real-scores:score", "real-scores:old-score")
    assert [each.subject for each in assumed] == ["score", "old score"]


def test_a_word_without_its_doubt_is_no_statement():
    assert settle([], Settings(assume=("independent",))) == ()


def test_the_docs_list_every_rule_and_every_word():
    page = (ROOT / "docs" / "doubts.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`--assume ([a-z-]+)`", page)) == set(WORDS)
    assert set(re.findall(r"<!-- (\w+) -->", page)) == {rule.__name__ for rule in RULES}
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("parity/doubts/*.py"))
    assert set(re.findall(r'\bdoubt\(\s*"([a-z-]+)"', source)) <= set(WORDS)

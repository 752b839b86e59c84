"""Page 1: its conclusion in plain words, and what it leads with."""

import re

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from report_support import with_settings
from support import labels

import parity
from parity.report.document import Banner, Bullets, FigureBlock, TableBlock, plain, walk
from parity.report.sections import document
from parity.report.text.numbers import per_hundred

GRADING = r"\b(good|excellent|poor|bad|perfect|acceptable|strong|weak|useless)\b|no difference"


def part(results, id, kind=object):
    sections = walk(document(results, "paper").sections)
    found = [each for each in sections if getattr(each, "id", None) == id]
    return [block for each in found for block in walk(each.blocks) if isinstance(block, kind)]


def concluded(results):
    (paragraph,) = part(results, "conclusion")
    said = plain(paragraph.text).removeprefix("Conclusion. ")
    assert not re.search(GRADING, said)
    assert len(re.findall(r"\.(?: |$)", said)) <= 6
    return said


@pytest.fixture(scope="module")
def counted():
    """26 of 41 positives are found, and 58 of 72 negatives cleared."""
    return parity.audit(
        labels(26, 15, 14, 58), truth="truth", pred="pred", require="sensitivity>=0.9"
    )._results


def test_the_conclusion_gives_the_counts_of_100_and_the_criteria(counted):
    said = concluded(counted)
    assert said.startswith("On these data, the model finds 63 of 100 (48 to 76) positive cases, ")
    assert "clears 81 of 100 (70 to 88) negative ones" in said
    assert "With 41 positive cases, the interval of the sensitivity is 28 points wide." in said
    assert "Of its positive calls, 65 of 100 (" in said
    assert said.endswith("criteria are not met: 1 of 1 failed.")


def test_the_conclusion_in_chinese_has_the_same_numbers(counted):
    (paragraph,) = part(with_settings(counted, lang="zh"), "conclusion")
    said = plain(paragraph.text)
    assert "检出 63%（48% 至 76%）的阳性病例" in said
    assert not re.search("[A-Za-z]", said)


def test_a_disputed_number_is_never_quoted(counted):
    checks = [
        replace(check, r=0.5, status="mismatch")
        if check.statistic == "sensitivity_lower"
        else check
        for check in counted.checks
    ]
    failed = replace(
        counted, checks=checks, verdict="fail", tally=replace(counted.tally, mismatch=1)
    )
    said = concluded(failed)
    assert said.startswith("Python and R differ, so this is provisional")
    assert not re.search("63|48|28", said)


def test_a_useless_model_is_not_shown_to_beat_chance_or_to_equal_its_rival():
    scores = np.tile(np.linspace(0.05, 0.95, 40), 2)
    data = {"y": [1] * 40 + [0] * 40, "a": scores, "b": np.r_[scores[:40][::-1], scores[40:]]}
    said = concluded(parity.compute(data, truth="y", score=["a", "b"])._results)
    assert said.startswith("This is provisional, because R did not check every number.")
    assert "do not show that “a” ranks cases better than chance: the AUC is 0.500 (" in said
    assert "do not show a difference in AUC between “a” and “b”: it is 0.000 (−" in said


def test_a_model_without_errors_keeps_its_uncertainty():
    data = {
        "y": [1] * 15 + [0] * 15,
        "s": np.r_[np.linspace(0.6, 0.9, 15), np.linspace(0.1, 0.4, 15)],
    }
    said = concluded(parity.compute(data, truth="y", score="s")._results)
    assert re.search(r"the AUC is 1\.000 \(0\.\d+ to 1\.000\)", said)
    assert re.search(r"finds 100 of 100 \([78]\d to 100\)", said)


def test_what_is_undefined_is_not_quoted():
    said = concluded(parity.compute(labels(0, 10, 0, 20), truth="truth", pred="pred")._results)
    assert "finds 0 of 100 (0 to " in said
    assert not re.search("undefined|nan|positive calls", said)


@pytest.mark.parametrize(
    ("share", "text"), [(0.634, "63"), (0.9996, "99.96"), (0.0003, "0.03"), (0, "0"), (1, "100")]
)
def test_a_share_is_never_rounded_to_none_or_all(share, text):
    assert per_hundred(share) == text


def test_the_authors_statements_stand_above_the_verdicts():
    data = pd.DataFrame(labels(26, 15, 14, 59)).assign(patient_id=np.arange(114) // 3)
    results = parity.compute(data, truth="truth", pred="pred", assume="independent")._results
    first, second, *_ = part(results, "summary", Bullets | Banner)
    assert first.items == [str(each.statement) for each in results.assumed] != []
    assert second.id == "verdict"


def test_twenty_classes_lead_with_the_one_that_became_worse():
    truth, turn = np.repeat(np.arange(20), 60), np.tile(np.arange(60), 20)
    old = np.where(turn < 45, truth, (truth + 1) % 20)
    new = np.where(turn < np.where(truth == 7, 20, 52), truth, (truth + 1) % 20)
    data = {"y": truth, "new": new, "old": old}
    results = parity.compute(data, truth="y", pred=["new", "old"], name="7=refund")._results
    (worse,) = part(results, "notices", Bullets)
    assert worse.items[0].startswith("Recall (refund): new is worse than old, 0.333 against 0.750")
    weakest, errors = part(results, "lead", TableBlock)
    assert plain(weakest.rows[0].cells[0]) == "refund"
    assert [plain(cell) for cell in errors.rows[0].cells] == ["refund", "8", "40"]
    matrix = next(each for each in part(results, "decision", FigureBlock) if each.name == "matrix")
    written = [shape.text for shape in matrix.drawing.shapes if hasattr(shape, "text")]
    assert [written.count(text) for text in ("refund", "52", "40", "100%")] == [2, 19, 1, 1]


@pytest.fixture(scope="module")
def review():
    """A and B default three times as often as predicted."""
    grades = {"A": (0.002, 24), "AA": (0.0008, 3), "AAA": (0.0003, 1), "B": (0.04, 480)}
    frames = [
        pd.DataFrame(
            {"rating": name, "pd": risk, "default": (np.arange(4000) < events).astype(int)}
        )
        for name, (risk, events) in grades.items()
    ]
    data = pd.concat(frames, ignore_index=True).assign(segment=np.tile(["firms", "homes"], 8000))
    options = {"grade": "rating", "by": "segment", "threshold": "none"}
    limits = {"require": "grade_p_value[grade=*]>=0.05", "watch": "observed_expected<=1.2"}
    return parity.compute(data, truth="default", score="pd", **options, **limits)._results


def test_a_default_model_leads_with_gini_and_its_grades_in_order_of_risk(review):
    (headlines,) = part(review, "headlines", TableBlock)
    names = [plain(row.cells[0]) for row in headlines.rows]
    assert names[:4] == ["AUC", "Gini", "Kolmogorov–Smirnov", "Observed / expected"]
    (grades,) = part(review, "lead", FigureBlock)
    rows = [[plain(cell) for cell in row.cells] for row in grades.table.rows]
    assert [(row[0], row[3]) for row in rows] == [
        *(("AAA", "0.00030"), ("AA", "0.00080"), ("A", "0.0020"), ("B", "0.040"))
    ]
    figures = [
        each.name for each in walk(document(review).sections) if isinstance(each, FigureBlock)
    ]
    assert "matrix" not in figures
    (within,) = part(review, "grades", TableBlock)
    assert [plain(cell) for cell in within.rows[3].cells[:3]] == ["firms · B", "2,000", "240"]


def test_page_one_names_each_missed_grade_and_shows_a_watched_limit_in_amber(review):
    criteria, watched = part(review, "criteria_verdict", Banner)
    assert re.findall(r"rating=(\w+)", plain(criteria.text)) == ["B", "A"]
    assert (watched.word, watched.verdict) == ("WATCH", "incomplete")
    assert f"at most 1.2: {508 / (4000 * 0.0431):.4f}" in plain(watched.text)
    assert "more events than predicted, at p below 0.05: A and B." in concluded(review)


def test_a_comparison_gives_both_values_on_the_shared_rows():
    truth = np.array([1] * 20 + [0] * 20)
    first = np.where(np.arange(40) % 5 == 0, 1 - truth, truth)
    data = {"y": truth, "a": first, "b": np.where(np.arange(40) < 4, np.nan, truth)}
    results = parity.compute(data, truth="y", pred=["a", "b"], missing="drop")._results
    rows = part(results, "comparisons", FigureBlock)[0].table.rows
    cells = {plain(row.cells[0]): [plain(cell)[:6] for cell in row.cells[1:4]] for row in rows}
    assert cells["Sensitivity"] == [f"{13 / 16:.3f}", "1.000", "−0.188"]

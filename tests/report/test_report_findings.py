"""What the report says in words, and how it is put together."""

import re

import numpy as np
import pytest
from reader import Reading
from report_support import SUPPLIES, opened, parsed, two_classes

import parity
from parity.report.branding.files import Branding
from parity.report.export.figures import figure_svg
from parity.report.html.document import report_html
from parity.report.pdf.printer import report_pdf

BINARY = {"truth": "truth", "positive": "sick", "missing": "drop"}


def results_of(data=None, **options):
    return parity.compute(two_classes() if data is None else data, **BINARY | options)._results


def prose(results, heading):
    found = Reading(report_html(results, for_pdf=True)).prose
    return " ".join(text for text, headings in found if headings[:1] == (heading,))


def test_the_sections_come_in_the_order_of_a_readers_questions():
    results = results_of(score=["alpha", "beta"], by="site", require="auc>=0.6")
    assert [heading.text for heading in parsed(report_html(results, for_pdf=True)).iter("h2")] == [
        *("Not checked", "Acceptance criteria", "Flow of rows", "Discrimination", "The decision"),
        *("Calibration and net benefit", "Calibration in numbers"),
        *("Comparison of models", "Subgroups", "Methods"),
        *("Signatures", "Appendix"),
    ]


@pytest.mark.parametrize(("models", "most"), [(1, 5), (3, 9)])
def test_the_findings_keep_within_their_pages(models, most):
    data = two_classes(600).assign(gamma=lambda rows: rows.beta**2)
    data = data.assign(site=np.arange(600) % 6)
    pdf = opened(
        report_pdf(
            results_of(data, score=["alpha", "beta", "gamma"][:models], by="site"), {}, SUPPLIES
        )
    )
    (appendix,) = (each for each in pdf.outline[1] if getattr(each, "title", "") == "Appendix")
    assert pdf.get_destination_page_number(appendix) <= most


@pytest.mark.parametrize(
    ("criterion", "sentence"),
    [
        ("auc_lower>=0.7", "Lower bound of the AUC at least 0.70"),
        ("brier<0.255", "Brier score below 0.255"),
        ("fpr<=0.3", "False-positive rate at most 0.30"),
        ("0.8<=calibration_slope<=1.25", "Calibration slope at least 0.80 and at most 1.25"),
        ("abs(auc_difference)<=0.05", "Size of the AUC difference at most 0.05"),
    ],
)
def test_a_criterion_reads_as_a_sentence(criterion, sentence):
    reading = Reading(
        report_html(results_of(score=["alpha", "beta"], require=criterion), for_pdf=True)
    )
    (table,) = (each for each in reading.tables if each.headings[0] == "Acceptance criteria")
    assert table.rows[0][0].lines == [sentence, criterion]
    assert any(f"{sentence}: " in text for text, _ in reading.prose)


def test_a_turned_comparison_is_printed_as_it_was_asked():
    audit = parity.compute(
        two_classes(),
        **BINARY,
        score=["alpha", "beta"],
        require="auc_difference[model=beta,versus=alpha]>=0",
    )
    turned = -audit.value("auc_difference", model="alpha", versus="beta")
    assert turned == pytest.approx(
        audit.value("auc", model="beta") - audit.value("auc", model="alpha"), abs=0.02
    )
    said = f"at least 0: {turned:.4f} (beta minus alpha), MISSED".replace("-", "−")
    assert said in prose(audit._results, "Classifier audit")


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    ("below", "above", "printed"),
    [
        (0.4123456, 0.6154321, "0.514"),
        (0.50001, 0.50004, "0.50002"),
        (1e-9, 2e-9, "1.50e−9"),
        (0.321, 0.322, "0.3215"),
    ],
)
def test_a_chosen_threshold_has_the_fewest_digits_that_give_its_table(
    below, above, printed, direction
):
    truth = ["well", "sick"][:: 1 if direction == "higher" else -1]
    data = {"truth": truth * 3, "s": [below, above] * 3}
    results = results_of(data, score="s", threshold="youden", direction=direction)
    sign, text = re.search(r"Score (.) (\S+)", prose(results, "Classifier audit")).groups()
    assert sign == {"higher": "≥", "lower": "≤"}[direction]
    assert text[:-1] == printed[:-1]
    assert below < float(text.replace("−", "-")) < above


def test_a_given_threshold_is_printed_as_given():
    said = prose(results_of(score="alpha", threshold=0.1234567), "Classifier audit")
    assert "Score ≥ 0.1234567 (as given)" in said


def test_the_methods_follow_the_settings():
    plain = prose(results_of(score="alpha"), "Methods")
    options = {"level": 0.9, "interval": "exact", "prevalence": 0.02, "bootstrap": 5, "seed": 7}
    options["assume"] = "few-replicates"
    options |= {"score": ["alpha", "beta"], "threshold": ["0.3", "beta=0.6"], "by": "site"}
    asked = prose(results_of(**options), "Methods")
    for words in (
        "two-sided at 90%",
        "for a prevalence of 0.02",
        "5 replicates (seed 7)",
        "For alpha, a row was called positive at score ≥ 0.3",
        "For beta, a row was called positive at score ≥ 0.6",
        "Models were compared by DeLong's paired test",
        "Subgroups of site",
        "Holm (1979)",
    ):
        assert (words in asked, words in plain) == (True, False), words
    assert ("Wilson (1927)" in plain, "Wilson" in asked) == (True, False)
    assert "R did not check them." in plain
    assert "agreed" not in plain


def test_each_right_to_left_label_is_isolated_whole():
    classes, groups = ["חיובי 2+", "سلبي"], ["شمال", "جنوب"]
    data = {"t": classes * 4, "p": classes[::-1] + classes * 3, "g": sorted(groups * 4)}
    results = parity.compute(data, truth="t", pred="p", by="g", positive=classes[0])._results
    body = parsed(report_html(results)).find("body")
    assert {each.text for each in body.iter("bdi")} == {*classes, *groups}
    for each in body.iter("bdi"):
        each.text = ""
    in_figures = "\u200e\u200f(.*?)\u200f\u200e"
    assert set(re.findall(in_figures, "".join(body.itertext()))) == {*classes, *groups}
    assert not re.search("[\u0590-\u06ff]", re.sub(in_figures, "", "".join(body.itertext())))
    assert f"\u2068{classes[0]}\u2069 (positive)" in figure_svg(results, "flow")


RELEASED_SECTIONS = """summary disagreements claims criteria models comparisons subgroups curves
r_output checks definitions provenance signatures heading logo verdicts claims_verdict
criteria_verdict"""


def test_a_users_page_can_still_include_each_section_that_was_released():
    body = "".join(
        f'{{% include "sections/{name}.html.j2" %}}' for name in RELEASED_SECTIONS.split()
    )
    page = '{% extends "base.html.j2" %}{% block body %}' + body + "{% endblock %}"
    html = report_html(
        results_of(score="alpha"), branding=Branding(overrides={"report.html.j2": page})
    )
    assert {"Discrimination", "Signatures"} <= {each.text for each in parsed(html).iter("h2")}


def test_a_users_own_section_enters_the_contents():
    own = '{% include "parity/sections/signatures.html.j2" %}'
    own += '<section id="sop"><h2>SOP 14</h2></section>'
    branding = Branding(overrides={"sections/signatures.html.j2": own})
    page = parsed(report_html(results_of(score="alpha"), branding=branding))
    links = [(link.get("href"), link.text) for link in page.iterfind(".//nav/a")]
    assert links[-3:-1] == [("#signatures", "Signatures"), ("#sop", "SOP 14")]


def test_values_at_a_stated_prevalence_lead():
    reading = Reading(report_html(results_of(score="alpha", prevalence=0.02)))
    (fit,) = (t for t in reading.tables if t.headings[0] == "Fit of the probabilities")
    assert [cell.above[0] for cell in fit.rows[0][1:]] == [
        "At the stated prevalence",
        "In the sample",
    ]
    titles = [figure.headings[0] for figure in reading.figures]
    assert titles[-2:] == [
        f"{name} at the stated prevalence" for name in ("Calibration plot", "Decision curve")
    ]


def test_the_pdf_cuts_a_long_table_to_its_weakest_rows_and_says_so():
    truth = np.repeat(np.arange(14), 20)
    wrong = np.tile(np.arange(20), 14) < truth * 5 % 14
    audit = parity.compute({"t": truth, "p": (truth + wrong) % 14}, truth="t", pred="p")
    weakest = sorted(range(14), key=lambda label: audit.value("sensitivity", class_=label))[:10]
    tables = Reading(report_html(audit._results, for_pdf=True)).tables
    (table,) = (each for each in tables if each.headings[0] == "By class")
    assert [int(row[0].text) for row in table.rows] == sorted(weakest)
    assert "the 10 of 14 rows that are lowest in “Sensitivity”" in table.after


def test_page_one_quotes_the_value_that_is_nearest_to_failing():
    criteria = ["auc[group=*]>=0.5", "brier[group=*]<=0.9"]
    audit = parity.compute(two_classes(), **BINARY, score="alpha", by="site", require=criteria)
    groups = [f"site={name}" for name in ("north", "south", "west")]
    auc, brier = ([audit.value(name, group=group) for group in groups] for name in ("auc", "brier"))
    said = prose(audit._results, "Classifier audit")
    assert f"at least 0.50: {min(auc):.4f}" in said
    assert f"at most 0.90: {max(brier):.4f}" in said


def test_a_design_is_named_in_the_methods_of_comparisons():
    options = {"score": ["alpha", "beta"], "by": "site", "baseline": "site=north"}
    plain = prose(results_of(**options), "Methods")
    pairs = two_classes().assign(pair=np.arange(150) // 2)
    designed = prose(results_of(pairs, **options, cluster="pair"), "Methods")
    for words in ("design-based Tango", "design-based Newcombe", "test on the effective size"):
        assert (words in designed, words in plain) == (True, False)
    assert "Tango (1998)" in designed


def test_page_one_says_whose_rule_it_gives_when_the_models_differ():
    def facts(**options):
        html = report_html(results_of(score=["alpha", "beta"], **options))
        return re.findall(r"<dt>(D[ie][rc].*?)</dt>", html)

    assert facts() == ["Direction", "Decision"]
    assert facts(threshold=["0.5", "beta=0.6"]) == ["Direction", "Decision · alpha"]
    assert facts(direction="beta=lower", assume="direction") == [
        "Direction · alpha",
        "Decision · alpha",
    ]


def test_long_class_names_stay_whole_beside_the_matrix():
    names = [f"adenocarcinoma, {grade} differentiated, of the lung" for grade in ("well", "poorly")]
    results = parity.compute(
        {"t": names * 3, "p": names * 3}, truth="t", pred="p", positive=names[0]
    )._results
    said = prose(results, "Confusion matrix: p")
    assert f"(1) {names[0]}; (2) {names[1]}" in said


def test_page_one_has_the_values_that_criteria_judge_at_a_stated_prevalence():
    audit = parity.compute(two_classes(), **BINARY, score="beta", prevalence=0.02)
    table = Reading(report_html(audit._results, for_pdf=True)).tables[0]
    printed = {row[0].text: row[1].text for row in table.rows}
    right = 0.02 * audit.value("sensitivity") + 0.98 * audit.value("specificity")
    assert printed["Accuracy at the stated prevalence"] == f"{right:.4f}"
    assert not {"Accuracy", "F1", "PPV"} & printed.keys()


def test_no_section_is_printed_twice():
    data = two_classes().assign(band=lambda rows: np.where(rows.beta > 0.5, "high", "low"))
    page = parsed(report_html(results_of(data, score="beta", grade="band", by="site")))
    ids = [each.get("id") for each in page.iter() if each.get("id")]
    assert {"calibration", "calibration_numbers", "grades"} <= set(ids)
    assert len(ids) == len(set(ids))

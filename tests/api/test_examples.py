"""The three jobs, each from its audit file. tests/test_docs.py runs them with R."""

import re
from html import unescape

import pandas as pd
import pytest
from sklearn import metrics
from support import ROOT

import parity

EXAMPLES = ROOT / "reports" / "examples"


def missed(audit, table):
    frame = audit.to_frame(table)
    return frame[frame.status != "unchecked"]


def test_a_release_is_stopped_by_the_one_class_that_fell():
    audit, data = parity.compute(EXAMPLES / "release.toml"), pd.read_csv(EXAMPLES / "release.csv")
    old, new = (
        metrics.recall_score(data.topic, data.filter(like=name).to_numpy().argmax(1), average=None)
        for name in ("old_", "new_")
    )
    assert new.mean() > old.mean()
    assert [each.partition(" (Holm")[0] for each in audit.worse] == [
        f"Recall (chargeback): new is worse than old, {new[7]:.3f} against {old[7]:.3f}"
    ]
    assert list(missed(audit, "criteria").python) == pytest.approx([new[7] - old[7]])
    assert list(audit.confusions("new").iloc[0][["truth", "prediction"]]) == [
        "chargeback",
        "refund",
    ]


def test_a_banks_review_is_amber_in_the_stressed_segment_alone():
    audit, data = parity.compute(EXAMPLES / "bank.toml"), pd.read_csv(EXAMPLES / "bank_2025.csv")
    assert audit.value("gini") == pytest.approx(
        2 * metrics.roc_auc_score(data.default, data.pd) - 1
    )
    assert missed(audit, "criteria").empty
    assert set(missed(audit, "watched").group) == {"segment=SME"}
    assert 0.02 < audit.value("psi_grades_lower") < audit.value("psi_scores") < 0.1


def test_a_clinical_comparison_says_what_a_further_study_needs(tmp_path):
    audit = parity.compute(EXAMPLES / "heart.toml")
    assert missed(audit, "criteria").empty
    audit.write(tmp_path, pdf=False, docx=True)
    assert (tmp_path / "report.docx").read_bytes()[:2] == b"PK"
    section = (tmp_path / "report.html").read_text().partition('id="sample_size"')[2]
    text = " ".join(unescape(re.sub("<[^>]+>", " ", section.partition("</section>")[0])).split())
    assert 6 < audit.value("power_cases") < 7 < audit.value("power_controls") < 8
    assert re.search(r"To show that the AUC is above 0\.5 .*? exercise 1\.000 7 8 ", text)
    assert "exercise is non-inferior" in text
    assert "thallium is non-inferior" not in text

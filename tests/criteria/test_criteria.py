"""Acceptance criteria and JUnit XML."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from msgspec.structs import replace
from support import command, labels, multiclass, scored, stored

import parity
from parity import engine
from parity.criteria.judge import criteria_verdict, judged_again
from parity.model.place import Key

TWO = {"truth": "truth", "score": ["risk", "marker"], "by": "site"}
LABELS = {"truth": "truth", "pred": "pred"}


def statuses(audit):
    return audit.to_frame("criteria").groupby("criterion", sort=False)["status"].agg(set).to_dict()


def junit(folder):
    root = ElementTree.parse(folder / "junit.xml").getroot()
    for node in (root, *root):
        assert int(node.get("tests")) == len(node.findall(".//testcase"))
        assert int(node.get("failures")) == len(node.findall(".//failure"))
        assert int(node.get("errors")) == len(node.findall(".//error"))
    return root


def test_limits_are_held_exactly_and_rounding_decides_nothing():
    expected = {
        "sensitivity>=0.8": "met",
        "sensitivity > 0.8": "missed",
        "Sensitivity≥80%": "met",
        "sensitivity>=0.8000001": "missed",
        "sensitivity<0.8": "missed",
        "ppv>=0.4": "met",
        "ppv>0.4": "missed",
        "ppv<=.4": "met",
        "0.7<=sensitivity<0.9": "met",
        "0.5<=sensitivity<=0.7": "missed",
        "0.9>sensitivity": "met",
        "false_negatives==2": "met",
        "count[class=no, at=predicted=yes]<12": "missed",
        "sensitivity_lower>=0.49": "met",
        "sensitivity_lower>=0.5": "missed",
    }
    audit = parity.audit(labels(8, 2, 12, 21), **LABELS, require=list(expected))
    assert statuses(audit) == {text: {status} for text, status in expected.items()}
    assert (audit.verdict, audit.criteria_verdict, audit.claims_verdict) == ("pass", "fail", None)


@pytest.mark.parametrize(
    ("criterion", "places"),
    [
        ("auc>0", [("risk",), ("marker",)]),
        ("auc[model=risk,class=yes]>0", [("risk",)]),
        ("auc[model=risk, group=*]>0", [("risk", "site=North"), ("risk", "site=South")]),
        ("auc[site=South]>0", [("risk", "site=South"), ("marker", "site=South")]),
        ("f1[model='marker', group=site=North]>0", [("marker", "site=North")]),
        ("sensitivity[model=risk, at=specificity=0.90]>0", [("risk", "specificity=0.9")]),
        ("auc[model!=marker, site!=North]>0", [("risk", "site=South")]),
        ("delong_p_value<1", [("risk", "marker")]),
        ("abs(delong_t[model=risk,site=*])<9", [("risk", "site=North", "site=South")]),
    ],
)
def test_what_a_criterion_covers(criterion, places):
    audit = parity.compute(scored(), **TWO, at_specificity=0.9, require=criterion)
    frame = audit.to_frame("criteria")[["model", "group", "versus", "at"]]
    assert sorted(tuple(row.dropna()) for _, row in frame.iterrows()) == sorted(places)


def test_every_class_or_one_whose_label_needs_quotes():
    classes = ["a,b]", "*", 'say "x"']
    wanted = ["recall>0", 'recall[class="a,b]"]>0', "recall[class='*']>0"]
    wanted += ["recall[class=*]>0", 'recall[class="say ""x"""]>0']
    audit = parity.compute(multiclass(classes), truth="truth", proba="p_", require=wanted)
    found = audit.to_frame("criteria").groupby("criterion")["class"].agg(set)
    assert [found[text] for text in wanted] == [
        *(set(classes), {"a,b]"}, {"*"}, set(classes), {'say "x"'})
    ]


@pytest.mark.parametrize(
    ("criterion", "told"),
    [
        ("auc", "put the criterion in quotes"),
        ("sensitivty>=0.8", "Did you mean 'sensitivity'"),
        ("auc>=0.7 and f1>=0.7", "one statistic"),
        ("__import__('os').getcwd()>0", "one statistic"),
        ("auc>=nan", "one statistic"),
        ("auc<1e999", "not a finite number"),
        ("0.9<auc<0.7", "write a range"),
        ("auc[]>0", "name=value"),
        ("auc[model=risk,model=marker]>0", "given twice"),
        ("auc[modle=risk]>0", "Did you mean 'model'"),
        ("auc[model=other]>0", "no model 'other'"),
        ("auc[site=East]>0", "no subgroup 'East'"),
        ("sensitivity[class=no]>0", "only the positive one"),
        ("accuracy[class=yes]>0", "not computed by class"),
        ("auc_boot_lower>0", "needs bootstrap="),
        ("roc_curve>0", "whole curve"),
        ("roc_thresholds>0", "whole curve"),
        ("brier<0.3", "'marker' has no such value"),
        ("youden_threshold[group=*]>0", "not computed for these subgroups"),
        ("delong_t<2", r"Add \[group=\*\]"),
        ("auc_difference[model=risk, versus=risk]>0", "no such|has no such"),
        ("auc_difference[site=South, versus=East]>0", "no model or subgroup 'East'"),
        ("auc[site!=East]>0", "no subgroup 'East'"),
        ("auc[site!=North, site!=South]>0", "not computed for these subgroups"),
        ("auc[versus!=risk]>0", "takes = alone"),
        ("sensitivity[at=youden]>0", "chosen on these rows"),
        ("abs(auc>0", "one statistic"),
        ("abs(auc)-1>0", "one statistic"),
        ("sqrt(auc)>0", "one statistic"),
        ("change(auc)>0", "needs an earlier audit"),
        ("sensitivity[at=specificity=0.5]>0", "no such point"),
    ],
)
def test_a_criterion_that_cannot_be_judged_is_refused_before_any_computing(
    criterion, told, monkeypatch
):
    monkeypatch.delattr(engine, "compute")
    with pytest.raises(parity.InputError, match=told):
        parity.compute(scored(), **TWO, require=criterion)


def test_no_criterion_is_met_on_a_value_that_r_disputes():
    audit = parity.audit(labels(8, 2, 12, 21), **LABELS, require="accuracy>=0.1")
    assert audit.criteria_verdict == "pass"
    checks = [
        replace(check, r=0.5, status="mismatch") if check.key == Key("accuracy", "pred") else check
        for check in audit._results.checks
    ]
    judged = judged_again(replace(audit._results, checks=checks))
    assert (judged[0].status, criteria_verdict(judged)) == ("disputed", "fail")


@pytest.fixture
def report(tmp_path):
    pd.DataFrame(labels(0, 10, 0, 20)).to_csv(tmp_path / "d.csv", index=False)
    columns = "--truth", "truth", "--pred", "pred", "--no-pdf", "--junit"
    return lambda *more: command("report", tmp_path / "d.csv", *columns, "--out", tmp_path, *more)


def test_met_exits_0(report, tmp_path):
    assert report("--require", "specificity>=1").exit_code == 0
    assert "Acceptance criteria met: 1 of 1." in (tmp_path / "report.html").read_text()
    root = junit(tmp_path)
    assert (root.get("failures"), root.get("errors")) == ("0", "0")
    assert int(root.get("tests")) == len(stored(tmp_path)["checks"]) + 1


def test_an_undefined_value_and_a_near_miss_exit_1(report, tmp_path):
    done = report("--require", "precision>0", "--require", "accuracy>=0.66667")
    assert done.exit_code == 1
    assert "precision>0: undefined" in done.output
    assert "Python 0.666667" in done.output
    assert (stored(tmp_path)["verdict"], stored(tmp_path)["criteria_verdict"]) == ("pass", "fail")
    assert "Acceptance criteria not met: 2 of 2." in (tmp_path / "report.html").read_text()
    assert junit(tmp_path).get("failures") == "2"
    assert command("render", tmp_path / "results.json", "--no-pdf").exit_code == 1


def test_without_r_nothing_is_met(report, tmp_path):
    assert report("--require", "specificity>=1", "--r", tmp_path / "no-r").exit_code == 3
    assert stored(tmp_path)["criteria_verdict"] == "incomplete"
    assert "that R did not check: 1 of 1" in (tmp_path / "report.html").read_text()
    assert junit(tmp_path).get("errors") == junit(tmp_path).get("tests")
    assert report("--require", "accuracy>=1", "--r", tmp_path / "no-r").exit_code == 1
    assert "R did not check all of the values." in (tmp_path / "report.html").read_text()


def test_stored_results_cannot_say_met_of_a_miss(report, tmp_path):
    report("--require", "accuracy>=0.9")
    path = tmp_path / "results.json"
    forged = json.loads(path.read_text().replace('"missed"', '"met"')) | {
        "criteria_verdict": "pass"
    }
    path.write_text(json.dumps(forged))
    done = command("render", path, "--no-pdf")
    assert done.exit_code == 2
    assert "changed after the audit" in done.output

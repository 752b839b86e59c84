"""Claims in the report, in results.json and in the exit status."""

import re
from math import inf

import msgspec
import pytest
from claim_support import Audited
from click.testing import CliRunner
from support import ROOT, labels, pdf_pages, stored

import parity
from parity.cli import cli
from parity.report.html.document import report_html
from parity.store import results_file

EXAMPLES = ROOT / "reports/examples"
IRIS = {"truth": "species", "pred": "predicted", "positive": "virginica"}


def verdict_box(html):
    found = re.search(r'class="verdict (\w+)" id="claims-verdict">(.*?)</div>', html, re.DOTALL)
    return found[1], " ".join(re.sub("<[^>]+>", " ", found[2]).split())


def run_parity(*arguments):
    """In this process, where R is warm."""
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def with_claims(audit, claims, checks=None):
    return msgspec.structs.replace(audit.results, claims=audit.judge(claims, checks))


@pytest.fixture(scope="module")
def iris():
    return Audited(EXAMPLES / "iris.csv", **IRIS)


def test_the_iris_example(tmp_path):
    options = [part for name, value in IRIS.items() for part in (f"--{name}", value)]
    claims = ["--claims", EXAMPLES / "iris_claims.toml"]
    done = run_parity("report", EXAMPLES / "iris.csv", *options, *claims, "--out", tmp_path)
    assert done.exit_code == 1
    assert "Likely cause: Truth and prediction are swapped." in done.stdout
    results = stored(tmp_path)
    assert results["verdict"] == "pass"
    assert [(c["name"], c["claimed"], c["status"], c["causes"][:1]) for c in results["claims"]] == [
        ("recall", 1, "mismatch", ["swapped_arguments"]),
        ("precision", 0.8, "mismatch", ["swapped_arguments"]),
        ("f1", 0.8889, "match", []),
        ("accuracy", 0.9, "match", []),
        ("auc", 0.9, "match", []),
    ]
    first, second, *_ = pdf_pages(tmp_path / "report.pdf")
    assert "Claims that do not hold: 2 of 5." in first
    assert "Sensitivity 0.8000 0.8000 1 FAILS" in first
    assert "Claimed numbers" in (first + second).partition("Flow of rows")[0]
    assert "Matching claims that it would have changed: 1." in second
    again = run_parity("render", tmp_path / "results.json", "--no-pdf", "--out", tmp_path / "again")
    assert again.exit_code == 1
    assert (tmp_path / "again/report.html").read_bytes() == (tmp_path / "report.html").read_bytes()


def test_right_claims_pass_through_the_python_interface(tmp_path):
    audit = parity.audit(EXAMPLES / "iris.csv", **IRIS, claims={"recall": 0.8, "precision": 1})
    audit.write(tmp_path, pdf=False)
    state, text = verdict_box((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert state == "pass"
    assert "Claims that match Python and R: 2 of 2." in text


def test_an_unrecognised_name_fails_the_verdict(iris):
    html = report_html(with_claims(iris, {"recall": 0.8, "presicion": 1}))
    assert verdict_box(html)[0] == "fail"
    assert "Nearest known names: precision" in html


def test_a_difference_without_a_cause_is_called_unexplained(iris):
    html = report_html(with_claims(iris, {"recall": 0.80004}))
    assert "<small>unexplained</small>" in html
    assert '<td class="number">0.80000</td>' in html  # not 0.8000, which would look like a match


def test_without_r_matching_claims_are_no_pass():
    audit = Audited(EXAMPLES / "iris.csv", with_r=False, **IRIS)
    state, text = verdict_box(report_html(with_claims(audit, {"recall": 0.8})))
    assert state == "incomplete"
    assert "Not checked by R" in text


def test_a_disputed_value_is_named_as_such(iris):
    checks = [
        msgspec.structs.replace(c, r=0.81, status="mismatch") if c.statistic == "recall" else c
        for c in iris.results.checks
    ]
    state, text = verdict_box(report_html(with_claims(iris, {"recall": 0.8}, checks)))
    assert state == "fail"
    assert "Python and R differ: 1." in text


def test_page_one_shows_the_failing_one_of_two_claims_of_a_number(iris):
    html = report_html(with_claims(iris, {"sensitivity": 0.8, "recall": "0.75"}))
    assert re.findall(r'<span class="(\w+)">(0\.\d+) (?:FAILS|holds)', html) == [
        ("mismatch", "0.75")
    ]


def test_undefined_and_infinite_claims_survive_results_json(iris):
    claims = {"LR+": inf, "recall": -inf, "f1": "NA", "lr_positive_lower": None, "x": float("nan")}
    results = with_claims(iris, claims)
    encoded = results_file.encode(results)
    claimed = [claim["claimed"] for claim in msgspec.json.decode(encoded)["claims"]]
    assert claimed == ["Inf", "-Inf", None, None, None]
    decoded = results_file.decode(encoded, "results.json")
    assert decoded.claims == results.claims
    assert results_file.encode(decoded) == encoded
    assert report_html(decoded) == report_html(results)


def test_users_text_stays_text():
    hostile = "<script>{0}</script>"
    data = {
        name: [hostile if x == "no" else x for x in v] for name, v in labels(9, 3, 1, 7).items()
    }
    audit = Audited(data, truth="truth", pred="pred", positive="yes")
    html = report_html(
        with_claims(audit, {"<img src=x>{y}": 1, "recall": 0.875, "cm": [[1, 2]] * 2})
    )
    assert "<script>" not in html
    assert "<img src=x>" not in html
    assert "&lt;img src=x&gt;{y}" in html
    assert "With &lt;script&gt;{0}&lt;/script&gt; as positive." in html


def test_many_matches_come_after_the_causes(iris):
    html = report_html(with_claims(iris, "recall: 1\n" + "accuracy: 0.9\n" * 20))
    before, after = html.split('id="claims"')[1].split('id="claims_held"')
    assert (before.count("is-mismatch"), before.count(">accuracy"), after.count(">accuracy")) == (
        1,
        0,
        20,
    )


def test_ignored_claims_and_a_stated_threshold_in_the_report(tmp_path):
    files = ROOT / "tests/claims/files"
    pasted = '{"epoch": 3, "<title>": "x", "threshold": 0.3, "f1": 0.6261, "direction": "higher"}'
    (tmp_path / "mine.json").write_text(pasted, encoding="utf-8")
    options = ["--truth", "y", "--score", "s", "--no-pdf", "--claims", tmp_path / "mine.json"]
    done = run_parity("report", files / "scores.csv", *options, "--out", tmp_path / "out")
    assert done.exit_code == 0, done.output
    assert "Ignored: epoch, <title>." in done.stdout
    results = stored(tmp_path / "out")
    assert [(c["name"], c["status"], c.get("at")) for c in results["claims"]] == [
        ("epoch", "ignored", None),
        ("<title>", "ignored", None),
        ("f1", "match", "threshold=0.3"),
        ("direction", "match", None),
    ]
    assert {c["status"] for c in results["checks"] if c["at"] == "threshold=0.3"} == {"match"}
    html = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Claims that match Python and R: 2 of 2." in verdict_box(html)[1]
    assert "At a threshold of their own: 1. Ignored: 2." in verdict_box(html)[1]
    assert "&lt;title&gt; = x" in html
    assert "The claims state the threshold 0.3" in html
    again = ["--no-pdf", "--out", tmp_path / "again"]
    assert run_parity("render", tmp_path / "out/results.json", *again).exit_code == 0

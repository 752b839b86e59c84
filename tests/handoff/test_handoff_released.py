"""What the two earlier releases stored still renders, reruns and verifies."""

import json
import shutil

import pytest
from handoff_support import assert_verify, contents, edit, reseal, unpack
from support import RELEASED, command

import parity
from parity.store import results_file

FIRST, SECOND = RELEASED / "bundles", RELEASED.parent / "2"
FOLDERS = ["models", "design", "youden", "prevalence", "previous", "classes", "nodata"]
BUNDLES = {
    **{name: SECOND / name / "handoff.zip" for name in FOLDERS},
    **{f"1 {n}": FIRST / f"{n}.zip" for n in ("rich", "multi", "claims", "matrix", "nodata")},
    "1 first": RELEASED / "handoff.zip",
}
INPUTS = {
    "models": SECOND / "cases.csv",
    "nodata": SECOND / "cases.csv",
    "1 nodata": FIRST / "nodata.csv",
}
NOT_RECOMPUTED = {"design": "grade_p_value", "prevalence": "calibration_slope"}


@pytest.mark.parametrize("name", BUNDLES)
def test_a_bundle_verifies_and_names_what_was_not_recomputed(name):
    more = ("--data", INPUTS[name]) if name in INPUTS else ()
    told = assert_verify(BUNDLES[name], 0, "An earlier release", "reproduce.R", more=more)
    ids = told.partition("method has changed: ")[2].partition(".")[0].split(", ")
    assert NOT_RECOMPUTED.get(name, ids[0]) in ids
    assert not {"auc", "auc_lower", "sensitivity", "sensitivity_lower", "accuracy"} & set(ids)


@pytest.mark.parametrize("name", BUNDLES)
def test_results_render_with_the_numbers_that_they_had(name, tmp_path):
    content = contents(BUNDLES[name])["results.json"]
    (tmp_path / "old.json").write_bytes(content)
    assert command("render", tmp_path / "old.json", "--no-pdf", "--out", tmp_path).exit_code in (
        0,
        1,
    )
    then, page = json.loads(content), (tmp_path / "report.html").read_text()
    again = results_file.read(tmp_path / "results.json")
    assert (again.id, again.verdict, again.format) == (then["id"], then["verdict"], 2)
    for old, new in zip(then["checks"], again.checks, strict=True):
        assert new.python == (None if old["python"] is None else float(old["python"]))
    ids = "accuracy", "accuracy_lower"
    value, lower = (next(c.python for c in again.checks if c.statistic == id) for id in ids)
    as_headline = f">{value:.4f}<" in page and f">{lower:.4f} " in page
    assert as_headline or f"{value:.3f} ({lower:.3f} " in page
    assert "cross-validat" not in page.partition('id="appendix"')[0] or again.settings.fold


@pytest.mark.parametrize("name", FOLDERS)
def test_an_audit_file_reruns(name):
    then = results_file.decode(contents(BUNDLES[name])["results.json"], name)
    try:
        audit = parity.compute(SECOND / name / "audit.toml")
    except parity.InputError as error:
        words = [doubt.code for doubt in error.doubts]
        audit = parity.compute(SECOND / name / "audit.toml", assume=words)
    measure = "auc" if len(then.classes) == 2 else "hand_till_auc"
    old = [check for check in then.checks if check.statistic == measure and not check.group][-1]
    assert audit.value(measure, model=old.model) == pytest.approx(old.python, abs=1e-12)


def test_the_export_of_a_report_folder_is_read(tmp_path):
    folder = shutil.copytree(SECOND / "models", tmp_path / "models")
    edit(folder / "export/summary.csv", "0.7287749287749288", "0.8287749287749288")
    told = assert_verify(folder, 1, "only its numbers were checked")
    assert told.count("which is not in results.json") == 1


def test_the_releases_false_fail_is_no_change_but_its_false_pass_is():
    assert_verify(FIRST / "false_fail.zip", 0, "R now agrees", "the report's own verdict: fail")
    assert_verify(FIRST / "false_pass.zip", 1, "The claims do not fare as the report says.")


@pytest.mark.parametrize(
    ("bundle", "names", "old", "new", "told"),
    [
        ("1 matrix", ["report.html"], "0.6341", "0.6841", "shows 0.6841, which is not in"),
        ("1 matrix", ["report.html"], ">PASS<", ">FAIL<", "does not show the verdicts"),
        ("1 matrix", ["report.html"], "Kappa : 0.4", "Kappa : 0.", "does not show"),
        ("1 matrix", ["report.html", "results.json"], "Kappa : ", "Kappa : -", "not what R prints"),
        ("1 matrix", ["audit.toml"], "level = 0.95", "level = 0.9", "it differs in level"),
        ("1 matrix", ["checks.csv"], ",113.0,", ",114.0,", "checks.csv does not follow"),
        ("youden", ["data.csv"], '2,"yes"', '2,"no"', "accuracy (marker): Python had"),
        ("youden", ["results.json"], '"title": null', '"title": "A"', "the report's id"),
    ],
)
def test_a_forgery_is_still_caught(tmp_path, bundle, names, old, new, told):
    folder = unpack(BUNDLES[bundle], tmp_path)
    for name in names:
        edit(folder / name, old, new)
    reseal(folder)
    assert_verify(folder, 1, told)


def rewritten(bundle, folder, change):
    results = json.loads((unpack(BUNDLES[bundle], folder) / "results.json").read_bytes())
    change(results)
    (folder / "results.json").write_text(json.dumps(results))
    reseal(folder)
    return folder


def test_an_old_bound_and_an_old_threshold_are_recomputed_under_their_new_keys(tmp_path):
    def change(results):
        checks = {c["statistic"]: c for c in reversed(results["checks"])}
        checks["auc_lower"].update(python=0.65, r=0.65)
        checks["threshold"].update(python=-3.99, r=-3.99)

    told = "auc_lower (marker): Python had 0.65", "threshold (marker): Python had -3.99"
    assert_verify(rewritten("youden", tmp_path, change), 1, *told)


def test_it_may_lack_a_statistic_but_not_one_groups_value(tmp_path):
    def change(results):
        checks = results["checks"]
        checks.remove(next(c for c in checks if (c["statistic"], c["group"]) == ("rows", "site=N")))
        for count in ("checks", "match"):
            results["tally"][count] -= 1

    assert_verify(rewritten("1 multi", tmp_path, change), 1, "site=N): left out of the report")

"""parity verify, on untouched and on changed bundles."""

import json
import os
import shutil
import zipfile

import pytest
from handoff_support import assert_verify, edit, forge, reseal, unpack
from support import scored, stored

import parity
from parity.handoff.bundle import fingerprint


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    claims = tmp_path_factory.mktemp("claims") / "mine.toml"
    claims.write_text("accuracy = 0.12\n")
    return parity.audit(scored(), truth="truth", score="risk", require="auc>=0.5", claims=claims)


@pytest.fixture(scope="module")
def archive(audit, tmp_path_factory):
    out = tmp_path_factory.mktemp("bundle")
    audit.write(out, pdf=False, handoff=True)
    return out / "handoff.zip"


@pytest.fixture
def folder(archive, tmp_path):
    return unpack(archive, tmp_path / "bundle")


def rewrite(folder, change):
    results = stored(folder)
    change(results)
    (folder / "results.json").write_text(json.dumps(results))
    reseal(folder)


def check_of(results, statistic):
    return next(check for check in results["checks"] if check["statistic"] == statistic)


def test_an_untouched_bundle_as_zip_folder_and_zipped_again(archive, folder, tmp_path):
    told = assert_verify(archive, 0, "nothing changed.", "the report's own verdict: fail")
    verdict = told.partition("VERIFIED")[2]
    assert all(
        text in verdict for text in ("hash alone", "sessionInfo.txt", "analysis.R", "--fingerprint")
    )
    assert "report.html" not in verdict
    again = shutil.make_archive(tmp_path / "again", "zip", tmp_path, "bundle")
    assert_verify(again, 0)


def test_a_report_folder_must_hold_the_report_that_its_bundle_does(archive, tmp_path):
    out = shutil.copytree(archive.parent, tmp_path / "out")
    (out / "notes.txt").touch()
    assert "'notes.txt'" in assert_verify(out, 0, "Beside the bundle, and not checked")
    edit(out / "report.html", "<h1>", "<h1>Not ")
    assert_verify(out, 1, "report.html beside handoff.zip is not the one inside it.")


def test_changed_missing_and_added_files_are_named(folder):
    edit(folder / "report.html", "Classifier audit", "Another title")
    (folder / "checks.xlsx").unlink()
    (folder / ".Rprofile").write_text("")
    told = "report.html has changed.", "checks.xlsx is missing.", ".Rprofile was added."
    assert_verify(folder, 1, *told, "are as reported")


def test_a_changed_row_is_found_behind_a_new_manifest(folder):
    edit(folder / "data.csv", '1,"yes"', '1,"no"')
    reseal(folder)
    assert_verify(folder, 1, "accuracy (risk): Python had", "accuracy (risk): R had", "a number")


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        ("data.csv", '1,"yes",0.', '1,"yes",0.0', "not the same finite number"),
        ("data.csv", '1,"yes"', '1,"maybe"', "unknown label 'maybe'"),
        ("data.csv", '"truth"', '"other"', "its columns are not those of the audit"),
        ("expected_curves.csv", ",0x0.0p+0", ",0x1.0p-9", "not the one in expected_curves.csv"),
        ("expected.csv", ",0x1.", ",0x1.0", "expected.csv does not follow"),
        ("checks.csv", "accuracy,risk,,,,,0.", "accuracy,risk,,,,,0.9", "checks.csv does not"),
        ("claims/mine.toml", "0.12", "0.13", "The claims do not fare"),
        ("results.json", '"verdict"', '"verdikt"', "results.json does not fit"),
        ("results.json", '"level": 0.95', '"level": 7', "results.json does not fit"),
        ("audit.toml", "level = 0.95", "level = 0.9", "settings: it differs in level."),
        ("audit.toml", "seed = 1", "sead = 1", "audit.toml: there is no key 'sead'"),
        ("excluded.csv", "reason", "reason\r\n50,none", "the report leaves out 0 rows"),
        ("results.json", '"title": null', '"title": "Other"', "what the report's id was made from"),
        (
            "results.json",
            '"cautions": [',
            '"cautions": [{"text": "All is well."},',
            "other warnings",
        ),
    ],
)
def test_other_changes_behind_a_new_manifest(folder, name, old, new, told):
    edit(folder / name, old, new)
    reseal(folder)
    assert_verify(folder, 1, told)


def test_the_preparers_fingerprint_exposes_a_new_manifest(archive, folder):
    stated = "--fingerprint", fingerprint(archive)
    assert "hash alone" not in assert_verify(folder, 0, "VERIFIED Nothing changed.", more=stated)
    (folder / "sessionInfo.txt").write_text("another session")
    reseal(folder)
    assert_verify(folder, 0, "Held by its hash alone")
    assert_verify(folder, 1, "not the one that has that fingerprint", more=stated)


def test_forged_numbers_are_judged_by_our_tolerances(folder):
    def change(results):
        check_of(results, "kappa").update(python=0.99, r=0.99)
        results["tolerances"]["real"]["absolute"] = 1

    rewrite(folder, change)
    assert_verify(folder, 1, "kappa (risk): Python had 0.99")


def test_a_check_that_was_taken_out(folder):
    def drop(results):
        results["checks"].remove(check_of(results, "net_benefit"))
        results["tally"]["checks"] -= 1
        results["tally"]["match"] -= 1
        differences = [check["difference"] or 0 for check in results["checks"]]
        results["tally"]["largest_difference"] = max(differences)

    rewrite(folder, drop)
    assert_verify(folder, 1, "net_benefit (risk): left out of the report")


def test_only_a_version_changed(audit, tmp_path):
    def age(results):
        results["provenance"]["r"].update(pROC="0.1")
        results["provenance"]["packages"][0].update(build="earlier")

    forge(audit, tmp_path, age)
    said = "pROC was 0.1, and is", "another version or build: ", "only package versions changed."
    assert_verify(tmp_path, 0, *said)


def test_without_r_nothing_is_verified(archive, tmp_path):
    assert_verify(archive, 3, "R did not check", more=("--r", tmp_path / "no-r"))


def test_the_bundles_code_is_not_run(folder, tmp_path, monkeypatch):
    for name in ("reproduce.R", ".Rprofile"):
        (folder / name).write_text(f"file.create('{tmp_path}/ran')\n")
    reseal(folder)
    monkeypatch.chdir(folder)
    assert_verify(".", 1, ".Rprofile is no file of a bundle")
    assert not (tmp_path / "ran").exists()


def test_no_path_in_the_settings_is_opened(audit, tmp_path):
    absent = dict.fromkeys(("logo", "css", "templates"), str(tmp_path / "absent"))
    forge(audit, tmp_path, lambda results: results["settings"].update(absent))
    assert "report.html" in assert_verify(tmp_path, 0, "custom layout").partition("VERIFIED")[2]


def test_links_and_pipes_in_a_folder_are_not_read(folder, tmp_path):
    (folder / "README.md").rename(tmp_path / "outside")
    (folder / "README.md").symlink_to(tmp_path / "outside")
    os.mkfifo(folder / "pipe")
    assert_verify(folder, 1, "README.md is a link", "pipe is a link or a device")


@pytest.mark.parametrize(
    ("name", "size", "status", "told"),
    [
        ("../escaped", 1, 2, "outside its folder"),
        ("C:\\escaped", 1, 2, "outside its folder"),
        ("large", 3 * 2**20, 2, "--max-size"),
        ("README.md", 1, 1, "README.md is in the archive twice"),
    ],
)
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_unfit_archives(archive, tmp_path, name, size, status, told):
    path = shutil.copy(archive, tmp_path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as changed:
        changed.writestr(name, bytes(size))
    assert_verify(path, status, told, more=("--max-size", 2))
    assert not (tmp_path.parent / "escaped").exists()


def test_what_is_no_bundle_of_this_release(archive, folder, tmp_path):
    (tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:5000])
    assert_verify(tmp_path / "cut.zip", 2, "not a whole zip file")
    assert_verify(tmp_path, 2, "has no SHA256SUMS")
    edit(folder / "bundle.json", '"format": 1', '"format": 2')
    assert_verify(folder, 2, "Upgrade parity")

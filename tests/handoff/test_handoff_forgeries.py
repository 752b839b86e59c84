"""Edited documents behind a new manifest, in today's bundles and in released ones."""

import io
import json
import re
import zipfile

import pypdf
import pytest
from handoff_support import assert_verify, contents, edit, forge, reseal, unpack
from support import RELEASED, scored

import parity
from parity.handoff.printed import StoredNumbers

OLD = RELEASED / "bundles"
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    logo = tmp_path_factory.mktemp("logo") / "logo.svg"
    logo.write_text(LOGO)
    return parity.audit(scored(), truth="truth", score="risk", require="auc>=0.999", logo=logo)


@pytest.fixture(scope="module")
def archive(audit, tmp_path_factory):
    out = tmp_path_factory.mktemp("bundle")
    audit.write(out, handoff=True)
    return out / "handoff.zip"


@pytest.fixture
def printed(archive, tmp_path):
    return unpack(archive, tmp_path / "bundle")


@pytest.fixture
def folder(audit, tmp_path):
    audit.write(tmp_path / "out", pdf=False, handoff=True)
    return unpack(tmp_path / "out" / "handoff.zip", tmp_path / "bundle")


def restate(folder, *dropped, **changes):
    stated = json.loads((folder / "bundle.json").read_text()) | changes
    kept = {name: value for name, value in stated.items() if name not in dropped}
    (folder / "bundle.json").write_text(json.dumps(kept))
    reseal(folder)


def saved_again(path, change=lambda pdf: None):
    pdf, content = pypdf.PdfWriter(clone_from=path), io.BytesIO()
    change(pdf)
    pdf.write(content)
    path.write_bytes(content.getvalue())
    reseal(path.parent)


def test_a_printed_report_is_read_and_all_its_numbers_are_stored_ones(archive):
    verdict = assert_verify(archive, 0).partition("VERIFIED")[2]
    assert "the wording and drawings of the reports" in verdict
    assert json.loads(contents(archive)["bundle.json"])["other_numbers"] == []


@pytest.mark.parametrize("caret", [{}, {"caret": "0.1"}], ids=["same R", "other R"])
def test_a_changed_printout_though_every_document_shows_it(audit, tmp_path, caret):
    def change(results):
        (printout,) = (each for each in results["r_printouts"] if "caret" in each["source"])
        printout["text"] = re.sub(r"Kappa : \S+", "Kappa : 0.99", printout["text"])
        results["provenance"]["r"].update(caret)

    assert_verify(forge(audit, tmp_path, change), 1, "the printout of caret::confusionMatrix")


def test_a_verdict_that_was_turned(folder):
    edit(folder / "report.html", "NOT MET", "MET")
    reseal(folder)
    assert_verify(folder, 1, "report.html does not show the verdicts")


def test_a_number_that_was_changed_or_taken_from_another_measure(audit, folder):
    page = (folder / "report.html").read_text()
    quoted = re.search(r"(0\.\d{3}) \(0\.\d{3} to 0\.\d{3}\)", page)
    swapped = quoted[0].replace(quoted[1], f"{audit.value('brier'):.3f}", 1)
    for old, new in ((f"{audit.value('auc'):.4f}", "1.7315"), (quoted[0], swapped)):
        (folder / "report.html").write_text(page.replace(old, new, 1))
        reseal(folder)
        assert_verify(folder, 1, f"report.html shows {new}, which is not in results.json")


def test_a_new_bundle_cannot_pass_for_an_old_one_and_a_later_one_is_refused(folder):
    edit(folder / "results.json", '"format": 2', '"format": 1')
    restate(folder, edition=2)
    assert_verify(folder, 1, "says that an earlier parity made it")
    restate(folder, edition=99)
    assert_verify(folder, 2, "Upgrade parity")


@pytest.mark.parametrize("name", ["report.html", "checks.xlsx", "analysis.R"])
def test_a_document_that_was_taken_out(folder, name):
    (folder / name).unlink()
    reseal(folder)
    assert_verify(folder, 1, f"{name} is missing.")


def test_a_style_sheet_does_not_shield_the_text(tmp_path):
    (tmp_path / "ours.css").write_text("h1 { color: navy }")
    audit = parity.audit(scored(), truth="truth", score="risk", css=tmp_path / "ours.css")
    audit.write(tmp_path, pdf=False, handoff=True)
    folder = unpack(tmp_path / "handoff.zip", tmp_path / "bundle")
    assert_verify(folder, 0)
    edit(folder / "report.html", ">PASS<", ">FAIL<")
    reseal(folder)
    assert_verify(folder, 1, "report.html does not show the verdicts")


def test_a_threshold_that_is_printed_but_was_not_applied(audit, tmp_path):
    forge(audit, tmp_path, lambda results: results["settings"].update(threshold=0.3))
    assert_verify(tmp_path, 1, "other settings than those that its numbers follow")


def test_evidence_that_is_made_to_look_stronger(audit, tmp_path):
    def change(results):
        next(c for c in results["checks"] if c["evidence"] == "derived")["evidence"] = "package"

    assert_verify(forge(audit, tmp_path, change), 1, "where R's numbers came from")


def test_another_workbook(folder):
    (folder / "checks.xlsx").write_bytes(contents(OLD / "matrix.zip")["checks.xlsx"])
    reseal(folder)
    assert_verify(folder, 1, "checks.xlsx does not follow")


def test_another_pdf(printed):
    others = {
        "does not fit the audit": b"%PDF-",
        "is not this report's": contents(OLD / "matrix.zip")["report.pdf"],
    }
    for told, content in others.items():
        (printed / "report.pdf").write_bytes(content)
        reseal(printed)
        assert_verify(printed, 1, f"report.pdf {told}")


def test_a_pdf_with_other_bytes_is_judged_by_its_text(printed):
    saved_again(printed / "report.pdf")
    assert_verify(printed, 0, "drawings of the reports")
    saved_again(printed / "report.pdf", lambda pdf: pdf.remove_page(0))
    assert_verify(printed, 1, "report.pdf does not show the verdicts")


def test_numbers_are_founded_if_a_stored_one_rounds_to_them(audit):
    auc = audit.value("auc")
    text = [f"{auc:.4f} -{auc:.6e} 7.7325", "12.34567% 7.12 doi:10.1136/bmj 4.555.1"]
    assert list(StoredNumbers(audit._results).unfounded(text)) == ["7.7325"]


def test_the_export_is_held_by_its_hashes_and_its_numbers(audit, tmp_path):
    audit.write(tmp_path, pdf=False, handoff=True, export=True)
    assert "'export'" not in assert_verify(tmp_path, 0)
    edit(tmp_path / "export/summary.csv", repr(audit.value("auc")), "0.98765")
    (tmp_path / "export/roc.png").write_bytes(b"another figure")
    (tmp_path / "export/mine.csv").write_text("a,b")
    told = "summary.csv shows 0.98765", "export/roc.png has changed", "export/mine.csv was added"
    assert_verify(tmp_path, 1, *told)


def test_the_word_file_is_packed_and_read(audit, tmp_path):
    audit.write(tmp_path, pdf=False, handoff=True, docx=True)
    assert_verify(tmp_path, 0)
    folder = unpack(tmp_path / "handoff.zip", tmp_path / "bundle")
    parts, auc = contents(folder / "report.docx"), f"{audit.value('auc'):.4f}".encode()
    text = parts["word/document.xml"].replace(auc, b"1.9876", 1).replace(b"NOT MET", b"MET")
    with zipfile.ZipFile(folder / "report.docx", "w") as changed:
        for name, content in (parts | {"word/document.xml": text}).items():
            changed.writestr(name, content)
    reseal(folder)
    assert_verify(folder, 1, "report.docx shows 1.9876", "report.docx does not show the verdicts")
    (folder / "report.docx").replace(tmp_path / "report.docx")
    assert_verify(tmp_path, 1, "report.docx beside handoff.zip is not the one inside it")
    with pytest.raises(parity.InputError, match="parity did not write it"):
        audit.write(tmp_path, pdf=False, docx=True)

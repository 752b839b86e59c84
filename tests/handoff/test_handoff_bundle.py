"""What handoff.zip holds, and that users' text stays text in it."""

import csv
import io
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from handoff_support import AWKWARD, KEEP_LABELS, contents, unpack
from pypdf import PdfReader
from support import FORMULA, MARKUP, command, multiclass, pdf_pages, run_parity, scored, stored

import parity

SCORED = {"truth": "truth", "score": "risk"}


def table(content):
    return list(csv.reader(io.StringIO(content.decode(), newline="")))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    frame = pd.DataFrame(scored()).assign(patient=[f"secret-{n}" for n in range(40)])
    frame.loc[3, "risk"] = frame.loc[[3, 7], "truth"] = None
    path = tmp_path_factory.mktemp("input") / "my cases.csv"
    frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def audit(source):
    return parity.audit(source, **SCORED, missing="drop")


def test_the_rows_are_the_analysed_ones_and_the_used_columns(audit, source, tmp_path):
    audit.write(tmp_path, pdf=False, handoff=True)
    files = contents(tmp_path / "handoff.zip")
    heading, *rows = table(files["data.csv"])
    assert heading == ["row", "truth", "risk", "hex:risk"]
    assert [line[0] for line in table(files["dictionary.csv"])[1:]] == heading
    kept = pd.read_csv(source, dtype=str).astype({"risk": float}).dropna()
    assert [(int(n), truth, float(x), float.fromhex(h)) for n, truth, x, h in rows] == list(
        zip(kept.index + 2, kept.truth, kept.risk, kept.risk, strict=True)
    )
    assert table(files["excluded.csv"])[1:] == [
        ["5", "Missing value in 'truth', 'risk'"],
        ["9", "Missing value in 'truth'"],
    ]
    assert not any(b"secret" in each or bytes(source.parent) in each for each in files.values())
    assert stored(tmp_path)["source"]["sha256"].encode() in files["README.md"]
    assert b"caret_" in files["sessionInfo.txt"]
    assert all(name.encode() in files["README.md"] for name in files.keys() - {"README.md"})
    assert command("verify", tmp_path / "handoff.zip", "--data", source).exit_code == 0


def test_the_original_travels_on_request(audit, source, tmp_path):
    audit.write(tmp_path, pdf=False, handoff_data="original")
    folder = unpack(tmp_path / "handoff.zip", tmp_path / "unpacked")
    assert (folder / "input" / "my_cases.csv").read_bytes() == source.read_bytes()
    listed = subprocess.check_output(["sha256sum", "--strict", "-c", "SHA256SUMS"], cwd=folder)
    assert listed.count(b": OK") == len(contents(tmp_path / "handoff.zip")) - 1
    assert command("verify", folder).exit_code == 0


def test_an_original_that_is_gone_or_changed_is_not_passed_off(tmp_path):
    with pytest.raises(parity.InputError, match="needs an input file"):
        parity.compute(scored(), **SCORED).write(tmp_path, handoff_data="original")
    pd.DataFrame(scored()).to_csv(tmp_path / "d.csv")
    audit = parity.compute(tmp_path / "d.csv", **SCORED)
    pd.DataFrame(scored(seed=4)).to_csv(tmp_path / "d.csv")
    with pytest.raises(parity.OutputError, match="has changed since it was audited"):
        audit.write(tmp_path, pdf=False, handoff_data="original")
    assert (tmp_path / "report.html").exists()
    assert not (tmp_path / "handoff.zip").exists()


def test_without_rows_no_score_travels(audit, source, tmp_path):
    audit.write(tmp_path, pdf=False, handoff_data="none")
    files = contents(tmp_path / "handoff.zip")
    assert not {"data.csv", "excluded.csv", "expected_curves.csv"} & files.keys()
    everything = b"".join(files.values()).decode(errors="replace")
    scores = pd.read_csv(source, dtype=str).astype({"risk": float}).dropna().risk.sort_values()
    assert not [x for x in scores if repr(x)[:12] in everything or x.hex() in everything]
    midpoints = scores.rolling(2).mean().dropna()
    assert sum(repr(x)[:12] in everything for x in midpoints) <= 2 + 9  # best thresholds, tenths
    assert command("verify", tmp_path / "handoff.zip").exit_code == 3
    assert command("verify", tmp_path / "handoff.zip", "--data", source).exit_code == 0
    with pytest.raises(parity.InputError, match="forbids"):
        audit.write(tmp_path, handoff_data="none", attach_data=True)


@pytest.mark.parametrize("labels", [["NA", "01", "T", "a", "A"], ["+", "-", "'x"]])
def test_the_bundles_audit_file_reruns_on_its_own_rows(labels, tmp_path):
    path = tmp_path / "d.tsv"
    pd.DataFrame(multiclass(labels)).to_csv(path, sep="\t", decimal=",", encoding="utf-16")
    options = {"delimiter": "tab", "decimal": "comma", "encoding": "utf-16", **KEEP_LABELS}
    options["assume"] = "distinct"
    audit = parity.compute(path, truth="truth", proba="p_", **options)
    audit.write(tmp_path, pdf=False, handoff=True)
    again = parity.compute(unpack(tmp_path / "handoff.zip", tmp_path / "u") / "audit.toml")
    pd.testing.assert_frame_equal(again.to_frame(), audit.to_frame(), check_exact=True)


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_labels_stay_text_in_every_output(tmp_path):
    labels = [FORMULA, MARKUP, "<r>x</r>", "@a\x07"]
    signers = dict.fromkeys(("model_name", "model_version", "intended_use", "preparer"), MARKUP)
    audit = parity.audit(
        multiclass(labels), truth="truth", proba="p_", require="recall<0.1", **signers
    )
    audit.write(tmp_path, handoff=True, junit=True, attach_data=True)
    files = contents(tmp_path / "handoff.zip")

    book = openpyxl.load_workbook(io.BytesIO(files["checks.xlsx"]))
    assert not [c for sheet in book for row in sheet.rows for c in row if c.data_type == "f"]
    rows = list(book["Checks"].values)[1:]
    assert {row[2] for row in rows} >= set(labels[:3])
    checks = stored(tmp_path)["checks"]
    assert (len(rows), rows[0][6]) == (len(checks), pytest.approx(checks[0]["python"], rel=1e-15))

    for name in (name for name in files if name.endswith(".csv")):
        assert not [cell for row in table(files[name]) for cell in row if cell[:1] in ("=", "@")]
    assert {"'" + FORMULA, MARKUP} <= {row[2] for row in table(files["checks.csv"])}

    page = Elements(files["report.html"].decode())
    assert "svg" in page.tags
    assert not {"script", "r"} & page.tags
    assert MARKUP in page.texts

    cases = ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase[failure]")
    assert sum(MARKUP in case.get("name") for case in cases) == 1

    printed = "".join("".join(pdf_pages(tmp_path / "report.pdf")).split())
    assert all("".join(label.split()) in printed for label in labels[:3])
    attached = PdfReader(tmp_path / "report.pdf").attachments
    assert dict(attached) == {n: [files[n]] for n in ("data.csv", "reproduce.R", "results.json")}


def test_many_classes_and_labels_alone(tmp_path):
    labels = [*AWKWARD, *(f"c{number}" for number in range(25))]
    data = {"truth": labels * 2, "pred": labels + labels[::-1], "site": ["x", "y"] * len(labels)}
    audit = parity.audit(data, truth="truth", pred="pred", by="site", **KEEP_LABELS)
    audit.write(tmp_path, pdf=False, handoff=True)
    assert command("verify", tmp_path / "handoff.zip").exit_code == 0


def test_two_runs_give_the_same_bytes_and_page_1_stands_alone(source, tmp_path):
    flags = "--truth", "truth", "--score", "risk", "--missing", "drop", "--handoff", "--junit"
    flags += "--require", "auc>=0.5", "--model-name", "Triage", "--intended-use", "To rank cases."
    for name in ("a", "b"):
        done = run_parity("report", source, *flags, "--out", tmp_path / name, SOURCE_DATE_EPOCH=0)
        assert done.returncode == 0
    first, second = ({p.name: p.read_bytes() for p in (tmp_path / n).iterdir()} for n in "ab")
    assert len(first) == 7
    assert [name for name in first if first[name] != second[name]] == []
    assert set(PdfReader(tmp_path / "a/report.pdf").attachments) == {"reproduce.R", "results.json"}
    page = pdf_pages(tmp_path / "a/report.pdf")[0]
    for text in ("Triage", "To rank cases.", "criteria met: 1 of 1", "left out: 2 of 40"):
        assert text in page

import gc
import random
from datetime import UTC, datetime

import pytest
from report_support import SUPPLIES, broken_rules, opened, page_of, small_results, text_of
from support import run_parity

import parity
from parity.report.pdf.pango import import_weasyprint
from parity.report.pdf.printer import print_pdf, report_pdf
from parity.store import folder, results_file

SCRIPT = "cat('恶性')\n".encode()


@pytest.fixture(scope="module")
def attachments():
    return {"results.json": results_file.encode(small_results()), "reproduce.R": SCRIPT}


@pytest.fixture(scope="module")
def pdf(attachments):
    return report_pdf(small_results(), attachments, SUPPLIES)


def test_the_report_is_pdf_a_3u(pdf, tmp_path):
    assert broken_rules(pdf, tmp_path) == []


def test_verapdf_refuses_an_ordinary_pdf(tmp_path):
    ordinary = import_weasyprint(SUPPLIES.runtime_prefix).HTML(string="text").write_pdf()
    assert broken_rules(ordinary, tmp_path) != []


def test_attachments_come_out_as_they_went_in(pdf, attachments):
    reader = opened(pdf)
    assert dict(reader.attachments) == {name: [content] for name, content in attachments.items()}
    associated = [item.get_object() for item in reader.root_object["/AF"]]
    assert [(a["/UF"], a["/AFRelationship"], a["/EF"]["/F"]["/Subtype"]) for a in associated] == [
        ("reproduce.R", "/Supplement", "/text/plain"),
        ("results.json", "/Data", "/application/json"),
    ]


def test_each_bookmark_leads_to_its_heading(pdf):
    reader = opened(pdf)
    title, below = reader.outline
    sections = [item for item in below if not isinstance(item, list)]
    names = [item.title for item in sections]
    assert title.title == "Classifier audit"
    assert {"The decision", "Methods", "Signatures", "Appendix"} <= set(names)
    assert len(names) == len(set(names))
    for item in sections:
        assert item.title in reader.pages[reader.get_destination_page_number(item)].extract_text()
    assert reader.page_mode == "/UseOutlines"


def test_it_is_dated_by_the_audit_and_not_by_the_clock(pdf, attachments):
    assert opened(pdf).metadata.creation_date == datetime.fromisoformat(small_results().created)
    assert report_pdf(small_results(), attachments, SUPPLIES) == pdf


def test_a_folder_knows_a_large_pdf_as_ours(tmp_path):
    noise = random.Random(1).randbytes(4 * folder.MARK_WITHIN)
    (tmp_path / "report.pdf").write_bytes(print_pdf(page_of("x"), "0", SUPPLIES, {"a": noise}))
    assert folder.is_ours(tmp_path / "report.pdf")


def test_two_runs_give_the_same_bytes_in_every_output(tmp_path):
    rows = "".join(f"{'恶性' if n % 3 else '良性'},{n * 37 % 100 / 100}\n" for n in range(60))
    outputs = []
    for number in (1, 2):
        here = tmp_path / f"run{number}"
        here.mkdir()
        (here / "cases.csv").write_text("truth,risk\n" + rows, encoding="utf-8")
        done = run_parity(
            *["report", "cases.csv", "--truth", "truth", "--score", "risk", "--positive", "恶性"],
            *["--lang", "zh", "--handoff", "--junit", "--out", "out"],
            cwd=here,
            SOURCE_DATE_EPOCH=1700000000,
            PYTHONHASHSEED=number,
            TZ="CST-8",
        )
        assert done.returncode == 0, done.stderr
        outputs.append({path.name: path.read_bytes() for path in (here / "out").iterdir()})
    assert outputs[0] == outputs[1]
    assert {"report.html", "handoff.zip", "junit.xml", "audit.toml"} < outputs[0].keys()
    chinese = outputs[0]["report.pdf"]
    assert set(opened(chinese).attachments) == {"results.json", "reproduce.R"}
    assert opened(chinese).attachments["results.json"] == [outputs[0]["results.json"]]
    assert opened(chinese).metadata.creation_date == datetime.fromtimestamp(1700000000, UTC)
    assert opened(chinese).root_object["/Lang"] == "zh-CN"
    for term in ("混淆矩阵", "查准率", "查全率", "正确率", "灵敏度", "特异度"):
        assert term in text_of(chinese)
    assert f"第1页，共{len(opened(chinese).pages)}页" in text_of(chinese)
    assert broken_rules(chinese, tmp_path) == []


def test_awkward_labels_stay_text_and_keep_it_pdf_a(tmp_path):
    names = ["</svg><b>x =1+`2`'\"", "a\x01b\ufeffc \u202eright", "q\u0323\u0308 恶\n性"]
    results = parity.compute(
        {"truth": names * 2, "pred": names + names[::-1]},
        truth="truth",
        pred="pred",
        title="</title>&\x02",
    )._results
    pdf = report_pdf(results, {}, SUPPLIES)
    for printed in ("</svg><b>x", "=1+`2`'\"", "a[U+0001]b", "[U+202E]right", "恶性"):
        assert printed in text_of(pdf)
    assert opened(pdf).metadata.title == "</title>&[U+0002]"
    assert broken_rules(pdf, tmp_path) == []


@pytest.mark.parametrize("on", [True, False])
def test_the_garbage_collector_is_left_as_it_was(on):
    try:
        gc.enable() if on else gc.disable()
        print_pdf(page_of("x"), "0", SUPPLIES)
        assert gc.isenabled() == on
    finally:
        gc.enable()

"""The Word file and the checklists come from the same Document as the PDF."""

import re
import zipfile
from collections import Counter
from html import unescape

import docx
import pandas as pd
import pytest
from support import FORMULA, MARKUP, command, labels, pdf_pages, study

import parity
from parity.report import checklist
from parity.report.document import Section, TableBlock, plain, walk
from parity.report.findings import findings
from parity.report.sections import document

NUMBER = re.compile(r"\d+\.\d{3,}")


@pytest.fixture(scope="module")
def audit():
    options = {"truth": "y", "score": ["new", "old"], "by": "site", "require": "auc>=0.6"}
    rows = study()[["y", "new", "old"]].assign(site=["north", "south"] * 120)
    return parity.audit(rows, **options, checklist=["stard", "tripod-ai"])


@pytest.fixture(scope="module")
def folder(audit, tmp_path_factory):
    out = tmp_path_factory.mktemp("word")
    audit.write(out, docx=True)
    return out


def xml_of(path):
    return zipfile.ZipFile(path).read("word/document.xml").decode()


def text_of(path):
    return " ".join(unescape(each) for each in re.findall(r"<w:t(?: [^>]*)?>([^<]*)", xml_of(path)))


def test_the_three_formats_hold_the_same_numbers(audit, folder):
    word, pdf = text_of(folder / "report.docx"), " ".join(pdf_pages(folder / "report.pdf"))
    html = re.sub(
        r"<style.*?</style>|<[^>]+>", " ", (folder / "report.html").read_text(), flags=re.S
    )
    in_word, in_pdf, in_html = (set(NUMBER.findall(each)) for each in (word, pdf, html))
    assert len(in_pdf) > 100
    assert in_word == in_pdf <= in_html
    assert f"{audit.value('auc_lower', model='new'):.3f}" in in_word


def test_word_gets_real_headings_tables_and_captions(audit, folder):
    file, paper = docx.Document(folder / "report.docx"), document(audit._results, "paper")
    by_style = Counter(paragraph.style.name for paragraph in file.paragraphs)
    headings = [each.text for each in file.paragraphs if each.style.name == "Heading 1"]
    assert headings == [section.title for section in paper.sections if section.title]
    assert by_style["Title"] == 1
    assert by_style["Caption"] > 10
    assert len(file.inline_shapes) >= 4
    xml, tables = (
        xml_of(folder / "report.docx"),
        [t for t in file.tables if t.style.name == "Findings"],
    )
    assert xml.count("<w:tblHeader") >= 10
    assert all("cantSplit" in row._tr.xml for table in tables for row in table.rows)


def test_stored_results_render_to_the_same_word_file(folder, tmp_path):
    done = command("render", folder / "results.json", "--docx", "--no-pdf", "--out", tmp_path)
    assert done.exit_code == 0
    assert (tmp_path / "report.docx").read_bytes() == (folder / "report.docx").read_bytes()


def test_users_text_stays_text(tmp_path):
    title = MARKUP + '</w:t><w:fldSimple w:instr="INCLUDETEXT x"/>\x07'
    rows = pd.DataFrame(labels(8, 2, 3, 9)).replace("yes", FORMULA)
    audit = parity.compute(rows, truth="truth", pred="pred", positive=FORMULA, title=title)
    audit.write(tmp_path, pdf=False, docx=True)
    file = docx.Document(tmp_path / "report.docx")
    [shown] = (each.text for each in file.paragraphs if each.style.name == "Title")
    assert shown == title.replace("\x07", "[U+0007]")
    assert FORMULA in text_of(tmp_path / "report.docx")
    assert {each.split()[0] for each in file.element.xpath("//w:fldSimple/@w:instr")} == {"SEQ"}


def items(results, id):
    [section] = (each for each in document(results).sections if each.id == id)
    [table] = (block for block in walk([section]) if isinstance(block, TableBlock))
    return {plain(row.cells[0]): row.cells[2] for row in table.rows}


def test_each_item_points_at_a_real_section_or_is_for_the_author(audit, folder):
    html, xml = (folder / "report.html").read_text(), xml_of(folder / "report.docx")
    stard, tripod = (items(audit._results, f"checklist_{id}") for id in ("stard", "tripod_ai"))
    assert (len(stard), len(tripod)) == (34, 52)
    for cell in (*stard.values(), *tripod.values()):
        links = [span.link for span in cell if span.link]
        assert links or plain(cell) == "For the author"
        for link in links:
            assert f'id="{link}"' in html and f'href="#{link}"' in html
            assert f'w:name="{link}"' in xml and f'w:anchor="{link}"' in xml
    assert [span.link for span in stard["17"]] == ["subgroups", ""]
    # This audit has no indeterminate results, no sample sizes and no sites.
    assert {plain(stard["15"]), plain(stard["18"]), plain(tripod["23b"])} == {"For the author"}


def test_no_item_names_a_section_that_no_report_has(audit):
    ids = {each.id for each in walk(document(audit._results).sections) if isinstance(each, Section)}
    named = {
        id
        for each in checklist.GUIDELINES.values()
        for item in each.items
        for id in item.sections.split()
    }
    assert named <= ids | set(findings())

"""What --export writes, as a paper's author opens it."""

import csv
import re
from io import BytesIO
from xml.etree import ElementTree

import drawn
import openpyxl
import pytest
from click.testing import CliRunner
from PIL import Image
from printed import shows
from reader import Reading
from report_support import SUPPLIES, two_classes
from support import FORMULA, MARKUP, labels

import parity
from parity.cli import cli
from parity.model.errors import OutputError
from parity.report.export import figures
from parity.report.html.document import report_html

OPTIONS = {"truth": "truth", "positive": "sick", "missing": "drop", "by": "site"}


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.fixture(scope="module")
def audit():
    return parity.compute(
        two_classes(), **OPTIONS, score="alpha", bootstrap=5, assume="few-replicates"
    )


@pytest.fixture(scope="module")
def folder(audit, tmp_path_factory):
    out = tmp_path_factory.mktemp("exported")
    audit.write(out, pdf=False, export=True)
    return out / "export"


def test_the_summary_has_each_estimate_beside_its_own_intervals(audit, folder):
    with (folder / "summary.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    values = {check.key.cells: check.python for check in audit._results.checks}
    for row in rows:
        place = [row[part] or None for part in ("model", "class", "group", "versus", "at")]

        def value(suffix, row=row, place=place):
            return values.get((row["statistic"] + suffix, *place))

        assert (float(row["estimate"]) if row["estimate"] else None) == value("")
        for end in ("lower", "upper"):
            resampled = value(f"_boot_{end}")
            best = resampled if row["method"] == "bootstrap" else value(f"_{end}")
            printed = [float(row[name]) if row[name] else None for name in (end, f"boot_{end}")]
            assert printed == [best, resampled]
    (north,) = (r for r in rows if (r["statistic"], r["group"]) == ("sensitivity", "site=north"))
    assert float(north["numerator"]) / float(north["denominator"]) == float(north["estimate"])
    assert (north["method"], north["status"]) == ("Wilson", "unchecked")
    heading, *cells = openpyxl.load_workbook(folder / "summary.xlsx")["Summary"].values
    assert (list(heading), len(cells)) == (list(rows[0]), len(rows))
    assert cells[0][heading.index("estimate")] == pytest.approx(float(rows[0]["estimate"]))


def test_every_figure_of_the_page_is_there_twice(folder):
    names = {path.stem for path in folder.glob("*.svg")}
    assert names == {path.stem for path in folder.glob("*.png")}
    assert {"roc", "pr", "calibration", "net_benefit", "matrix", "flow", "measures"} <= names
    html = (folder.parent / "report.html").read_text(encoding="utf-8")
    assert len(names) == html.count("<figure") - 2  # page 1 repeats the matrix and the ROC curve
    for name in names:
        picture = Image.open(folder / f"{name}.png").convert("L")
        assert picture.width > 700
        assert picture.crop((0, 0, 700, 110)).getextrema()[0] < 60  # the title is drawn


def test_a_figure_carries_its_numbers_and_says_that_r_did_not_check_them(audit, folder):
    counts = [text for text in texts((folder / "matrix.svg").read_bytes()) if text.isdigit()]
    cells = "true_positives", "false_negatives", "false_positives", "true_negatives"
    assert list(map(float, counts[:4])) == [audit.value(name) for name in cells]
    forest = texts((folder / "measures_by_site.svg").read_bytes())
    first = forest[forest.index("north") + 3].strip(")*").replace("(", "").split()
    for text, name in zip(first, ("auc", "auc_lower", None, "auc_upper"), strict=True):
        assert not name or shows(text, audit.value(name, group="site=north"))
    assert "Not all checked by R." in " ".join(forest)
    flow = drawn.Picture(ElementTree.fromstring((folder / "flow.svg").read_bytes()))
    flow.words = [word for word in flow.words if word.y > 25 and "checked" not in word.text]
    flow.paths = flow.paths[1:]  # the white paper
    leaves = {(parent, text.split()[0]): text for text, parent in drawn.boxes(flow)}
    assert leaves["Test positive", "well"].endswith(f"n = {audit.value('false_positives'):.0f}")
    assert leaves["Test negative", "sick"].endswith(f"n = {audit.value('false_negatives'):.0f}")


def test_each_table_of_findings_is_a_sheet_as_it_is_printed(folder):
    book = openpyxl.load_workbook(folder / "summary.xlsx")
    sheets = {rows[-2][0]: rows for rows in ([*sheet.values] for sheet in book.worksheets[1:-1])}
    html = (folder.parent / "report.html").read_text(encoding="utf-8")
    tables = [each for each in Reading(html).tables if "Appendix" not in each.headings]
    assert {each.headings[0] for each in tables} - sheets.keys() == {"Signatures"}
    for table in (each for each in tables if each.headings[0] != "Signatures"):
        printed = [[cell.text for cell in row] for row in table.rows]
        assert [[cell or "" for cell in row] for row in sheets[table.headings[0]][1:-3]] == printed


def test_a_figure_for_a_manuscript_has_no_rings_of_r():
    results = parity.audit(two_classes(), truth="truth", positive="sick", score="beta")._results
    ring = 'stroke-width="0.5"'
    assert ring in re.search("<title>ROC curve.*?</svg>", report_html(results))[0]
    exported = figures.figure_svg(results, "roc")
    assert (ring in exported, "R" in texts(exported)) == (False, False)


def test_a_figure_is_of_the_model_that_was_asked_for():
    results = parity.compute(two_classes(), **OPTIONS, score=["alpha", "beta"])._results

    def named(*which):
        return {name for name in ("alpha", "beta") if name in figures.figure_svg(results, *which)}

    assert (named("roc"), named("roc", "beta")) == ({"alpha", "beta"}, {"beta"})
    assert named("matrix", "beta") == {"beta"}
    with pytest.raises(KeyError, match="one of 'alpha', 'beta'"):
        named("matrix")
    with pytest.raises(KeyError, match="It has: flow, roc, pr"):
        named("rock")


def test_users_text_stays_text_and_names_no_path(tmp_path):
    data = labels(9, 3, 1, 7)
    data = {"t": data["truth"], **dict.fromkeys((FORMULA, "../A", "../a", MARKUP), data["pred"])}
    results = parity.compute(data, truth="t", pred=list(data)[1:])._results
    found = figures.all_figures(results)
    assert all(name.replace("_", "").isalnum() for name in found)
    titles = [
        ElementTree.fromstring(svg)[0].text
        for name, svg in found.items()
        if name.startswith("matrix")
    ]
    assert titles == [f"Confusion matrix: {name}" for name in list(data)[1:]]


def test_a_png_never_has_a_box_in_place_of_a_character():
    def picture(label):
        results = parity.compute(
            {"t": [label, "b"], "p": [label, "b"]}, truth="t", pred="p", positive=label
        )._results
        png = figures.as_png(figures.figure_svg(results, "matrix"), SUPPLIES)
        return Image.open(BytesIO(png)).tobytes()

    assert picture("恶") != picture("良")
    with pytest.raises(OutputError, match="U\\+10FFFD"):
        picture("\U0010fffd")


def test_render_exports_stored_results_and_an_audit_file_asks_again(folder, tmp_path):
    parity.compute(labels(9, 3, 1, 7), truth="truth", pred="pred").write(tmp_path, pdf=False)
    arguments = ["render", str(tmp_path / "results.json"), "--no-pdf", "--export"]
    done = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert "checks.csv, export/" in done.stdout
    assert texts((tmp_path / "export" / "flow.svg").read_bytes()).count("n = 20") == 2
    assert "export = true" in (folder.parent / "audit.toml").read_text(encoding="utf-8")

"""Files that have two readings: each stops with a doubt, and an option gives either reading."""

import struct
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from odf import opendocument, table

from parity.doubts import questioned, settle
from parity.model.errors import InputError
from parity.model.settings import Settings

FILES = Path(__file__).parents[1] / "files"
Y, S = [1, 0, 1, 0], [0.7, 0.4, 0.9, 0.25]
FRAME = pd.DataFrame({"y": Y, "s": S})


def read(path, **options):
    settings = Settings.from_options({"truth": "y", "score": "s", **options})
    sample, doubts = questioned(path, settings)
    settle(doubts, settings)
    return sample


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def xlsb(path, rows, hidden=()):
    """cases.xlsb with other cells: a number, a text, None for #N/A, or (a formula's result,)."""

    def record(kind, body=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind, 1])) + bytes([len(body)]) + body

    def cell(column, value):
        start = struct.pack("<II", column, 0)
        match value:
            case str():
                return record(6, start + struct.pack("<I", len(value)) + value.encode("utf-16-le"))
            case None:
                return record(3, start + b"\x2a")
            case (result,):
                return record(9, start + struct.pack("<dHIBHI", result, 0, 3, 0x1E, 1, 0))
        return record(5, start + struct.pack("<d", value))

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, 1)) + record(145)
    for at, row in enumerate(rows):
        sheet += record(0, struct.pack("<IIHBBBI", at, 0, 300, 0, 0x10 * (at in hidden), 0, 0))
        sheet += b"".join(cell(*each) for each in enumerate(row))
    with zipfile.ZipFile(FILES / "cases.xlsb") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            is_sheet = name == "xl/worksheets/sheet1.bin"
            new.writestr(name, sheet + record(146) + record(130) if is_sheet else old.read(name))
    return path


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls", "xlsb"])
def test_hidden_rows(tmp_path, suffix):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("notes").set_row(3, options={"hidden": True})
        sheet = book.add_worksheet("cases")
        sheet.write_column("A1", ["y", *Y])
        sheet.write_column("B1", ["s", *S])
        for row in (2, 3, 9):
            sheet.set_row(row, options={"hidden": True})
    FRAME.to_excel(tmp_path / "a.ods", index=False, engine="odf")
    document = opendocument.load(tmp_path / "a.ods")
    for row in document.getElementsByType(table.TableRow)[2:4]:
        row.setAttribute("visibility", "filter")
    document.save(tmp_path / "a.ods")
    xlsb(tmp_path / "a.xlsb", [("y", "s"), *zip(Y, S, strict=True)], hidden=(2, 3))
    path = FILES / "hidden.xls" if suffix == "xls" else tmp_path / f"a.{suffix}"

    with pytest.raises(InputError, match=r"(?s)2 of its 4 rows \(rows 3, 4\).*visible-rows.*all-"):
        read(path)
    assert read(path, assume="all-rows").models[0].score.tolist() == S
    assert read(path, assume="visible-rows").models[0].score.tolist() == [0.7, 0.25]
    with pytest.raises(InputError, match="Give only one"):
        read(path, assume=["all-rows", "visible-rows"])


def test_formulas_are_read_only_with_their_results(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["y", "s", "formula"])
        for row, (y, s) in enumerate(zip(Y, S, strict=True), 1):
            sheet.write_row(row, 0, [y, None, f"=A{row + 1}"])
            sheet.write_formula(row, 1, f"={s}", value=s)
    rows = [("y", "s", "formula"), *(((y,), (s,), (0,)) for y, s in zip(Y, S, strict=True))]
    for path in (tmp_path / "a.xlsx", xlsb(tmp_path / "a.xlsb", rows)):
        assert read(path).models[0].score.tolist() == S
    FRAME.assign(formula=["=1/2", *S[1:]]).to_excel(tmp_path / "b.xlsx", engine="openpyxl")
    openpyxl.load_workbook(tmp_path / "a.xlsx").save(tmp_path / "c.xlsx")
    for path in (*tmp_path.iterdir(), FILES / "formulas.xls"):
        with pytest.raises(InputError, match="row 2: the formula was never calculated"):
            read(path, score="formula", missing="drop")


def test_a_row_of_error_values_is_a_row_with_missing_values(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["y", *Y[:2]])
        sheet.write_column("B1", ["s", *S[:2]])
        sheet.write_formula("A4", "=NA()", value="#N/A")
        sheet.write_formula("B4", "=1/0", value="#DIV/0!")
    xlsb(tmp_path / "a.xlsb", [("y", "s"), (1, 0.7), (0, 0.4), (None, None)])
    for path in (*tmp_path.iterdir(), FILES / "formulas.xls"):
        with pytest.raises(InputError, match="missing in 1 of 3 rows"):
            read(path)
        assert read(path, missing="drop", missing_value="-9").source.rows_read == 3


def test_quotes_that_join_whole_rows(saved):
    path = saved('y,s,note\n1,0.7,"a\n0,0.4,b\n1,0.9,c"\n0,0.25,d\n')
    with pytest.raises(InputError, match="quotes join 4 lines into 2 rows"):
        read(path)
    assert read(path, assume="quotes").models[0].score.tolist() == S
    assert read(path, assume="line-breaks").models[0].score.tolist() == [0.7, 0.25]


def test_a_header_that_is_one_name_short(saved):
    assert read(saved("y\ts\n1\t1\t0.7\n2\t0\t0.4\n")).models[0].score.tolist() == [0.7, 0.4]
    path = saved("id\ty\ts\nA\t1\t0\t0.7\nB\t0\t1\t0.4\n")
    with pytest.raises(InputError, match="one name short"):
        read(path)
    assert read(path, assume="row-names").models[0].score.tolist() == [0.7, 0.4]
    assert read(path, assume="unnamed-last").models[0].score.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("text", "options", "cases"),
    [
        ("1,0\n1,1\n0,0\n0,1\n", {"truth": "1", "pred": "0", "score": None}, 3),
        ("3,3\n1,1\n1,2\n2,2\n1,3\n", {"truth": "1", "pred": "2", "score": None}, 2),
        ("yes;0.7\nno;0.4\nyes;0.9\n", {"truth": "yes", "score": "0.7"}, 2),
    ],
)
def test_a_header_that_looks_like_a_case(saved, text, options, cases):
    with pytest.raises(InputError, match=r"(?s)looks like a case.*--no-header.*--assume header"):
        read(saved(text), **options)
    assert read(saved(text), assume="header", **options).size == cases


def test_class_1_of_a_matrix_without_labels():
    counts, options = [[50, 10], [5, 35]], {"rows": "truth", "truth": None, "score": None}
    with pytest.raises(InputError, match=r"(?s)--positive 2.*--assume first-row"):
        read(counts, positive=1, **options)
    assert read(counts, positive=2, **options).counts.tolist() == [[35, 5], [10, 50]]
    assert read(counts, positive=1, assume="first-row", **options).counts.tolist() == counts


def test_numbers_as_names_raise_no_doubt_where_they_are_no_values(saved):
    assert read(saved("0,1\n1,0.7\n0,0.4\n"), truth="0", score="1").size == 2
    assert read(saved("y,2024\n1,7\n0,4\n"), score="2024").size == 2
    path = saved("y,n,week\ny,y,1\nn,n,2\n")
    assert read(path, pred="n", score=None, positive="y").size == 2


@pytest.mark.parametrize(
    "text",
    [
        "1,0.7\n0,0.4\n1,0.9\n0,0.25\n",
        "1;0,7\r\n0;0,4\r\n1;0,9\r\n0;0,25",
        "sep=:\n1:0.7\n0:0.4\n1:0.9\n0:0.25\n",
        " 1.0e+00  7e-1\n 0  0.4\n\n 1  0.9\n 0 0.25\n",
        None,
    ],
)
def test_without_a_header_the_columns_are_numbered(saved, tmp_path, text):
    path = saved(text or "")
    if text is None:
        FRAME.to_excel(path := tmp_path / "a.xlsx", header=False, index=False)
    sample = read(path, header=False, truth="1", score="2")
    assert (sample.truth.tolist(), sample.models[0].score.tolist()) == ([0, 1, 0, 1], S)


def test_a_numbered_column_that_is_not_found_names_no_header(saved):
    with pytest.raises(InputError, match="give --no-header"):
        read(saved("yes,0.7\nno,0.4\n"), truth="1", score="2")


@pytest.mark.parametrize("labels", [("cat", "dog"), ("grade 1", "grade 2"), ("New York", "a, b")])
def test_files_of_one_label_a_line(saved, labels):
    first, second = labels
    truth = saved(f"{first}\n{second}\n{second}\n{first}\n", "gold.txt")
    calls = saved(f"{first}\n{first}\n\n{second}\n", "calls.txt")
    options = {"truth": "1", "pred": "2", "score": None, "positive": first, "missing": "drop"}
    sample = read(truth, join=str(calls), by_line=True, header=False, **options)
    assert (sample.classes, sample.row_numbers.tolist()) == (labels, [1, 2, 4])
    assert sample.models[0].predicted.tolist() == [0, 0, 1]

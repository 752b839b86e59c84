"""What is particular to each kind of frame and of binary file."""

import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest

from parity.load import load
from parity.model.errors import InputError
from parity.model.settings import Settings

FILES = Path(__file__).parents[1] / "files"
Y, S = ["yes", "no", None, "no"], [0.5, None, 0.75, 0.25]


def read(data, **options):
    return load(data, Settings.from_options({"truth": "y", "score": "s", **options}))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


WITH_GAPS = {
    "lists": {"y": Y, "s": S},
    "objects": pd.DataFrame({"y": ["yes", "no", np.nan, "no"], "s": [0.5, pd.NA, 0.75, 0.25]}),
    "nullable": pd.DataFrame({"y": pd.array(Y, "string"), "s": pd.array(S, "Float64")}),
    "categorical": pd.DataFrame({"y": pd.Categorical(Y, ["unused", "yes", "no"]), "s": S}),
    "named index": pd.DataFrame({"y": Y, "s": S}).set_index("y"),
    "sparse": pd.DataFrame({"y": Y, "s": pd.arrays.SparseArray(np.array(S, float))}),
    "polars": pl.DataFrame({"y": pl.Series(Y, dtype=pl.Enum(["unused", "no", "yes"])), "s": S}),
    "lazy": pl.LazyFrame({"y": Y, "s": S}),
    "sliced arrow": pa.table({"y": ["x", *Y], "s": [9.0, *S]}).slice(1),
    "chunks": pa.table(
        {"y": pa.chunked_array([pa.array(y).dictionary_encode() for y in (Y[:1], Y[1:])]), "s": S}
    ),
    "decimals": pa.table({"y": Y, "s": [s and Decimal(s) for s in S]}),
    "masked": {"y": Y, "s": np.ma.array([0.5, 9, 0.75, 0.25], mask=[0, 1, 0, 0])},
    "structured": np.array(
        [(b"yes", 0.5), (b"no", np.nan), (b"", 0.75), (b"no", 0.25)], [("y", "S3"), ("s", ">f8")]
    ),
    "column vector": {"y": Y, "s": np.array(S, float)[:, None]},
}


@pytest.mark.parametrize("kind", WITH_GAPS)
def test_each_kind_of_frame_gives_the_same_rows_and_checksum(kind):
    sample = read(WITH_GAPS[kind], missing="drop")
    assert sample.classes == ("yes", "no")
    assert sample.truth.tolist() == [0, 1]
    assert sample.models[0].score.tolist() == [0.5, 0.25]
    assert sample.row_numbers.tolist() == [1, 4]
    assert sample.source.sha256 == read(WITH_GAPS["lists"], missing="drop").source.sha256
    assert not sample.source.from_file


def test_the_checksum_follows_the_used_values_only():
    def checksum(y, s, unused):
        return read({"y": y, "s": s, "unused": unused}).source.sha256

    assert checksum([0, 1], [1, 2], 1) == checksum([0, 1], [1, 2], 2)
    assert checksum([0, 1], [1, 2], 1) != checksum([1, 0], [1, 2], 1)
    assert checksum([0, 1], [1, 2], 1) != checksum([0, 1], [1, 3], 1)


def test_bands_and_dates_can_be_subgroups():
    frame = pd.DataFrame({"y": [0, 1, 1], "s": [1, 2, 3]})
    frame["age"] = pd.cut([5, 50, 60], [0, 18, 99])
    frame["day"] = pd.to_datetime(["2024-01-02", "2024-01-01", "2024-01-02"])
    assert [grouping.labels for grouping in read(frame, by=["age", "day"]).groupings] == [
        ("(0, 18]", "(18, 99]"),
        ("2024-01-01", "2024-01-02"),
    ]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({"y": [0, 1], "s": [1]}, "'y' has 2, 's' has 1"),
        ({"y": [0, 1], "s": np.eye(2)}, "--proba s"),
        ({"y": [0, 1], "s": [[1, 0], [0, 1]]}, "lists or records"),
        ({"y": {0, 1}, "s": [1, 2]}, "'y' is a set"),
        ({"y": [0, 1], "s": np.array([1j, 2j])}, "not a number"),
        ({"y": pd.Series([0, 1], [1, 0]), "s": pd.Series([1, 2])}, "indexes of .* differ"),
        ({"y": pd.Series([0, 1], [5, 6]), "s": pd.Series([1, 2])}, "5 against 0"),
        (pd.DataFrame([[0, 1, 2]], columns=["y", "s", "s"]), "more than one column"),
        (pa.table({"y": [0], "s": pa.array([0], pa.date32())}), "type date32"),
        (np.eye(2), "no named columns"),
        (pd.Series([1]), "no named columns"),
    ],
)
def test_frames_that_are_refused(data, reason):
    with pytest.raises(InputError, match=reason):
        read(data)


def test_text_files_and_arrays_do_not_import_pandas(tmp_path):
    (tmp_path / "a.csv").write_text("y;s\nyes;0,5\n\nno;NA\nno;0,1\n")
    script = f"""
import sys, numpy
from parity.load import load
from parity.model.settings import Settings
settings = Settings(truth="y", score=("s",), missing="drop")
load({str(tmp_path / "a.csv")!r}, settings)
load({{"y": numpy.array(["no", "yes"]), "s": [1, 2.5]}}, settings)
print("pandas" in sys.modules)
"""
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=FILES.parents[2]
    )
    assert (run.stdout, run.stderr) == ("False\n", "")


def test_the_sheet_with_the_columns_is_found_and_rows_are_numbered_as_shown(tmp_path):
    rows = [["Title"], [], [None, "Y", "S"], [None, 1, 0.5], [], [None, "0", " 0.25"]]
    sample = read(workbook(tmp_path / "a.xlsx", notes=[["Read me"]], cases=rows))
    assert sample.truth.tolist() == [0, 1]
    assert sample.models[0].score.tolist() == [0.5, 0.25]
    assert sample.row_numbers.tolist() == [4, 6]
    assert "The sheet 'cases' was read." in map(str, sample.source.steps)


def test_two_sheets_that_fit_need_a_flag(tmp_path):
    rows = [["y", "s"], [1, 2], [0, 1]]
    path = workbook(tmp_path / "a.xlsx", train=rows, test=[*rows, [0, 0]])
    with pytest.raises(InputError, match=r"'train', 'test'.*--sheet"):
        read(path)
    with pytest.raises(InputError, match="Did you mean 'test'"):
        read(path, sheet="tests")
    assert read(path, sheet="Test").size == 3


def test_a_stated_decimal_comma_leaves_number_cells_alone(tmp_path):
    path = workbook(tmp_path / "a.xlsx", cases=[["y", "s"], [1, 1.234], [0, "0,5"]])
    assert read(path, decimal="comma").models[0].score.tolist() == [1.234, 0.5]


@pytest.mark.parametrize(
    "text",
    [
        '{"y": 1, "s": 0.5}\n\n{"s": "0.25", "y": "0"}\n',
        '[{"y": 1, "s": 0.5},\n {"y": 0, "s": 0.25}]',
        '{"model": "a", "rows": [{"y": 1, "s": 0.5}, {"y": 0, "s": 0.25}]}',
        '{"y": [1, 0], "s": [0.5, 0.25]}',
        '{"y": {"7": 1, "8": 0}, "s": {"8": 0.25, "7": 0.5}}',
    ],
)
def test_layouts_of_json(tmp_path, text):
    (tmp_path / "a").write_text(text)
    sample = read(tmp_path / "a")
    assert sample.truth.tolist() == [0, 1]
    assert sample.models[0].score.tolist() == [0.5, 0.25]


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ('{"y": 0, "s": }', "not valid JSON at line 2"),
        ('{"y": 0, "s": 1, "s": 2}', "the key 's' twice"),
        ('{"y": 0}', r"'s' lacks 1 \(row 2\)"),
        ("[0, 1]", "Row 2 .* is not a JSON object"),
    ],
)
def test_broken_json_lines(tmp_path, second, reason):
    (tmp_path / "a").write_text('{"y": 1, "s": 0.5}\n' + second)
    with pytest.raises(InputError, match=reason):
        read(tmp_path / "a")


@pytest.mark.parametrize("suffix", ["rds", "RData", "sas7bdat", "xls", "xlsb"])
def test_files_that_other_programs_saved(suffix):
    options = {"truth": "truth", "positive": "Poor", "missing": "drop"}
    sample = read(FILES / f"cases.{suffix}", pred="pred", score="score", by="site", **options)
    assert sample.classes == ("Poor", "Good")
    assert sample.truth.tolist() == [0, 1, 1]
    assert sample.models[0].predicted.tolist() == [0, 0, 1]
    assert sample.models[0].score.tolist() == [0.1 + 0.2, 1 / 3, 0.05]
    assert sample.groupings[0].labels == ("Zürich", "北京")


@pytest.mark.parametrize("suffix", ["rds", "RData", "sas7bdat"])
def test_each_kind_of_missing_value_in_r_and_sas(suffix):
    options = {"truth": "pred", "positive": "Poor", "missing": "drop"}
    sample = read(FILES / f"cases.{suffix}", score=["grade", "flag"], **options)
    assert sample.row_numbers.tolist() == [1, 2, 4, 5]
    assert [sample.row_numbers[~model.present].tolist() for model in sample.models] == [[2], [5]]


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_name_classes_but_not_scores(tmp_path, write):
    frame = pd.DataFrame({"y": [1, 2], "p": [2, 2], "bare": [1, 1], "s": [5, 1]})
    frame = frame.assign(call=[1, 0], word=["no", "yes"], odd=[1, 3])
    names = {"y": {1: "yes", 2: "no"}, "p": {1: "no", 2: "yes"}, "s": {5: "certain"}}
    write(frame, tmp_path / "a", variable_value_labels=names)
    sample = read(tmp_path / "a", pred="p")
    assert sample.classes == ("yes", "no")
    assert sample.models[0].predicted.tolist() == [0, 0]
    assert sample.models[0].score.tolist() == [5, 1]
    by_code = read(tmp_path / "a", pred="bare", positive=1)
    assert by_code.classes == ("1", "2")
    assert "compared by code" in " ".join(map(str, by_code.source.steps))
    assert read(tmp_path / "a", pred="call").models[0].predicted.tolist() == [0, 1]
    assert read(tmp_path / "a", pred="word").models[0].predicted.tolist() == [1, 0]
    with pytest.raises(InputError, match="'odd' has none, and holds '3' too"):
        read(tmp_path / "a", pred="odd")


def test_an_absent_extra_names_its_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(InputError, match=r'pip install "\.\[stats-files\]"'):
        read(FILES / "cases.rds")

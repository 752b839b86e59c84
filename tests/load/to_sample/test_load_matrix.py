"""Confusion matrices, from files and from Python."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from parity.load import load
from parity.model.errors import InputError
from parity.model.settings import Settings

FILES = Path(__file__).parents[1] / "files"
CLEAN = ",no,yes\nno,5,1\nyes,2,7\n"
FRAME = pd.DataFrame([[5, 1], [2, 7]], ["no", "yes"], ["no", "yes"])
POSITIVE_FIRST = [[7, 2], [1, 5]]


@pytest.fixture
def read(tmp_path):
    def read(matrix, /, **options):
        if isinstance(matrix, str):
            (tmp_path / "matrix.csv").write_text(matrix)
            matrix = tmp_path / "matrix.csv"
        if isinstance(matrix, Path):
            matrix, options = None, {"matrix": matrix, **options}
        return load(matrix, Settings.from_options({"rows": "truth", **options}))

    return read


SAME_COUNTS = {
    "clean": CLEAN,
    "columns in another order": "truth;YES;NO\nno;1;5\nyes;7;2\n",
    "spaces after commas": CLEAN.replace(",", ", "),
    "floats": ",0.0,1.0\n0,5.000,1.000\n1,2.000,7.000\n",
    "write.table": '"0" "1"\n"0" 5 1\n"1" 2 7\n',
    "printed by R": "       Prediction\nReference no yes\n      no   5   1\n      yes  2   7\n",
    "totals": ",no,yes,Total\nno,5,1,6\nyes,2,7,9\nTotal,7,8,15\n",
    "one margin": ",no,yes\nno,5,1\nyes,2,7\nSum,7,8\n",
    "titles and axes": "Table 2,,,\n,,Predicted,\n,,no,yes\nActual,no,5,1\n,yes,2,7\n\n",
    "header only": "no,yes\n5,1\n2,7\n",
    "row labels only": "no,5,1\nyes,2,7\n",
    "frame": FRAME,
    "frame numbered 0 and 1": pd.DataFrame(FRAME.to_numpy()),
    "frame with a label column": FRAME.reset_index(),
    "polars": pl.DataFrame({"truth": ["no", "yes"], "no": [5, 2], "yes": [1, 7]}),
    "crosstab": pd.crosstab(
        np.repeat([0, 0, 1, 1], [5, 1, 2, 7]), np.repeat([0, 1, 0, 1], [5, 1, 2, 7]), margins=True
    ),
}


@pytest.mark.parametrize("form", SAME_COUNTS)
def test_each_form_gives_the_same_counts(read, form):
    sample = read(SAME_COUNTS[form])
    assert sample.counts.tolist() == POSITIVE_FIRST
    assert sample.classes in (("yes", "no"), ("1", "0"))
    assert ([model.name for model in sample.models], sample.size) == (["matrix"], 15)
    assert sample.source.warnings == ()


@pytest.mark.parametrize("write", ["to_excel", "to_parquet"])
def test_a_matrix_in_a_binary_file(read, tmp_path, write):
    getattr(FRAME, write)(tmp_path / "matrix.xlsx")
    assert read(tmp_path / "matrix.xlsx").counts.tolist() == POSITIVE_FIRST


@pytest.mark.parametrize("name", ["table.rds", "caret.rds"])
def test_rows_of_predictions_are_turned(read, name):
    sample = read(FILES / name, rows="prediction")
    assert sample.counts.tolist() == [[7, 1], [2, 5]]
    assert sample.source.warnings == ()


@pytest.mark.parametrize("bare", ["5 1\n2 7\n", [[5, 1], [2, 7]], np.array([[5.0, 1], [2, 7]])])
def test_a_bare_grid_is_numbered_from_one(read, bare):
    with pytest.raises(InputError, match="--positive 1 or --positive 2"):
        read(bare)
    sample = read(bare, positive=2)
    assert (sample.classes, sample.counts.tolist()) == (("2", "1"), POSITIVE_FIRST)


def test_many_classes_keep_their_order_and_all_can_be_one(read):
    sample = read(",CML,ALL,AML\nCML,5,1,0\nALL,2,7,1\nAML,0,0,3\n")
    assert sample.classes == ("CML", "ALL", "AML")
    assert sample.counts.tolist() == [[5, 1, 0], [2, 7, 1], [0, 0, 3]]


def test_totals_are_known_by_their_sums_and_an_empty_class_is_told(read):
    for text in (",no,yes,Σ\nno,5,1,6\nyes,2,7,9\nΣ,7,8,15\n", ",no,yes,n\nno,5,1,6\nyes,2,7,9\n"):
        assert read(text).counts.tolist() == POSITIVE_FIRST
    assert "no true case of 'no'" in str(read(",no,yes\nno,0,0\nyes,2,7\n").source.warnings[0])


def test_grouped_thousands_need_the_decimal_mark(read):
    text = ";no;yes\nno;5.000;1\nyes;2;7\n"
    with pytest.raises(InputError, match="--decimal"):
        read(text)
    assert read(text, decimal="comma").size == 5010


@pytest.mark.parametrize(
    ("matrix", "options", "reason"),
    [
        (CLEAN.replace("5", "2.5"), {}, "row 'no', column 'no': '2.5' is not a whole number"),
        (CLEAN.replace("1", "-1"), {}, "row 'no', column 'yes': '-1' is negative"),
        (CLEAN.replace("2", ""), {}, "row 'yes', column 'no': '' is empty"),
        (CLEAN.replace("7", "many"), {}, "'many' is not a count"),
        (CLEAN.replace("7", "Inf"), {}, "'Inf' is not a count"),
        (",no,yes\nno,100%,0%\nyes,0%,100%\n", {}, "not a whole number"),
        (CLEAN + "maybe,1,1\n", {}, "not square"),
        (CLEAN + "Total,7,9\n", {}, "'Total' is not the sum"),
        (",no,si\nno,5,1\nyes,2,7\n", {}, "only the rows have 'yes', and only the columns 'si'"),
        (",a,a\na,5,1\na,2,7\n", {}, "the class 'a' twice"),
        ([[1, 2], [3, 4], [5, 6]], {}, "not square"),
        ([[1, 2], [3]], {}, "is empty"),
        ([[0, 0], [0, 0]], {}, "Every count in the matrix is 0"),
        ([[5]], {}, "at least two classes"),
        ([1, 2, 3, 4], {}, "must be a confusion matrix"),
        (CLEAN, {"rows": None}, "--rows truth or --rows prediction"),
        (CLEAN, {"by": "site"}, "--by needs a row for each case"),
        (CLEAN, {"bootstrap": 10}, "--bootstrap needs a row for each case"),
        (FRAME, {"matrix": "other.csv"}, "not both"),
    ],
)
def test_refusals(read, matrix, options, reason):
    with pytest.raises(InputError, match=reason):
        read(matrix, **options)

"""Text files as Excel, R, pandas and NumPy save them."""

import bz2
import gzip
import hashlib
import io
import lzma
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pytest

from parity.load import load
from parity.model.errors import InputError
from parity.model.settings import Settings

CLEAN = "truth,score\nyes,0.9\nno,0.25\nyes,0.5\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "cases.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, Settings.from_options({"truth": "truth", "score": "score", **options}))

    return read


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, CLEAN)
    return buffer.getvalue()


def said(messages):
    return " ".join(map(str, messages))


SAME_CONTENT = {
    "clean": CLEAN,
    "semicolons and decimal commas": "truth;score\nyes;0,9\nno;0,25\nyes;0,5\n",
    "quoted decimal commas": 'truth,score\nyes,"0,9"\nno,"0,25"\nyes,"0,5"\n',
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", " | "),
    "aligned with spaces": "truth  score\n  yes   0.9 \n   no  0.25\n  yes   0.5\n",
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "percent": "truth,score\nyes,90%\nno,25 %\nyes,50.0%\n",
    "exponents": "truth,score\nyes,9E-01\nno,.25\nyes,+5e-1\n",
    "windows line ends": CLEAN.replace("\n", "\r\n") + "\x1a",
    "mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "titles": 'Study of truth and score\n"Run 2,\nMay"\n\n' + CLEAN,
    "padded titles": "Results,\n,\n" + CLEAN,
    "empty rows and columns": ",truth,,score\n,yes,,0.9\n,,,\n\n,no,,0.25\n  \n,yes,,0.5\n,,,\n",
    "pandas index": ",truth,score\n0,yes,0.9\n1,no,0.25\n2,yes,0.5\n",
    "R row names": '"truth" "score"\n"1" "yes" 0.9\n"2" "no" 0.25\n"3" "yes" 0.5\n',
    "NumPy header": "# " + CLEAN.replace(",", " "),
    "NumPy header with commas": "# " + CLEAN,
    "separator after each row": "truth,score\nyes,0.9,\nno,0.25,\nyes,0.5,\n",
    "separator after the header": CLEAN.replace("score", "score,"),
    "header case and spaces": CLEAN.replace("truth,score", " Truth , SCORE"),
    "space before quotes": 'n, "truth", "score"\n"a, b", "yes", 0.9\nc, "no", .25\nd, "yes", .5\n',
    "line break in a cell": 'truth,note,score\nyes,"a\nb",0.9\nno,5" x,0.25\nyes,,0.5\n',
    "a quote left open": 'truth,score,note\nyes,0.9,"a, b"\nno,0.25,"open\nyes,0.5,ok\n',
    "a quote at the start": 'truth,note,score\nyes,"Good" film,0.9\nno,,0.25\nyes,"x",0.5\n',
    "two stray quotes": 'note\ttruth\tscore\n"great\tyes\t0.9\n15"\tno\t0.25\nx\tyes\t0.5\n',
    "unused repeated name": "x,x,truth,score\n1,1,yes,0.9\n1,1,no,0.25\n1,1,yes,0.5\n",
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")},
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "zip": zipped("data/cases.csv", "__MACOSX/._cases.csv"),
}


@pytest.mark.parametrize("form", SAME_CONTENT)
def test_an_ordinary_file_reads_as_the_clean_one(read, form):
    sample = read(SAME_CONTENT[form])
    assert sample.classes == ("yes", "no")
    assert sample.truth.tolist() == [0, 1, 0]
    assert sample.models[0].score.tolist() == [0.9, 0.25, 0.5]
    assert sample.source.warnings == ()


REFUSED = {
    "": "is empty",
    "\n \n": "is empty",
    "truth,score\n": "no rows",
    "truth,scores\nyes,1\n": "no column 'score'. Did you mean 'scores'",
    "truth,score,score\nyes,1,2\n": r"more than one column.*columns 2, 3",
    CLEAN + "no,0.1,7\n": "Row 5 has 3 cells where 2",
    CLEAN + "\nno\n": "Row 6 has 1 cells where 2",
    CLEAN + CLEAN: "Row 5 repeats the header",
    "id,truth,score\n1,1,0,9\n2,0,0,25\n": "Row 2 has 4 cells where 3",
    'truth,score,note\nyes,1,ok\nno,0,"open, and\nyes,1,ok\n': "Row 3 has a quote",
    'truth,score,note\nyes,1,"a\nb\nno,0,"b"\nno,1,ok\n': "Row 2 has a quote",
    "truth,score\n" + "yes,1,\n" * 200 + "no,0,7\n": "Row 202 has 3 cells",
    CLEAN + "no,high\n": "'score', row 5: 'high' is not a number",
    CLEAN + "no,-Inf\n": "'score', row 5: the value is infinite",
    CLEAN + "no,1e999\n": "row 5: the value is infinite",
    CLEAN + 'no,"0,5"\n': "row 5: '0,5' is not written with the decimal point",
    "truth,score\nyes,50%\nno,20\n": "row 3: '20' has no percent sign",
    'truth,score\nyes,"1,234"\nno,987\n': "row 2.*--decimal point or --decimal comma",
    "truth;score\nyes;1.234\nno;987\n": "row 2.*--decimal point or --decimal comma",
    "truth,score\nyes,9007199254740993\nno,9007199254740992\n": r"beyond 2\^53",
    CLEAN + "n\0o,0.1\n": "row 5.*NUL",
    bytes(range(256)): "neither text nor",
    gzip.compress(CLEAN.encode())[:-9]: "cannot be unpacked",
    zipped("a.csv", "b.csv"): "archive of 2 files",
}


@pytest.mark.parametrize(("content", "reason"), REFUSED.items(), ids=list(REFUSED.values()))
def test_a_doubtful_file_is_refused_with_its_cause(read, content, reason):
    with pytest.raises(InputError, match=reason):
        read(content)


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (("1,234", "987"), "point", [1234, 987]),
        (("1,234", "987"), "comma", [1.234, 987]),
        (("1.234", "987"), "comma", [1234, 987]),
        (("1.234,5", "−2"), None, [1234.5, -2]),
        (("1,234.5", "1 000"), None, [1234.5, 1000]),
        (("TRUE", "false"), None, [1, 0]),
        (("0.07%", "57,000%"), None, [0.0007, 570]),
    ],
)
def test_written_numbers(read, cells, decimal, expected):
    sample = read(
        "truth\tscore\nyes\t{}\nno\t{}\n".format(*cells), decimal=decimal, encoding="utf-8"
    )
    assert sample.models[0].score.tolist() == expected


def test_decimal_commas_in_one_column_make_a_point_in_another_doubtful(read):
    with pytest.raises(InputError, match=r"'marker', row 2.*--decimal"):
        read("truth\tscore\tmarker\nyes\t0,5\t1.234\nno\t0,2\t9\n", score=["score", "marker"])


@pytest.mark.parametrize("mark", [".", ","])
def test_scores_are_read_to_the_last_bit(read, mark):
    scores = [*np.random.default_rng(1).random(20_000).tolist(), 5e-324, 1.7976931348623157e308]
    rows = (f"{at % 2};{score!r}".replace(".", mark) for at, score in enumerate(scores))
    assert read("truth;score\n" + "\n".join(rows)).models[0].score.tolist() == scores


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        *(("utf-8", (label, "no")) for label in ("é", "α", "≥5", "да", "阳性", "😀")),
        *(("cp1252", (label, "no")) for label in ("é", "bénin", "Größe", "não", "€")),
        ("cp932", ("検査の結果は陽性です", "検査の結果は陰性です")),
        ("cp1251", ("болен", "здоров")),
        ("gbk", ("检查结果为阳性", "检查结果为阴性")),
        ("utf-16-le", ("阳性", "阴性")),
    ],
)
def test_encodings_are_recognised(read, encoding, labels):
    content = ("truth,score\n" + "{},1\n{},0\n".format(*labels) * 5).encode(encoding)
    sample = read(content, positive=labels[0])
    assert sample.classes == labels
    assert ("The text was read as" in said(sample.source.steps)) == (encoding != "utf-8")


@pytest.mark.parametrize("asked", [{"positive": "příznak"}, {"truth": "skutečnost"}], ids=str)
def test_a_name_that_a_wrong_guess_garbled_is_told_its_mend(read, asked):
    options = {"positive": "příznak"} | asked
    content = f"{options.get('truth', 'truth')},score\npříznak,1\nnic,0\n".encode("cp1250")
    with pytest.raises(InputError, match="give --encoding"):
        read(content, **options)
    assert read(content, encoding="cp1250", **options).classes == ("příznak", "nic")


def test_a_late_accent_settles_the_encoding(read):
    content = "truth,score\n" + "a,1\n" * 60_000 + "é,0\n" + "a,1\n" * 60_000
    assert read(content.encode("cp1252"), positive="a").classes == ("a", "é")


def test_flags_override_each_guess(read):
    content = "truth~score\nold~0\ntruth~score\nда~1,500\nнет~2\n".encode("koi8-r")
    flags = {"encoding": "koi8-r", "delimiter": "~", "header_row": 3, "decimal": "comma"}
    sample = read(content, positive="да", format="csv", **flags)
    assert sample.classes == ("да", "нет")
    assert sample.models[0].score.tolist() == [1.5, 2]
    assert sample.row_numbers.tolist() == [4, 5]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"encoding": "klingon"}, "no text encoding 'klingon'"),
        ({"delimiter": ";;"}, "--delimiter takes one"),
        ({"header_row": 9}, "--header-row 9 is past the end"),
        ({"sheet": "a"}, "--sheet has no effect"),
        ({"format": "doc"}, "--format takes one of"),
        ({"format": "parquet"}, "cannot be read as parquet"),
    ],
)
def test_flags_that_do_not_fit_the_file(read, options, reason):
    with pytest.raises(InputError, match=reason):
        read(CLEAN, **options)


def test_every_row_and_guess_is_accounted_for(read, tmp_path):
    content = "Title\nid;truth;score\n1;yes;0,9\n\n2;;\n3;NA;0,1\n4;no;#N/A\n5;no;0,2\n"
    sample = read(content, missing="drop")
    assert sample.row_numbers.tolist() == [3, 8]
    assert {name: rows.tolist() for name, rows in sample.excluded.items()} == {
        "truth": [5, 6],
        "score": [5, 7],
    }
    source = sample.source
    assert (source.name, source.rows_read, source.rows_excluded) == ("cases.csv", 5, 3)
    assert source.sha256 == hashlib.sha256(content.encode()).hexdigest()
    assert said(source.warnings) == "Rows with a missing value were left out: 3 of 5."
    for step in ("by ';'", "from row 2", "Empty rows were skipped: 1", "decimal comma", "'NA'"):
        assert step in said(source.steps)
    assert str(tmp_path) not in repr(source)


def test_single_spaces_keep_an_empty_cell_in_its_place(read):
    sample = read("truth note score\nyes  0.9\nno x 0.2\n")
    assert sample.models[0].score.tolist() == [0.9, 0.2]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    sample = load("-", Settings(truth="truth", score=("score",)))
    assert (sample.source.name, sample.size) == ("standard input", 3)


def test_paths_that_hold_no_file(tmp_path):
    (tmp_path / "cases.csv").write_text(CLEAN)
    settings = Settings(truth="truth", score=("score",))
    with pytest.raises(InputError, match=r"There is no file.*Did you mean 'cases\.csv'"):
        load(tmp_path / "case.csv", settings)
    with pytest.raises(InputError, match="is a folder"):
        load(tmp_path, settings)

"""A frame written in any accepted form reads back the same, and no bytes give a traceback."""

import csv
import json

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.load import load
from parity.model.errors import InputError
from parity.model.settings import Settings

LABELS = ["None", "01", "1", "null", "a b", "x,y", "x;y", 'say "hi"', "it's", "é", "阳性", "a|b"]
OPTIONS = Settings(truth="truth", pred=("pred",), by=("site",))
SCORED = Settings(truth="sick", score=("score",))


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def frames(scores):
    label = st.sampled_from(LABELS)
    row = st.tuples(label, label, st.sampled_from(LABELS[-3:]), st.integers(0, 1), scores)
    # These give each frame three classes, and both values of `sick`.
    fixed = [("a", "a", "é", 0, 0.5), ("b", "b", "é", 1, 0.5), ("c", "c", "é", 1, 0.5)]
    return st.lists(row, max_size=8).map(
        lambda rows: pd.DataFrame(rows + fixed, columns=["truth", "pred", "site", "sick", "score"])
    )


def assert_reads_back(path, frame):
    sample = load(path, OPTIONS)
    (grouping,) = sample.groupings
    assert [sample.classes[code] for code in sample.truth] == list(frame.truth)
    assert [sample.classes[code] for code in sample.models[0].predicted] == list(frame.pred)
    assert [grouping.labels[code] for code in grouping.codes] == list(frame.site)
    sample = load(path, SCORED)
    assert (1 - sample.truth).tolist() == list(frame.sick)
    assert sample.models[0].score.tolist() == list(frame.score)


ANY_DOUBLE = st.floats(allow_nan=False, allow_infinity=False)
# The writers of workbooks and SAS transport files keep fewer digits than a double has.
SHORT_DOUBLE = st.integers(-(2**20), 2**20).map(lambda whole: whole / 64)


@seeded(150)
@given(
    frame=frames(ANY_DOUBLE),
    form=st.fixed_dictionaries(
        {
            "sep": st.sampled_from(",;\t| "),
            "decimal": st.sampled_from(".,"),
            "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
            "lineterminator": st.sampled_from(["\n", "\r\n", "\r"]),
            "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            "index": st.booleans(),
            "compression": st.sampled_from([None, "gzip"]),
        }
    ),
)
def test_any_text_form_reads_back(folder, frame, form):
    frame.to_csv(folder / "text", **form)
    assert_reads_back(folder / "text", frame)


def write_stream(frame, path):
    table = pa.Table.from_pandas(frame)
    with pa.ipc.new_stream(str(path), table.schema) as stream:
        stream.write(table)


def write_json_lines(frame, path):
    path.write_text("".join(json.dumps(row) + "\n" for row in frame.to_dict("records")))


WRITERS = {
    "parquet": (pd.DataFrame.to_parquet, ANY_DOUBLE),
    "feather": (pd.DataFrame.to_feather, ANY_DOUBLE),
    "arrows": (write_stream, ANY_DOUBLE),
    "jsonl": (write_json_lines, ANY_DOUBLE),
    "xlsx": (pd.DataFrame.to_excel, SHORT_DOUBLE),
    "ods": (pd.DataFrame.to_excel, SHORT_DOUBLE),
    "sav": (pyreadstat.write_sav, SHORT_DOUBLE),
    "dta": (pyreadstat.write_dta, SHORT_DOUBLE),
    "xpt": (pyreadstat.write_xport, SHORT_DOUBLE),
}


@pytest.mark.parametrize("format", WRITERS)
@seeded(12)
@given(data=st.data())
def test_any_other_format_reads_back(folder, format, data):
    write, scores = WRITERS[format]
    frame = data.draw(frames(scores))
    write(frame, folder / f"cases.{format}")
    assert_reads_back(folder / f"cases.{format}", frame)


def assert_read_or_refused(path, content):
    path.write_bytes(content)
    attempts = [(path, OPTIONS), (path, SCORED), (None, Settings(matrix=str(path), rows="truth"))]
    for data, options in attempts:
        try:
            outcome = load(data, options).size
        except InputError as refusal:
            outcome = len(str(refusal).split()) > 3
        assert outcome


PIECES = [
    *(bytes([byte]) for byte in b',;\t| "\n\r01.-%e#\0\xff\xe9{}[]:'),
    *b"sick score truth pred site NA yes no Total 0.5 1e999 sep= \xef\xbb\xbf".split(),
]


@seeded(400)
@given(
    start=st.sampled_from([b"", b"sick,score\n", b"sick score\n1 1\n", b",0,1\n0,", b'{"sick":']),
    rest=st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join),
)
def test_arbitrary_bytes_are_read_or_refused(folder, start, rest):
    assert_read_or_refused(folder / "bytes", start + rest)


@pytest.mark.parametrize("format", WRITERS)
@seeded(12)
@given(frame=frames(SHORT_DOUBLE), place=st.floats(0, 1), patch=st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(folder, format, frame, place, patch):
    path = folder / f"damaged.{format}"
    WRITERS[format][0](frame, path)
    whole = path.read_bytes()
    cut = int(place * len(whole))
    assert_read_or_refused(path, whole[:cut] + (patch and patch + whole[cut + len(patch) :]))

"""Files whose values are not what their bytes first suggest, or not in a column each."""

import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xarray

from parity.load import load
from parity.load.arrays import gather
from parity.model.errors import InputError
from parity.model.settings import Settings

Y, S = [1, 0, 1, 0], [0.7, 0.4, 0.9, 0.25]
PAIRS = [[0.3, 0.7], [0.6, 0.4], [0.1, 0.9], [0.75, 0.25]]
FRAME = pd.DataFrame({"y": Y, "s": S})
LISTS = {"score": None, "proba": "s"}


def read(data, **options):
    return load(data, Settings.from_options({"truth": "y", "score": "s", **options}))


def assert_clean(sample):
    assert (sample.classes, sample.truth.tolist()) == (("1", "0"), [0, 1, 0, 1])
    assert sample.models[0].score.tolist() == S
    assert sample.source.warnings == ()


@pytest.fixture(scope="module")
def r_file(rscript, tmp_path_factory):
    path = tmp_path_factory.mktemp("r") / "odd.rds"
    rscript(f"""
      bits <- function(low, high) structure(class = "integer64", readBin(
        writeBin(as.vector(rbind(low, high)), raw(), endian = "little"), "double", 4,
        endian = "little"))
      d <- data.frame(y = c(1, 0, 1, 0), s = c(0.7, 0.4, 0.9, 0.25))
      d$big <- bits(c(5L, -2L, 0L, 0L), c(0L, -1L, 1L, NA))
      d$day <- as.Date(c("2024-01-02", "2024-01-01", NA, "2024-01-01"))
      d$time <- as.POSIXct("2024-01-01 23:30:00", tz = "Asia/Tokyo") + c(0, 0, 1800, 1800)
      d$level <- addNA(factor(c("b", NA, "a", "b")))
      d$grade <- factor(c("low", "high", "mid", "low"), c("low", "mid", "high"), ordered = TRUE)
      d$same <- d$grade
      d$m <- cbind("0" = 1 - d$s, "1" = d$s)
      d$bare <- unname(d$m)
      d$turned <- factor(d$y, c(1, 0))
      d$one <- cbind(value = d$s)
      d$nested <- data.frame(s = d$s)
      d$lists <- lapply(d$s, function(p) c(1 - p, p))
      d$named <- lapply(d$s, function(p) c("1" = p, "0" = 1 - p))
      d$named[[2]] <- rev(d$named[[2]])
      d$records <- lapply(d$named, as.list)
      d$odd <- list(sum, quote(a + b), globalenv(), 1i)
      d$spss <- structure(c(0.7, 98, -3, 0.25), na_values = 98, na_range = c(-9, -1),
        labels = c(refused = 98), class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr"))
      d$coded <- structure(c(1, 2, 1, 2), labels = c(yes = 1, no = 2), class = "haven_labelled")
      d$deferred <- as.character(c(1L, NA, 1L, 0L))
      d$deferred_double <- as.character(c(1, NA, 1, 0))
      d <- cbind(d, twice = 1:4, twice = 4:1)
      saveRDS(d, {json.dumps(str(path))})
      d <- d[c("y", "s")]
      m <- suppressWarnings(glm(y ~ s, binomial, d))
      save(d, m, file = {json.dumps(str(path.with_suffix(".RData")))})
    """)
    return path


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"score": "m.1"},
        {"score": "one"},
        {"score": "nested.s"},
        *(
            {"score": None, "proba": prefix}
            for prefix in ("m.", "m", "bare", "lists", "named", "records")
        ),
    ],
    ids=str,
)
def test_columns_of_r_that_are_no_plain_vectors(r_file, options):
    assert_clean(read(r_file, **options))


def test_values_of_r_that_have_a_class(r_file):
    big = read(r_file, score="big", missing="drop")
    assert (big.models[0].score.tolist(), big.excluded["big"].tolist()) == ([5, -2, 2**32], [4])
    grouped = read(r_file, by=["day", "time", "level"], missing_group="none")
    assert [(g.labels, g.codes.tolist()) for g in grouped.groupings] == [
        (("2024-01-01", "2024-01-02", "none"), [1, 0, 2, 0]),
        (("2024-01-01 23:30:00", "2024-01-02"), [0, 0, 1, 1]),
        (("a", "b", "none"), [1, 2, 0, 1]),
    ]
    graded = read(r_file, truth="grade", pred="same", score=None)
    assert (graded.classes, graded.ordered) == (("low", "mid", "high"), True)
    with pytest.raises(InputError, match="more than one column"):
        read(r_file, score="twice")


def test_what_haven_declares_missing_and_names(r_file):
    sample = read(r_file, truth="coded", score="spss", pred="y", missing="drop")
    assert (sample.classes, sample.row_numbers.tolist()) == (("yes", "no"), [1, 4])
    assert sample.models[0].predicted.tolist() == [0, 1]


@pytest.mark.parametrize("column", ["deferred", "deferred_double"])
def test_na_in_text_that_r_made_from_numbers(r_file, column):
    sample = read(r_file, truth=column, missing="drop", missing_value="-999")
    assert (sample.classes, sample.row_numbers.tolist()) == (("1", "0"), [1, 3, 4])


@pytest.mark.parametrize("version", [5, 8])
def test_a_transport_file_of_two_data_sets(tmp_path, version):
    parts = []
    for name, frame in (("ONE", FRAME[:2]), ("TWO", FRAME)):
        path = tmp_path / "a.xpt"
        pyreadstat.write_xport(frame, path, table_name=name, file_format_version=version)
        parts.append(path.read_bytes())
    path.write_bytes(parts[0] + parts[1][240:])
    with pytest.raises(InputError, match=r"data sets: 'ONE', 'TWO'.*--sheet"):
        read(path)
    assert read(path, sheet="one").size == 2
    assert_clean(read(path, sheet="TWO"))


@pytest.mark.parametrize("write", ["to_parquet", "to_feather"])
def test_what_pandas_keeps_in_the_metadata(tmp_path, write):
    months = pd.PeriodIndex(["2024-01", "2024-02"] * 2, freq="M")
    frame = FRAME.assign(month=months, age=pd.IntervalIndex.from_tuples([(0, 18), (18, 99)] * 2))
    getattr(frame.set_index(pd.RangeIndex(7, 15, 2, name="id")), write)(tmp_path / "a")
    sample = read(tmp_path / "a", by=["month", "age"], carry="id")
    assert [each.labels for each in sample.groupings] == [
        ("2024-01", "2024-02"),
        ("(0, 18]", "(18, 99]"),
    ]
    assert sample.carried["id"].tolist() == ["7", "9", "11", "13"]


def test_the_class_coordinate_of_an_xarray():
    array = xarray.DataArray(BACKWARDS, dims=("row", "class"), coords={"class": [1, 0]})
    assert_clean(read({"y": Y, "s": array}, **LISTS))
    data, options = gather(None, {"truth": Y, "proba": array}, None)
    assert_clean(load(data, Settings.from_options(options)))


def test_the_records_of_scikit_survival():
    truth = np.array(list(zip(Y, [1, 6, 2, 8], strict=True)), [("event", bool), ("years", float)])
    data, options = gather(None, {"truth": truth, "score": S, "horizon": 5}, None)
    target = load(data, Settings.from_options(options)).target
    assert (target.truth.tolist(), target.times.tolist()) == ([0, 1, 0, 1], [1, 6, 2, 8])


def test_a_workspace_with_a_fitted_model_is_told_its_mend(r_file):
    with pytest.raises(InputError, match=r"fitted model.*data frame alone with saveRDS"):
        read(r_file.with_suffix(".RData"))


def test_statas_floats_and_dates(tmp_path):
    days = pd.to_datetime(["2024-01-01", "2024-01-02"] * 2)
    frame = FRAME.assign(s=np.float32(S), day=days)
    frame.to_stata(tmp_path / "a.dta", write_index=False, convert_dates={"day": "td"})
    sample = read(tmp_path / "a.dta", threshold=0.7, by="day")
    assert (sample.models[0].score >= sample.models[0].threshold).tolist() == list(map(bool, Y))
    assert sample.groupings[0].labels == ("2024-01-01", "2024-01-02")
    pyreadstat.write_sav(FRAME.assign(day=datetime.date(2024, 1, 1)), tmp_path / "a.sav")
    assert read(tmp_path / "a.sav", by="day").groupings[0].labels == ("2024-01-01",)


def test_numpys_files(tmp_path):
    np.save(tmp_path / "a.npy", np.column_stack([Y, S]))
    assert_clean(read(tmp_path / "a.npy", truth="0", score="1"))
    np.save(tmp_path / "a.npy", FRAME.to_records())
    assert_clean(read(tmp_path / "a.npy"))
    np.savez_compressed(tmp_path / "a.npz", y=Y, s=PAIRS, other=[None], size=4)
    assert_clean(read(tmp_path / "a.npz", **LISTS))
    with pytest.raises(InputError, match="holds Python objects"):
        read(tmp_path / "a.npz", score="other")
    np.save(tmp_path / "a.npy", [[5, 1], [2, 7]])
    settings = Settings(matrix=str(tmp_path / "a.npy"), rows="truth", positive="1")
    assert load(None, settings).counts.tolist() == [[5, 1], [2, 7]]


@pytest.mark.parametrize(
    "form",
    [
        "[{},{}]",
        "[{} {} ]",
        "[[{}, {}]]",
        "({}, {})",
        "c({}, {})",
        "{{{},{}}}",
        "array([{}, {}], dtype=float32)",
        "tensor([{}, {}], device='cuda:0')",
        "[np.float64({}), np.float64({})]",
        '{{"1": {1}, "0": {0}}}',
        "{{0: {}, 1: {}}}",
    ],
)
def test_a_printed_list_of_probabilities_in_each_cell(tmp_path, form):
    FRAME.assign(s=[form.format(*pair) for pair in PAIRS], site="A").to_csv(tmp_path / "a.csv")
    assert_clean(read(tmp_path / "a.csv", **LISTS))
    with pytest.raises(InputError, match="--proba s"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize("form", ["[{}]", "tensor({})", "tensor([{}], grad_fn=<Sigmoid>)", None])
def test_a_score_in_a_list_of_one(form):
    assert_clean(read({"y": Y, "s": [form.format(s) if form else [s] for s in S]}))


def test_real_lists_of_probabilities(tmp_path):
    frame = FRAME.assign(s=PAIRS)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    in_memory = frame, pl.DataFrame({"y": Y, "s": PAIRS}), {"y": Y, "s": np.array(PAIRS)}
    for data in (*in_memory, *tmp_path.iterdir()):
        assert_clean(read(data, **LISTS))


@pytest.mark.parametrize("gap", [None, "NA"])
def test_a_missing_list_is_a_missing_row(gap):
    cells = [gap, *(PAIRS if gap is None else map(str, PAIRS))]
    sample = read({"y": [1, *Y], "s": cells}, missing="drop", **LISTS)
    assert (sample.row_numbers.tolist(), sample.models[0].score.tolist()) == ([2, 3, 4, 5], S)


@pytest.mark.parametrize(
    ("truth", "lists", "reason"),
    [
        (Y, [*PAIRS[:3], [1.0]], "row 4: the list has 1 values"),
        (list("abca"), PAIRS, "have 2 values, but there are 3 classes"),
        (["g2", "g10"] * 2, PAIRS, "may be in the order"),
    ],
)
def test_lists_whose_classes_are_unsure(truth, lists, reason):
    with pytest.raises(InputError, match=reason):
        read({"y": truth, "s": lists}, **LISTS)


BACKWARDS = [pair[::-1] for pair in PAIRS]


def test_lists_follow_the_classes_that_are_saved_beside_them(tmp_path):
    np.savez(tmp_path / "a.npz", y=Y, s=BACKWARDS, classes=[1, 0])
    FRAME.assign(s=BACKWARDS, class_names=[["1", "0"]] * 4).to_csv(tmp_path / "a.csv")
    for data in (*tmp_path.iterdir(), {"y": Y, "s": BACKWARDS, "classes_": [[1, 0]] * 4}):
        assert_clean(read(data, **LISTS))
    others = {"classes": ["no", "yes"], "labels": Y, "row_order": [3, 1, 0, 2]}
    assert_clean(read({"y": Y, "s": PAIRS} | others, **LISTS))
    np.savez(tmp_path / "a.npz", y=Y, s=PAIRS, classes=np.array([1, 0], object))
    with pytest.raises(InputError, match="'classes' may give the order"):
        read(tmp_path / "a.npz", **LISTS)


@pytest.mark.parametrize(
    "beside",
    [
        {"y": pd.Categorical(Y, [1, 0])},
        {"y": pa.array(Y).dictionary_encode()},
        {"y": pl.Series(map(str, Y), dtype=pl.Enum(["1", "0"]))},
        {"labels": [1, 0]},
        {"classes": [[0, 1], [1, 0]] * 2},
    ],
)
def test_lists_beside_another_order_are_refused(beside):
    with pytest.raises(InputError, match=r"order '0', '1' or '1', '0' \(as in"):
        read({"y": Y, "s": PAIRS} | beside, **LISTS)


def test_levels_that_are_sorted_or_chance_raise_no_doubt(tmp_path):
    frame = pl.DataFrame({"y": pl.Series(map(str, Y), dtype=pl.Categorical), "s": PAIRS})
    frame.write_parquet(tmp_path / "a.parquet")
    for data in (frame, tmp_path / "a.parquet", {"y": pd.Categorical(Y), "s": PAIRS}):
        assert_clean(read(data, **LISTS))


def test_an_unnamed_matrix_beside_a_factor_in_another_order(r_file):
    with pytest.raises(InputError, match=r"as in 'turned'.*colnames"):
        read(r_file, truth="turned", score=None, proba="bare")


def test_columns_named_by_the_classes_alone():
    data = {"id": list("abcd"), "y": Y, "0": [pair[0] for pair in PAIRS], "1": S}
    assert_clean(read(data, score=None, proba=""))


def test_identical_twins_are_one_column(tmp_path):
    twins = pd.concat([FRAME, FRAME], axis=1)
    twins.to_csv(tmp_path / "a.csv", index=False)
    twins.to_excel(tmp_path / "a.xlsx", index=False)
    pq.write_table(pa.table([Y, S, Y, S], names=list("ysys")), tmp_path / "a.parquet")
    for data in (twins, *tmp_path.iterdir()):
        assert_clean(read(data))


def test_an_unused_column_never_stops_the_data(tmp_path):
    odd = {
        "id": [b"\xff", b"\xfe"] * 2,
        "patient": [[1], {"a": 2}, None, object()],
        "weight": np.zeros((4, 2, 2)),
        "subject": [1],
        "fold": 5,
        "case": pd.arrays.IntervalArray.from_breaks(range(5)),
    }
    assert_clean(read({"y": Y, "s": S} | odd))
    for name, column in odd.items():
        assert_clean(read({"y": Y, "s": S, name: column}))
    assert_clean(read(pa.table({"y": Y, "s": S, "id": pa.array([b"0" * 16] * 4, pa.uuid())})))
    records = (f'{{"y": {y}, "s": {s}, "x": 1, "x": [2]}}' for y, s in zip(Y, S, strict=True))
    (tmp_path / "a.jsonl").write_text("\n".join(records), encoding="utf-8")
    assert_clean(read(tmp_path / "a.jsonl"))

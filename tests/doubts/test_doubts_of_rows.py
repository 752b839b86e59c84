"""Dependence, weights, training rows, follow-up and summaries, under other names and forms."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from asking import BASE, LABELS, ROW, SHUFFLED, N, cases, doubts, offered

from parity.load import load
from parity.model.errors import InputError
from parity.model.settings import Settings

CODES = [f"P{n:03}" for n in ROW]
NAMES = [f"{a}{b}a" for a in "BDFGHKLMNPRSTVWZ" for b in "abcdefghijklmno"]


def patients(seed, count=60, each=3, one_truth=True):
    """Rows of one patient share a part of their score, and perhaps their truth."""
    draw = np.random.default_rng(seed)
    who = np.repeat(np.arange(count), each)
    y = (draw.random(count) < 0.4)[who] if one_truth else draw.random(len(who)) < 0.4
    logit = 1.5 * y - 1 + draw.normal(0, 1, count)[who] + draw.normal(0, 0.6, len(who))
    rows = pd.DataFrame({"who": who, "y": y * 1, "s": (1 / (1 + np.exp(-logit))).round(4)})
    return rows.sample(frac=1, random_state=seed)


@pytest.mark.parametrize(
    "name",
    ["id", "PatientID", "USUBJID", "Customer No.", "MRN", "Fallnummer", "患者编号", "slide_id"],
)
def test_a_repeating_id_is_known_by_its_name(name):
    data = BASE.assign(**{name: SHUFFLED // 2})
    (doubt,) = doubts(data)
    assert doubt.evidence.startswith(f"{name} repeats: 240 rows, 120 values.")
    assert doubts(data, cluster=name) == doubts(BASE.assign(**{name: ROW})) == []


@pytest.mark.parametrize(
    "spell", [int, "{}-N".format, NAMES.__getitem__, lambda n: n * 7919 % 10007]
)
@pytest.mark.parametrize(
    ("count", "each", "one_truth"), [(100, 2, True), (30, 20, True), (60, 4, False)]
)
def test_or_by_its_values_alone(spell, count, each, one_truth):
    for seed in range(3):
        data = patients(seed, count, each, one_truth)
        data = data.assign(x=data.who.map(spell)).drop(columns="who")
        assert offered(data) == offered(data.sort_values("y")) == ["--cluster x"]


def test_few_cases_with_many_rows_and_ids_that_only_start_alike():
    assert offered(patients(0, 12, 10).rename(columns={"who": "x"})) == ["--cluster x"]
    data = patients(0, 40, 4)
    paths = [f"case{who}/slice{row}.png" for row, who in enumerate(data.pop("who"))]
    assert "40 beginnings" in doubts(data.assign(x=paths))[0].evidence
    assert doubts(BASE.assign(x=[f"S{n % 40}-{n}" for n in ROW])) == []


def test_an_id_is_found_far_inside_a_wide_file(tmp_path):
    zeros = pd.DataFrame(np.zeros((N, 400), int)).add_prefix("x")
    zeros.insert(200, "subject", ROW // 2)
    pd.concat([BASE, zeros], axis=1).to_csv(tmp_path / "a.csv", index=False)
    assert offered(tmp_path / "a.csv") == ["--cluster subject"]


def test_ids_that_are_equal_only_as_numbers_do_not_repeat():
    assert doubts(BASE.assign(id=[f"{n // 20}.{n % 20 + 1}" for n in ROW])) == []
    assert doubts(BASE.assign(id=["0" * (n % 2) + str(n // 2) for n in ROW])) == []
    assert doubts(BASE.assign(id=[str(n) if n % 3 else "" for n in ROW])) == []
    assert offered(BASE.assign(id=[f"{n // 2}" + ".0" * (n % 2) for n in ROW])) == ["--cluster id"]


def test_an_id_that_joins_or_crosses_the_stated_clusters():
    data = BASE.assign(eye=ROW // 2, patient=ROW // 4)
    assert offered(data, cluster="eye") == ["--cluster patient"]
    assert doubts(data.rename(columns={"eye": "case_id"}), cluster="patient") == []
    read = pd.concat([BASE[:40].assign(case_id=range(40), reader=each) for each in range(30)])
    assert offered(read, cluster="reader") == ["--cluster case_id"]
    assert doubts(BASE.assign(clinic=ROW // 8, patient_no=ROW % 8), cluster="clinic") == []


def test_only_the_audited_rows_count():
    data = BASE.assign(patient=ROW % 120, visit=ROW // 120)
    assert offered(data) == ["--cluster patient"]
    assert doubts(data, where="visit=0") == []
    counted = BASE.assign(patient=ROW, times=ROW % 3 + 1)
    assert doubts(counted, weight="times", weight_type="frequency") == []


@pytest.mark.parametrize(
    "copied",
    [
        pd.concat([cases(decimals=2)] * 3),
        pd.concat([BASE, BASE[BASE.y == 1]]),
        pd.concat([BASE, BASE[50:70]]),
        BASE.sample(N, replace=True, random_state=0),
        pd.concat([cases(rows=40_000, decimals=12)] * 2),
    ],
    ids=["coarse", "oversampled", "a block", "resampled", "large"],
)
def test_copied_rows_need_no_id(copied):
    assert offered(copied) == ["--cluster s"]
    assert offered(copied.assign(p=(copied.s > 0.5) * 1), **LABELS) == ["--cluster s"]


def test_readers_are_known_by_how_they_differ_and_eyes_are_none():
    draw, seen = np.random.default_rng(0), pd.concat([BASE[:80].assign(case=range(80))] * 4)
    level, noise = np.repeat(range(4), 80), draw.normal(0, 0.1, 320)
    assert doubts(seen.assign(x=level, s=seen.s * 9 + noise), cluster="case") == []
    apart = seen.assign(x=level, s=seen.s * 9 + noise + level)
    assert offered(apart, cluster="case") == ["--reader x"]
    assert offered(apart) == ["--cluster case", "--cluster case --reader x"]


@pytest.mark.parametrize("decimals", [1, 2, 4])
@pytest.mark.parametrize("rows", [60, 400, 3000])
def test_an_ordinary_wide_file_raises_nothing(decimals, rows):
    for seed in range(3):
        draw, data = np.random.default_rng(seed + 10), cases(seed, rows, decimals)
        data = data.assign(
            id=[f"P{n:05}" for n in range(rows)],
            age=(30 + 50 * data.s + draw.normal(0, 6, rows)).round(),
            points=(data.s * 40).round(),
            weight_kg=draw.normal(80, 15, rows).round(1),
            weight=draw.normal(80, 15, rows).round(),
            n_visits=draw.poisson(2 + data.y),
            latency_ms=draw.exponential(100, rows).round(),
            years_employed=draw.exponential(8 - 4 * data.y).round(1),
            hospital=[f"H{n:03}" for n in draw.integers(25, size=rows)],
            site_id=draw.integers(40, size=rows),
            case=draw.integers(2, size=rows),
            transport=draw.choice(["car", "bus", "train"], rows),
            split="test",
        )
        assert doubts(data) == doubts(data.sort_values("y")) == []
        assert doubts(data.assign(p=data.s > 0.5), **LABELS) == []


ODD_COLUMNS = {
    "dates": pa.array(ROW // 2, pa.int32()).cast(pa.date32()),
    "durations": pa.array(ROW // 2).cast(pa.duration("s")),
    "nothing": pa.nulls(N),
    "one value": pa.array([1.5] + [None] * (N - 1)),
    "infinite": pa.array([np.inf, -np.inf, np.nan] * (N // 3)),
    "bytes": pa.array([b"\xff", b"a"] * (N // 2)),
    "half precision": pa.array((ROW % 9).astype(np.float16)),
    "huge": pa.array(np.uint64(2**63) + SHUFFLED.astype(np.uint64)),
    "extreme": pa.array(np.where(ROW % 2, 1e308, 1e-308)),
    "lists": pa.array([[1, 2]] * N),
    "mixed": pa.array(["1,5", "1 000", "x", "", "Total"] * (N // 5)),
}


@pytest.mark.parametrize("kind", ODD_COLUMNS)
def test_an_unused_column_of_any_type_under_a_telling_name_breaks_no_rule(kind):
    for name in ("patient_id", "sample_weight", "weight", "futime", "split", "reader", "n", "x"):
        table = pa.table({"y": BASE.y, "s": BASE.s, "p": BASE.s > 0.5, name: ODD_COLUMNS[kind]})
        for options in ({}, LABELS):
            assert {doubt.subject for doubt in doubts(table, **options)} <= {name}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, ROW % 3 + 1.5) for name in ("weight", "sample_wt", "Gewicht", "IPW", "权重")),
        ("wtmec2yr", np.exp(SHUFFLED / 60)),
        ("x", np.where(BASE.y, 1, 12.5)),
        ("x", np.where(BASE.y, 1, ROW % 3 + 4.5)),
        ("x", (SHUFFLED + 1) / (SHUFFLED + 1).mean()),
    ],
)
def test_a_column_of_weights(name, values):
    data = BASE.assign(**{name: values})
    assert offered(data) == [f"--weight {name}"]
    assert doubts(data, weight=name) == doubts(BASE.assign(**{name: 1})) == []


def test_a_table_of_counts_under_any_name():
    ratings = {"y": [0] * 5 + [1] * 5, "s": [1, 2, 3, 4, 5] * 2}
    counts = [33, 6, 7, 11, 2, 3, 4, 5, 12, 34]
    assert offered(ratings | {"x": counts}) == ["--weight x --weight-type frequency"]
    assert doubts(ratings | {"x": range(10)}) == []


@pytest.mark.parametrize(
    ("name", "parts", "option"),
    [
        ("x", ["Training", "Validation", "Test"], "x=Test"),
        ("Kohorte", ["derivation", "validation"], "Kohorte=validation"),
        ("组", ["训练集", "测试集"], "组=测试集"),
        ("is_train", [True, False], "is_train=false"),
        ("subset", ["oppi", "test"], "subset=test"),
        ("holdout", [0, 1], "holdout=1"),
        ("split", ["train", "other"], '"split!=train"'),
    ],
)
def test_training_rows_among_the_others(name, parts, option):
    data = BASE.assign(**{name: np.resize(parts, N)})
    assert offered(data) == [f"--where {option}"]
    assert doubts(data, where=option.strip('"')) == []


def test_a_split_of_unknown_words_is_known_by_how_well_the_model_does():
    data = BASE.assign(split=np.resize(["u", "v"], N))
    assert doubts(data) == []
    fitted = data.assign(
        s=np.where(data.split == "u", (data.s + data.y) / 2, data.s.to_numpy()[SHUFFLED])
    )
    assert offered(fitted) == ["--where split=v"]


def test_parts_as_subgroups_are_asked_about_only_if_a_criterion_pools_them():
    data = BASE.assign(split=np.resize(["train", "test"], N))
    assert doubts(data, by="split", require="auc[split=test]>=0.7") == []
    assert offered(data, by="split", require="auc>=0.7") == ["--where split=test"]


def followed(closing=np.inf):
    draw = np.random.default_rng(4)
    hazard = np.exp(draw.normal(-2, 0.7, 600))
    event, end = draw.exponential(1 / hazard), np.minimum(draw.uniform(0, 9, 600), closing)
    risk = 1 - np.exp(-5 * hazard)
    return pd.DataFrame({"y": (event <= end) * 1, "s": risk, "t": np.minimum(event, end)})


@pytest.mark.parametrize(
    "name", ["futime", "follow_up_days", "Nachbeobachtung", "time", "随访时间"]
)
def test_a_follow_up_time_that_was_not_named(name):
    assert offered(followed().rename(columns={"t": name}))[0].startswith(f"--time {name} --horizon")


def test_a_follow_up_time_is_known_by_its_values_and_the_horizon_by_the_scores_name():
    data = followed(closing=6)
    days = data.assign(x=data.t * 365.25, risk5yr=data.s).drop(columns=["t", "s"])
    assert offered(days, score="risk5yr") == ["--time x --horizon 1826.25"]
    complete = data.assign(t=np.where(data.y, data.t, 6))
    assert doubts(complete) == []
    (late,) = doubts(complete.rename(columns={"s": "risk_2y"}), score="risk_2y")
    assert "events come after 2, the model's horizon" in late.evidence


def test_survival_given_as_a_risk_and_censoring_as_the_event():
    data, timed = followed(closing=6), {"time": "t", "horizon": 5}
    assert (
        doubts(data, **timed)
        == doubts(data.assign(t=np.where(data.y, data.t / 2, 9)), **timed)
        == []
    )
    assert "probability of survival" in doubts(data.assign(s=1 - data.s), **timed)[0].evidence
    assert offered(data.assign(y=1 - data.y), **timed)[0] == "--positive 0 --censored 1"


def with_line(tmp_path, line, after, more=10):
    lines = [f"{n},{n % 2},{n // 2 % 2},{'AB'[n < 15]}" for n in range(after + more)]
    lines.insert(after, line)
    (tmp_path / "a.csv").write_text("\n".join(["id,y,p,site", *lines]), encoding="utf-8")
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    "line",
    [
        *("Subtotal,10,10,", ",10,10,A Total", "Total (n = 20),10,10,", "Mean,0.5,1,", "Max,1,1,"),
        *(",Subtotal,10,", ",1 Count,10,", ",Total,10,", ",10,10,"),
    ],
)
def test_a_summary_among_the_cases_is_named_by_its_row(tmp_path, line):
    path = with_line(tmp_path, line, after=20)
    doubt = doubts(path, **LABELS)[0]
    assert "in row 22, which looks like a summary" in doubt.evidence
    where = doubt.remedies[0].option.removeprefix("--where ").strip('"')
    assert load(path, Settings(truth="y", pred=("p",), where=(where,))).size == 30


def test_a_subtotal_deep_in_a_long_file(tmp_path):
    path = with_line(tmp_path, "Subtotal,7,7,", after=30_000, more=500)
    assert "'Subtotal' in row 30002" in doubts(path, **LABELS)[0].evidence


def with_row(data, **cells):
    return pd.concat([data[:100], pd.DataFrame([cells]), data[100:]], ignore_index=True)


@pytest.mark.parametrize(
    ("ids", "word", "score"),
    [
        *((CODES, word, 0.4) for word in ("1 Average", "Max", "North Total", "Total cases")),
        ([f"Case {n}" for n in ROW], "Total (n = 240)", 0.4),
        (NAMES, "Grand Total", 0.4),
        (NAMES, "Average", BASE.s[BASE.y == 1].mean()),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_summary_whose_truth_is_a_class(ids, word, score):
    (doubt,) = doubts(with_row(BASE.assign(who=ids), who=word, y=1, s=score))
    assert f"who holds {word!r} in row 101" in doubt.evidence


def test_a_summary_that_makes_a_third_class_of_scored_rows_is_named():
    with pytest.raises(InputError, match=r"'57' stands in row 101.*--where \"y!=57\""):
        doubts(with_row(BASE, y=57, s=43.2))


def test_names_genes_and_categories_are_no_summary(tmp_path):
    for ids in (NAMES, [f"user{n}" for n in ROW], [f"Firm {n}" for n in ROW]):
        for name in ("Max", "Lee Min", "Total Energies", "Aspirin 100 count"):
            assert doubts(with_row(BASE.assign(id=ids), id=name, y=1, s=0.4)) == []
    assert doubts(BASE.assign(id=CODES, kind=["Total", "Average", "Partial"] * (N // 3))) == []
    assert doubts(with_line(tmp_path, "99,1,0,Total", after=20), **LABELS) == []
    genes = ["TP53", "BRCA1", "CDK4"] * 9
    for truth, pred in (("MAX", "MAX"), ("MAX", "TP53"), ("TP53", "MAX")):
        for count in (1, 5):
            assert (
                doubts({"y": genes + [truth] * count, "p": genes + [pred] * count}, **LABELS) == []
            )
    labels = ["None", "Subtotal", "Total", "Average"] * 5
    assert doubts({"y": labels, "p": labels}, **LABELS) == []

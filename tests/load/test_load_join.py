"""Truth and predictions from two tables, matched by an id."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from support import command, scored, stored

import parity

CASES = pd.DataFrame(scored()).assign(id=np.arange(40) + 123_456_789_000)
TRUTH = CASES[["id", "truth", "site"]]
RISK = CASES[["risk", "id"]].sample(frac=1, random_state=1)
COLUMNS = {"truth": "truth", "score": "risk"}


def auc_of(cases):
    return pytest.approx(roc_auc_score(cases.truth == "yes", cases.risk))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("r.csv", lambda path: RISK.to_csv(path, index=False)),
        ("r.csv", lambda path: RISK.astype(float).to_csv(path, sep=";", decimal=",", index=False)),
        ("r.csv", lambda path: RISK.astype(float).to_csv(path, index=False)),
        ("r.parquet", lambda path: RISK.astype(float).to_parquet(path)),
        ("r.xlsx", lambda path: RISK.to_excel(path, index=False)),
        ("r.json", lambda path: RISK.to_json(path, orient="records", double_precision=15)),
    ],
)
def test_rows_meet_by_id_however_it_is_stored(tmp_path, name, save):
    TRUTH.to_csv(tmp_path / "t.csv", index=False)
    save(tmp_path / name)
    for data, join in (("t.csv", name), (name, "t.csv")):
        audit = parity.compute(tmp_path / data, join=tmp_path / join, on="id", **COLUMNS)
        assert audit.value("auc") == auc_of(CASES)
        assert audit.warnings == parity.compute(CASES, **COLUMNS).warnings


def test_frames_ids_of_two_parts_and_names_that_differ():
    expected = parity.compute(CASES, **COLUMNS, by="site").to_frame()
    for data, join, on in (
        (TRUTH, RISK, "id"),
        (TRUTH.set_index("id"), pl.from_pandas(RISK.rename(columns={"id": "case"})), "id=case"),
        (
            TRUTH.assign(id=CASES.id // 2, eye=CASES.id % 2),
            RISK.assign(id=RISK.id // 2, eye=RISK.id % 2),
            ["id", "eye"],
        ),
    ):
        audit = parity.compute(data, join=join, on=on, **COLUMNS, by="site", assume="independent")
        assert audit.to_frame().equals(expected)


def test_a_name_that_both_tables_use_must_be_told_apart():
    guesses = pd.DataFrame({"id": RISK.id, "truth": np.where(RISK.risk > 0.5, "yes", "no")})
    with pytest.raises(parity.InputError, match=r"'data\.truth'"):
        parity.compute(TRUTH, join=guesses, on="id", truth="truth", pred="join.truth")
    audit = parity.compute(TRUTH, join=guesses, on="id", truth="data.truth", pred="join.truth")
    assert audit.value("accuracy") == np.mean((CASES.risk > 0.5) == (CASES.truth == "yes"))


def test_several_readings_of_a_case_need_cluster():
    readings = pd.concat([RISK, RISK.assign(risk=RISK.risk**2)])
    audit = parity.compute(readings, join=TRUTH, on="id", **COLUMNS, cluster="id")
    assert audit.value("auc") == auc_of(readings.merge(TRUTH))


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"join": RISK[2:]}, "2 of 40 rows of pandas DataFrame: '1234.*unmatched='drop'"),
        ({"data": TRUTH[3:]}, "3 of 40 rows of the joined pandas DataFrame"),
        ({"join": RISK.assign(id="0" + RISK.id.astype(str)), "unmatched": "drop"}, "007 is not 7"),
        ({"join": pd.concat([RISK, RISK[:1]])}, r"more than once in the joined.*rows 1, 41"),
        ({"data": pd.concat([TRUTH, TRUTH[:1]])}, "more than once in pandas.*cluster="),
        (
            {
                "data": TRUTH.assign(id=TRUTH.id.mask(TRUTH.index == 5)),
                "join": RISK.assign(id=RISK.id.mask(RISK.index == 5)),
            },
            "1 of 40 rows.*; 1 of 40 rows",
        ),
        ({"join": RISK.assign(id=RISK.id * 1e9)}, "too long to keep every digit"),
        (
            {"join": RISK.assign(risk=RISK.risk.mask(RISK.index == 2))},
            "row 3.*Rows are counted in pandas",
        ),
        ({"on": "ident"}, "no column 'ident'"),
        ({"on": None}, "with on=, or give"),
        ({"join": None}, "need a second table"),
        ({"join": "none.csv"}, "join=: There is no file"),
    ],
)
def test_what_does_not_match_is_refused(given, told):
    with pytest.raises(parity.InputError, match=told):
        parity.compute(**{"data": TRUTH, "join": RISK, "on": "id"} | COLUMNS | given)


def test_dropped_rows_are_accounted_for_and_the_audit_reruns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRUTH[3:].to_csv("truth.csv", index=False)
    RISK[RISK.index < 38].to_csv("risk.csv", index=False)
    options = "--join", "risk.csv", "--on", "id", "--unmatched", "drop", "--no-pdf", "--handoff"
    done = command("report", "truth.csv", "--truth", "truth", "--score", "risk", *options)
    assert done.exit_code == 0
    assert (
        "truth.csv whose id the other table lacks were left out: 2 of 37 (rows 37, 38)"
        in done.output
    )
    assert "risk.csv whose id the other table lacks were left out: 3 of 38" in done.output
    out = Path("reports", "truth")
    results = stored(out)
    assert (results["source"]["rows_read"], results["rows_analysed"]) == (37, 35)
    assert [c["r"] for c in results["checks"] if c["statistic"] == "auc"] == [auc_of(CASES[3:38])]
    assert "123456789" not in (out / "results.json").read_text(encoding="utf-8")

    bundle = out / "handoff.zip"
    assert command("verify", bundle, "--data", "truth.csv", "--join", "risk.csv").exit_code == 0
    assert "--join FILE" in command("verify", bundle, "--data", "truth.csv").output
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall("bundle")
    for again in (out / "audit.toml", "bundle/audit.toml"):
        assert parity.compute(again).value("auc") == auc_of(CASES[3:38])

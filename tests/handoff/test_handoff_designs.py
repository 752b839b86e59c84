"""What a bundle holds of a study's design, and that it reruns from that."""

import io

import numpy as np
import pandas as pd
import pytest
from handoff_support import ASSUMED, NEW_KINDS, assert_verify, contents, edit, reseal, study, unpack
from support import command

import parity

SCORED = {"truth": "truth", "score": "risk"} | ASSUMED
GRADED = {"truth": "stage", "proba": "p_"}


def rows():
    frame = pd.DataFrame(study())
    frame.loc[4, "times"] = 0
    frame.loc[7, "reading"] = "failed"
    frame["region"] = frame["site"].where(frame.index % 10 > 0)
    frame["vector"] = list(frame.filter(regex="^p_").to_numpy()[:, [2, 0, 1]])
    frame["level"] = pd.Categorical(frame["stage"], ["low", "mid", "high"], ordered=True)
    frame["sorted"] = frame[["p_high", "p_low", "p_mid"]].to_numpy().tolist()
    return frame.join(np.log(frame.filter(regex="^p_")).rename(columns=lambda name: "z" + name[1:]))


def bundled(folder, audit):
    audit.write(folder, pdf=False, handoff=True)
    return unpack(folder / "handoff.zip", folder / "bundle")


def text(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    "options",
    [
        SCORED | {"cluster": "patient", "weight": "sampled", "fold": "fold", "bootstrap": 5},
        SCORED | {"cluster": "site", "by": "site", "carry": ["site", "truth", "risk"]},
        SCORED | {"weight": "times", "weight_type": "frequency", "carry": "case"},
        SCORED | {"by": "region", "missing_group": "(none)", "baseline": "region=South"},
        SCORED | {"grade": "band", "comparator": "reading", "equivocal": ["unsure", "failed"]},
        {
            "truth": "truth",
            "score": ["risk", "marker"],
            "threshold": {"risk": 0.4, "marker": -3},
            "direction": {"marker": "lower"},
        },
        GRADED | {"ordered": "low,mid,high", "carry": "patient"},
        {"truth": "level", "proba": "p_"},
        {"truth": "stage", "proba": "vector"},
        {"truth": "stage", "proba": "z_", "softmax": True},
        {"truth": "tags", "separator": ";", "score": "sorted"},
        *NEW_KINDS.values(),
    ],
    ids=lambda options: " ".join(options),
)
def test_the_bundles_audit_file_gives_the_same_numbers(options, tmp_path):
    audit = parity.compute(rows(), **options | ASSUMED)
    folder = bundled(tmp_path, audit)
    again = parity.compute(folder / "audit.toml")
    pd.testing.assert_frame_equal(again.to_frame(), audit.to_frame(), check_exact=True)
    described = text((folder / "dictionary.csv").read_bytes())
    assert list(described["column"]) == list(text((folder / "data.csv").read_bytes()))
    assert all(described["meaning"])


def test_clusters_travel_as_numbers_and_their_ids_only_if_carried(tmp_path):
    bundled(tmp_path, parity.compute(study(), **SCORED, cluster="patient"))
    files = contents(tmp_path / "handoff.zip")
    assert not [name for name, content in files.items() if b"secret" in content]
    assert list(text(files["data.csv"])["patient"]) == [str(n // 3 + 1) for n in range(90)]
    bundled(tmp_path, parity.compute(study(), **SCORED, cluster="patient", carry="patient"))
    files = contents(tmp_path / "handoff.zip")
    assert [name for name, content in files.items() if b"secret" in content] == ["data.csv"]
    assert list(text(files["data.csv"])["patient"]) == study()["patient"]


def test_carried_cells_stay_as_they_are_and_with_their_rows(tmp_path):
    frame = pd.DataFrame(study()).assign(note=["", "NA", "=1+1"] * 30)
    frame.loc[[0, 50], "risk"] = np.nan
    frame.to_csv(tmp_path / "d.csv", index=False)
    flags = "--truth", "truth", "--score", "risk", "--missing", "drop", "--no-pdf", "--handoff"
    flags += "--assume", "independent"
    carry = "--carry", "case", "--carry", "note"
    assert command("report", tmp_path / "d.csv", *flags, *carry, "--out", tmp_path).exit_code == 0
    folder = unpack(tmp_path / "handoff.zip", tmp_path / "bundle")
    data, kept = text((folder / "data.csv").read_bytes()), frame.dropna(subset="risk")
    assert list(data) == ["row", "truth", "risk", "hex:risk", "case", "note"]
    assert list(data["case"]) == list(kept["case"])
    assert list(data["note"]) == list(kept["note"].replace("=1+1", "'=1+1"))
    edit(folder / "data.csv", '"0001"', '"0002"')
    reseal(folder)
    assert_verify(folder, 0, "that data.csv holds the input's rows")
    assert_verify(folder, 1, "rows of the original", more=("--data", tmp_path / "d.csv"))


def test_a_frequency_weight_keeps_its_row_single(tmp_path):
    audit = parity.audit(rows(), **SCORED, weight="times", weight_type="frequency")
    folder = bundled(tmp_path, audit)
    times = text((folder / "data.csv").read_bytes())["times"].astype(int)
    assert list(times) == list(rows()["times"].drop(4))
    assert list(text((folder / "excluded.csv").read_bytes())["reason"]) == ["Weight of 0"]
    assert_verify(folder, 0)


def test_the_earlier_audit_travels_and_is_read_again(tmp_path):
    earlier = parity.audit(study(60), **SCORED)
    audit = parity.audit(study(), **SCORED, previous=earlier, require="change(auc)>=-0.5")
    folder = bundled(tmp_path, audit)
    assert_verify(folder, 0, "previous/results.json")
    again = parity.compute(folder / "audit.toml")
    assert again.to_frame("criteria")["python"].equals(audit.to_frame("criteria")["python"])
    (folder / "previous/results.json").write_bytes((folder / "results.json").read_bytes())
    reseal(folder)
    assert_verify(folder, 1)


def test_joined_files_become_one_table(tmp_path):
    frame, first, second = pd.DataFrame(study()), tmp_path / "a.csv", tmp_path / "b.csv"
    frame[["case", "risk"]].to_csv(first, index=False)
    frame[["case", "truth"]][:1:-1].to_csv(second, index=False)
    audit = parity.audit(first, **SCORED, join=second, on="case", unmatched="drop", carry="case")
    folder = bundled(tmp_path, audit)
    data = text((folder / "data.csv").read_bytes())
    assert data[["case", "truth"]].equals(frame[["case", "truth"]][2:].reset_index(drop=True))
    assert parity.compute(folder / "audit.toml").value("auc") == audit.value("auc")
    given = "--data", first, "--join", second.rename(tmp_path / "renamed.csv")
    assert "input's rows" not in assert_verify(folder, 0, more=given)

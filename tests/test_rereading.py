"""R's own reading of the original file fails a faulty loader, and no sound one."""

import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import command, stored

import parity
from parity import rereading
from parity.load import load
from parity.load.to_table import delimited
from parity.model.machine import Machine
from parity.model.progress import Announcer
from parity.model.settings import Settings
from parity.reference.bridge import pool
from parity.reference.session import Session

ROWS = [
    ("yes", 0.9, 0.6, "yes", "N"),
    ("yes", 0.7, 0.3, "no", "S"),
    ("no", 0.4, 0.5, "yes", "N"),
    ("no", 0.2, 0.1, "no", "S"),
    ("yes", 0.6, 0.8, "yes", "S"),
    ("no", 0.1, 0.2, "no", "S"),
]
FRAME = pd.DataFrame(ROWS, columns=["truth", "risk", "other", "call", "site"])
PLAIN = FRAME.to_csv(index=False, lineterminator="\n")
SCORED = {"truth": "truth", "score": "risk"}


class WarmR(Session):
    """Answers the one question without an audit before it."""

    def ask(self, function, **arguments):
        worker = pool.take(self._runtime)
        try:
            answer = worker.call(function, 60, **arguments)
        finally:
            pool.give_back(worker)
        return lambda: answer


@pytest.fixture
def reread(runtime, tmp_path):
    session = WarmR(Machine(), Announcer())
    session._runtime = runtime

    def run(content, name="d.csv", spoil=lambda sample: sample, **options):
        path, settings = tmp_path / name, Settings.from_options(SCORED | options)
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return rereading.begin(path, spoil(load(path, settings)), settings, session)()

    return run


def found(result, status="match"):
    assert result.why_not is None, str(result.why_not)
    checks = (check for check in result.checks if check.status == status)
    return {(c.statistic[5:], c.class_ or c.group or c.model): round(c.r, 9) for c in checks}


def test_r_finds_what_can_be_counted_on_paper(reread):
    assert found(reread(PLAIN, comparator="call", by="site")) == {
        ("rows", "risk"): 6,
        ("rows", "site=N"): 2,
        ("rows", "site=S"): 4,
        ("class_rows", "yes"): 3,
        ("class_rows", "no"): 3,
        ("score_sum", "risk"): 2.9,
        ("class_score_sum", "yes"): 2.2,
        ("predicted_rows", "yes"): 3,
        ("predicted_rows", "no"): 3,
        ("correct_rows", "yes"): 2,
        ("correct_rows", "no"): 2,
    }


CHINESE = (
    PLAIN.replace("site", "医院所在地区").replace(",N", ",北方地区").replace(",S", ",南方地区")
)
MESSY = {
    "semicolons": (FRAME.to_csv(index=False, sep=";", decimal=","), {}),
    "quoted commas": (FRAME.to_csv(index=False, decimal=","), {}),
    "tabs": (FRAME.to_csv(sep="\t"), {}),
    "all quoted": (FRAME.to_csv(quoting=1, lineterminator="\r\n"), {}),
    "utf-16": (FRAME.to_csv(sep="\t").encode("utf-16"), {}),
    "bom": (PLAIN.encode("utf-8-sig"), {}),
    "gbk": (CHINESE.encode("gbk"), {"encoding": "gbk", "by": "医院所在地区"}),
    "gzip": (gzip.compress(PLAIN.encode()), {}),
    "title": ("Export of 3 May\n\n" + PLAIN, {}),
    "blank rows": (PLAIN.replace("N\n", "N\n\n,,,,\n") + "\n\n", {}),
    "padded": (PLAIN.replace(",", " ,\xa0"), {}),
    "letter case": (PLAIN.replace("yes,0.7", "YES,0.7"), {}),
    "row names": (FRAME.to_csv(sep="\t", index_label=False, quoting=2), {}),
    "no header": (PLAIN.partition("\n")[2], {"header": False, "truth": "1", "score": "2"}),
    "inch mark": (PLAIN.replace(",N", ',5" disk'), {"by": "site"}),
    "quotes and lines": (PLAIN.replace(",N", ',"a ""b"",\nc"'), {"by": "site"}),
    "gaps": (PLAIN + "NA,0.5,,no,N\nyes,#N/A,0.5,no,N\n", {"missing": "drop"}),
    "a code": (PLAIN + "yes,-999.0,0.5,no,N\n", {"missing": "drop", "missing_value": "-999"}),
    "where": (PLAIN + "yes,high,0.5,no,W\n", {"where": ["site=n", "site=S"]}),
    "where not": (PLAIN + "yes,0.3,0.5,no,\n", {"where": "site!="}),
    "no group": (PLAIN.replace(",N", ","), {"by": "site", "missing": "drop"}),
    "no id": (PLAIN + "yes,0.3,0.5,no,Unknown\n", {"cluster": "site", "missing": "drop"}),
    "own rows": (PLAIN.replace("0.3,no", ",no"), {"score": ["other", "risk"], "missing": "drop"}),
    "equivocal": (PLAIN.replace("3,no", "3,?"), {"comparator": "call", "equivocal": "?"}),
}


@pytest.mark.parametrize("name", MESSY)
def test_a_messy_file_gives_the_clean_ones_figures(reread, name):
    result = reread(MESSY[name][0], **MESSY[name][1])
    figures = list(found(result).items())
    assert not found(result, "mismatch")
    assert figures[0][1] == 6
    assert [value for (id, _), value in figures if id == "score_sum"][-1] == 2.9


def test_weights_times_and_class_probabilities(reread):
    frame = FRAME.assign(
        n=[2, 0, 1, 1, 1, 3], p_yes=FRAME.risk * 9, p_no=0, truth=[1, 1, 0, 2, 1, 0]
    )
    text = frame.to_csv()
    follow_up = {"time": "other", "horizon": 0.7, "positive": "1"}
    counted = found(reread(text, weight="n", weight_type="frequency", **follow_up))
    assert (counted["rows", "risk"], counted["time_sum", "1"]) == (8, 2.0)
    assert (
        found(reread(text, weight="n", weight_type="sampling", **follow_up))["weight_sum", "0"] == 4
    )
    soft = found(reread(text, truth="call", score=None, proba="p_", softmax=True))
    assert soft["score_sum", "no"] == pytest.approx((1 / (1 + np.exp(frame.p_yes))).sum())


def test_an_rds_file(reread, rscript, tmp_path):
    (tmp_path / "d.csv").write_text(PLAIN)
    made = "d <- read.csv('d.csv', stringsAsFactors = TRUE); d$ill <- d$truth == 'yes'"
    rscript(f"setwd('{tmp_path}'); {made}; saveRDS(d, 'd.rds')")
    result = reread(None, "d.rds", truth="ill", by="site")
    assert list(found(result).values()) == [6, 2, 4, 3, 3, 2.9, 2.2]
    assert {check.r_function for check in result.checks} == {"base::readRDS"}


@pytest.mark.parametrize(
    ("content", "name", "told"),
    [
        (FRAME.assign(risk=FRAME.risk.map("{:.0%}".format)).to_csv(), "d.csv", "cells of 'risk'"),
        (PLAIN + "Total,2.9,2.5,,\n", "d.csv", "totals"),
        (FRAME.to_json(orient="records"), "d.json", "not json"),
    ],
    ids=["percentages", "a total", "json"],
)
def test_what_r_cannot_repeat_is_not_checked_and_says_why(reread, content, name, told):
    result = reread(content, name)
    assert result.checks == ()
    assert told in str(result.why_not)


def test_a_no_break_space_within_a_label_is_a_space_on_both_sides(reread):
    content = FRAME.assign(site="ward\xa0" + FRAME.site).to_csv(index=False)
    assert found(reread(content, by="site"))["rows", "site=ward S"] == 4


def test_scores_that_slip_by_a_row_keep_their_sum_but_not_that_of_a_class(reread):
    def slipped(sample):
        model = sample.models[0]
        return sample.with_target(models=(replace(model, score=np.roll(model.score, 1)),))

    assert found(reread(PLAIN, spoil=slipped), "mismatch") == {("class_score_sum", "yes"): 2.2}


def lost_row(cells):
    return replace(
        cells,
        columns={at: column[:-1] for at, column in cells.columns.items()},
        row_numbers=cells.row_numbers[:-1],
    )


def shifted_column(cells):
    return replace(cells, columns={**cells.columns, 1: cells.columns[2]})


def merged_label(cells):
    import pyarrow.compute as pc

    merged = pc.replace_substring(cells.columns[0], "maybe", "no")
    return replace(cells, columns={**cells.columns, 0: merged})


@pytest.mark.parametrize(
    ("fault", "last", "caught"),
    [
        (lost_row, "no", "file_rows"),
        (shifted_column, "no", "file_score_sum"),
        (merged_label, "maybe", "file_class_rows"),
    ],
)
def test_a_fault_in_the_loader_fails_the_audit(fault, last, caught, monkeypatch, tmp_path):
    (tmp_path / "d.csv").write_text(PLAIN + f"{last},0.3,0.3,no,N\n")
    sound = delimited.Body.cells
    monkeypatch.setattr(delimited.Body, "cells", lambda body, _: fault(sound(body, range(5))))
    flags = "--truth", "truth", "--score", "risk", "--no-pdf", "--out", tmp_path / "out"
    assert command("report", tmp_path / "d.csv", *flags).exit_code == 1
    failed = [
        check for check in stored(tmp_path / "out")["checks"] if check["status"] == "mismatch"
    ]
    assert caught in {check["statistic"] for check in failed}
    assert {check["family"] for check in failed} == {"original"}


def test_an_audit_of_a_frame_says_that_its_reading_was_not_checked():
    results = parity.audit(FRAME, **SCORED)._results
    assert "did not come from a file" in str(results.file_not_read)
    assert "original" not in {check.family for check in results.checks}

"""`parity qualify`, and that it too can fail."""

import re
import subprocess
import sys

from click.testing import CliRunner
from support import environment, pdf_pages, run_parity

from parity.cli import cli
from parity.compare import checks
from parity.engine.registry import MEASURES
from parity.model.machine import Machine
from parity.qualify import curve_cases, design_cases, planted, published, table_cases
from parity.qualify.random_cases import random_case
from parity.qualify.shorthand import labels
from parity.qualify.trial import try_case


def qualify(*arguments):
    return CliRunner().invoke(cli, ["qualify", *map(str, arguments)], catch_exceptions=False)


def shorten(monkeypatch):
    for module in (curve_cases, design_cases, table_cases, published):
        monkeypatch.setattr(module, "CASES", module.CASES[:1])
    hosts = [host for host in planted.hosts() if host.name == "three classes"]
    monkeypatch.setattr(planted, "hosts", lambda: hosts)  # test_check_can_fail.py has them all


def test_a_sound_installation_qualifies(monkeypatch, tmp_path):
    shorten(monkeypatch)  # test_known_values.py runs them all
    done = qualify("--cases", 10, "--out", tmp_path)
    assert done.exit_code == 0
    caught, in_all = re.search(r"faults: ([\d,]+) of ([\d,]+) caught", done.output).groups()
    assert caught == in_all != "0"
    pages = pdf_pages(tmp_path / "qualification.pdf")
    assert all(words in pages[0] for words in ("PASS", "pROC 1.", "Random cases 10"))
    assert "hand_till_auc" in " ".join(pages)
    assert "Largest difference" in (tmp_path / "qualification.html").read_text()


def test_a_faulty_engine_fails_and_its_case_is_saved_to_run_again(monkeypatch, tmp_path):
    shorten(monkeypatch)
    with monkeypatch.context() as fault:
        mcc = MEASURES["mcc"]
        fault.setitem(MEASURES, "mcc", lambda tallies: mcc(tallies) + 0.123)
        assert qualify("--cases", 1, "--no-pdf", "--out", tmp_path).exit_code == 1
        saved = sorted(tmp_path.glob("case-*.json"))
        assert len(saved) == 6
        again = qualify("--case", saved[0])
        assert again.exit_code == 1
        assert "mcc" in again.output
    assert [qualify("--case", path).exit_code for path in saved] == [0] * 6


def test_a_comparer_that_passes_everything_does_not_qualify(monkeypatch, tmp_path):
    shorten(monkeypatch)
    monkeypatch.setattr(checks, "judge", lambda *values: ("match", 0.0))
    done = qualify("--cases", 0, "--no-pdf", "--out", tmp_path)
    assert done.exit_code == 1
    assert "Planted faults missed" in (tmp_path / "qualification.html").read_text()


def test_without_r_it_is_incomplete(tmp_path):
    done = run_parity("qualify", "--cases", 2, "--r", "nowhere", "--no-pdf", "--out", tmp_path)
    assert done.returncode == 3
    assert "INCOMPLETE" in done.stdout


def test_a_wrong_known_value_or_a_missing_refusal_is_a_fault():
    def faults(known="", **more):
        return try_case(labels("", "aabbb", "abbbb", known, **more), Machine()).faults

    assert faults("accuracy=0.80") == []
    assert len(faults("accuracy=0.81 recall=undefined specificity=0 kapa=1")) == 4
    assert len(faults(refusal="one class")) == 1


def test_random_cases_are_seeded_and_use_every_statistical_option():
    cases = [random_case(2026, number) for number in range(300)]
    assert cases[7] == random_case(2026, 7) != random_case(2027, 7)
    used = {name for case in cases for name, value in case.options.items() if value != []}
    assert used >= {
        *("pred", "score", "proba", "by", "rows", "direction", "threshold", "level", "interval"),
        *("prevalence", "partial_auc", "at_specificity", "at_sensitivity", "at_threshold"),
        *("agreement", "bootstrap", "stratified", "seed", "venkatraman", "smooth", "power"),
        *("cluster", "weight", "fold", "grade", "baseline", "ordered", "equivocal"),
        *("time", "site", "reader", "background", "missing"),
    }


def test_a_seed_gives_the_same_cases_in_every_process():
    """Python orders a set of texts anew in each process."""
    code = (
        "from parity.qualify.random_cases import random_case\n"
        "print([random_case(9, number) for number in range(60)])"
    )
    one, other = (
        subprocess.check_output([sys.executable, "-c", code], env=environment(PYTHONHASHSEED=seed))
        for seed in "12"
    )
    assert b"has_l0" in one
    assert one == other

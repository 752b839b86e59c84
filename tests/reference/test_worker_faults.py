"""Faults, with real processes: R dies, hangs or raises; the parent is stopped."""

import os
import signal
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from click.testing import CliRunner
from support import COMMAND, command, environment, labels, run_parity, scored, stored

import parity
from parity.cli import cli
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.reference.bridge import pool, worker
from parity.reference.install import choice, managed

ASAH = ["--truth", "outcome", "--positive", "Poor", "--score", "s100b", "--no-pdf"]
LABELS = {"truth": "truth", "pred": "pred"}


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def order_file(tmp_path_factory):
    """Real R workers, which run the code in this file before they measure the Matthews
    correlation. They serve the whole module, since each new R takes a second to start."""
    folder = tmp_path_factory.mktemp("sabotage")
    order, source = folder / "order.R", folder / "sabotage.R"
    order.touch()
    source.write_text(
        f"sound <- measures$mcc; measures$mcc <- function(v) {{ source('{order}'); sound(v) }}"
    )
    pool.shut_down()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(worker, "STATISTICS", (*worker.STATISTICS, source))
        yield order
    pool.shut_down()


@pytest.fixture
def sabotage(order_file):
    yield order_file.write_text
    order_file.write_text("")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("stop('the moon is full')", "the moon is full"),
        ("message('last words'); tools::pskill(Sys.getpid(), 9)", "last words"),
        ("Sys.sleep(600)", "no answer in 8 s"),
    ],
    ids=["raises", "is killed", "hangs"],
)
def test_losing_a_step_leaves_only_its_checks_unchecked(sabotage, asah_csv, tmp_path, code, said):
    sabotage(code)
    arguments = ["report", str(asah_csv), *ASAH, "--out", str(tmp_path / "out")]
    timeout = ["--timeout", "8"] if "sleep" in code else []
    done = CliRunner().invoke(cli, [*arguments, *timeout])
    assert done.exit_code == 3
    assert said in done.stderr
    assert said in (tmp_path / "out" / "report.html").read_text()
    results = stored(tmp_path / "out")
    assert results["verdict"] == "incomplete"
    assert {c["statistic"] for c in results["checks"] if c["status"] == "unchecked"} == {"mcc"}


def test_a_fit_that_r_does_not_finish_is_neither_a_match_nor_a_difference(sabotage):
    sabotage(
        "if (!exists('sound_step')) sound_step <- newton_step\n"
        "newton_step <- function(...) replace(sound_step(...), 'arrived', FALSE)"
    )
    parity.audit(labels(5, 2, 1, 6), **LABELS)  # runs that code
    frame = parity.audit(scored(), truth="truth", score="risk").to_frame()
    pool.shut_down()
    assert set(frame.status[frame.statistic == "calibration_slope"]) == {"unchecked"}


def test_losing_r_while_it_reads_the_file_costs_no_other_check(sabotage, asah_csv, tmp_path):
    sabotage("read_original <- function(...) tools::pskill(Sys.getpid(), 9)")
    parity.audit(labels(5, 2, 1, 6), **LABELS)  # runs that code
    sabotage("")
    done = CliRunner().invoke(cli, ["report", str(asah_csv), *ASAH, "--out", str(tmp_path)])
    results = stored(tmp_path)
    assert (done.exit_code, results["verdict"]) == (0, "pass")
    assert results["file_not_read"]
    assert not any(check["statistic"].startswith("file_") for check in results["checks"])


def test_the_next_audit_works_after_r_was_killed():
    assert parity.audit(labels(5, 2, 1, 6), **LABELS).verdict == "pass"
    workers = [p for p in psutil.Process().children() if "worker_script" in " ".join(p.cmdline())]
    assert workers
    for process in workers:
        process.kill()
    wait_for(lambda: all(map(is_gone, workers)))
    assert parity.audit(labels(5, 2, 1, 6), **LABELS).verdict == "pass"


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_a_stopped_parent_leaves_no_r_and_no_scratch(runtime, asah_csv, tmp_path, stop, status):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    parent = subprocess.Popen(
        [*COMMAND, "report", asah_csv, *ASAH, "--bootstrap", "100000", "--out", tmp_path / "out"],
        env=environment(TMPDIR=scratch),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    children = psutil.Process(parent.pid).children
    busy = 3 if stop == signal.SIGINT else 0.7  # while R resamples, or while it loads packages
    wait_for(lambda: any(sum(child.cpu_times()[:2]) > busy for child in children()))
    family = children(recursive=True)
    assert list(scratch.iterdir())
    parent.send_signal(stop)
    assert b"Traceback" not in parent.communicate(timeout=30)[1]
    assert parent.returncode == status
    wait_for(lambda: all(map(is_gone, family)), 10)
    assert list(scratch.iterdir()) == []
    assert not (tmp_path / "out").exists()


def test_audits_from_several_threads_do_not_mix():
    def found(count):
        audit = parity.audit(labels(count, 2, 1, 6), **LABELS)
        frame = audit.to_frame()
        rows = frame[frame.statistic == "true_positives"]
        return audit.verdict, rows.python.item(), rows.r.item()

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(found, range(1, 13))) == [("pass", n, n) for n in range(1, 13)]


def test_the_users_r_settings_do_not_reach_the_runtime(asah_csv, tmp_path):
    home = tmp_path / "家 home"
    (home / "library" / "pROC").mkdir(parents=True)
    (home / "library" / "pROC" / "DESCRIPTION").write_text("Package: pROC\nVersion: 0.1\n")
    (home / ".Rprofile").write_text("cat('hello'); mean <- function(...) 0; stop('no')")
    (home / ".Renviron").write_text(f"R_LIBS='{home / 'library'}'\n")
    (home / "rpy2.py").write_text("raise SystemExit")
    command("report", asah_csv, *ASAH, "--out", tmp_path / "plain")
    done = run_parity(
        *("report", asah_csv, *ASAH, "--out", home / "报告 1"),
        cwd=home,
        HOME=home,
        PARITY_HOME=managed.home(),
        TMPDIR=home,
        R_HOME=home,
        R_LIBS=home / "library",
        R_PROFILE_USER=home / ".Rprofile",
        CONDA_PREFIX=home,
        LC_ALL="C",
        LANGUAGE="de",
        PATH=os.environ["PATH"] + os.pathsep + os.fsdecode(b"/caf\xe9/bin"),
        **{"LATIN_1": os.fsdecode(b"caf\xe9"), os.fsdecode(b"NAM\xc9"): "value"},
    )
    assert done.returncode == 0
    for part in ("checks", "r_printouts", "id"):
        assert stored(home / "报告 1")[part] == stored(tmp_path / "plain")[part]


def test_r_cannot_read_the_pipe_that_brings_its_requests(runtime, tmp_path, monkeypatch):
    source = tmp_path / "reads.R"
    source.write_text("reads <- function() list(lines = c(readLines(file('stdin')), 'end'))")
    monkeypatch.setattr(worker, "INVENTORY", source)
    with closing(worker.Worker(runtime)) as process:
        assert process.call("reads", 60) == {"lines": ["end"]}


def test_one_worker_returns_tens_of_thousands_of_vectors():
    # Under `make test-old-r`, rpy2's memoryview() would crash the worker before the end.
    process = pool.take(choice.obtain(Machine(), Progress()))
    try:
        numbers = {f"n{number}": float(number) for number in range(1000)}
        for _ in range(30):
            found = process.call("list", 60, **numbers)
        assert {name: struct.unpack("d", each)[0] for name, each in found.items()} == numbers
    finally:
        pool.give_back(process)

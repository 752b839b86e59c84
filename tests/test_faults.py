"""Faults, with real processes: R dies, hangs or raises; the parent is stopped; a write fails."""

import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from click.testing import CliRunner
from support import COMMAND, environment, labels, run_parity, stored

import parity
from parity.cli import cli
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.reference import choice, managed, pool, worker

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


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def sabotage(monkeypatch, tmp_path):
    """Real R workers, whose step for the Matthews correlation runs the given code."""

    def arrange(code):
        source = tmp_path / "sabotage.R"
        source.write_text(f"matthews_correlation <- function(...) {{ {code} }}")
        pool.shut_down()
        monkeypatch.setattr(worker, "STATISTICS", (*worker.STATISTICS, source))

    yield arrange
    pool.shut_down()


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("stop('the moon is full')", "the moon is full"),
        ("message('last words'); tools::pskill(Sys.getpid(), 9)", "last words"),
        ("repeat {}", "no answer in 12 s"),
    ],
    ids=["raises", "is killed", "hangs"],
)
def test_losing_a_step_leaves_only_its_checks_unchecked(sabotage, asah_csv, tmp_path, code, said):
    sabotage(code)
    arguments = ["report", str(asah_csv), *ASAH, "--out", str(tmp_path / "out")]
    timeout = ["--timeout", "12"] if "repeat" in code else []
    done = CliRunner().invoke(cli, [*arguments, *timeout])
    assert done.exit_code == 3
    assert said in done.stderr
    assert said in (tmp_path / "out" / "report.html").read_text()
    results = stored(tmp_path / "out")
    assert results["verdict"] == "incomplete"
    assert [c["statistic"] for c in results["checks"] if c["status"] == "unchecked"] == ["mcc"]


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
    wait_for(lambda: any(sum(child.cpu_times()[:2]) > 3 for child in children()))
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
    run_parity("report", asah_csv, *ASAH, "--out", tmp_path / "plain")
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
    )
    assert done.returncode == 0
    for part in ("checks", "r_printouts", "id"):
        assert stored(home / "报告 1")[part] == stored(tmp_path / "plain")[part]


@pytest.fixture
def earlier(tmp_path):
    """A folder with a whole report in it, and the results of another audit beside it."""
    parity.compute(labels(9, 1, 1, 9), **LABELS).write(tmp_path / "out", pdf=False)
    (tmp_path / "out" / "report.pdf").write_bytes(b"%PDF- (parity-report-0123)")
    (tmp_path / "out" / "notes.txt").write_text("mine")
    parity.compute(labels(1, 9, 9, 1), **LABELS).write(tmp_path / "next", pdf=False)
    (tmp_path / "next" / "audit.toml").unlink()  # `render` writes none
    return tmp_path / "out"


def render_over(folder, **popen):
    arguments = ["render", folder.parent / "next" / "results.json", "--out", folder, "--no-pdf"]
    return subprocess.run(
        [*popen.pop("command", COMMAND), *arguments],
        env=environment(),
        capture_output=True,
        text=True,
        **popen,
    )


def test_a_full_disk_leaves_the_earlier_report_whole(earlier):
    before = contents(earlier)
    done = render_over(
        earlier, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
    )
    assert done.returncode == 3
    assert "Cannot write to" in done.stderr
    assert contents(earlier) == before
    assert sorted(path.name for path in earlier.iterdir()) == sorted(before)


def test_an_unwritable_folder_leaves_the_earlier_report_whole(earlier):
    before = contents(earlier)
    earlier.chmod(0o555)
    # Root writes anywhere, unless it gives up that right.
    unprivileged = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    done = render_over(earlier, command=[*unprivileged, *COMMAND])
    earlier.chmod(0o755)
    assert done.returncode == 3
    assert "Permission denied" in done.stderr
    assert contents(earlier) == before


KILLED_AT = """
import os, sys
from parity.cli import main
name, left, number = sys.argv.pop(1), int(sys.argv.pop(1)), int(sys.argv.pop(1))
real = getattr(os, name)
def call(*arguments):
    global left
    left -= 1
    if left == 0:
        os.kill(os.getpid(), number)
    return real(*arguments)
setattr(os, name, call)
main()
"""


def killed_at(folder, call, count, stop=signal.SIGKILL):
    command = [sys.executable, "-c", KILLED_AT, call, str(count), str(int(stop))]
    return render_over(folder, command=command).returncode


def test_a_kill_while_writing_leaves_the_earlier_report_whole(earlier):
    before = contents(earlier)
    assert killed_at(earlier, "fsync", 2) == -9
    assert contents(earlier) == before


@pytest.mark.parametrize("renames", [2, 8])
def test_a_kill_between_renames_never_mixes_two_reports_and_loses_nothing(earlier, renames):
    before = contents(earlier)
    assert killed_at(earlier, "rename", renames) == -9
    left = {name: content for name, content in contents(earlier).items() if name != "notes.txt"}
    assert len({before.get(name) == content for name, content in left.items()}) == 1
    # The next write first puts the earlier report back, even if it then fails.
    assert killed_at(earlier, "fsync", 1) == -9
    assert contents(earlier) == before


def test_a_termination_between_renames_waits_for_them(earlier):
    assert killed_at(earlier, "rename", 2, signal.SIGTERM) == 143
    assert contents(earlier) == contents(earlier.parent / "next") | {"notes.txt": b"mine"}


def test_no_old_pdf_stays_beside_a_new_report(earlier):
    render_over(earlier)
    assert contents(earlier) == contents(earlier.parent / "next") | {"notes.txt": b"mine"}


def test_a_file_that_we_did_not_write_is_never_removed(earlier):
    (earlier / "report.pdf").write_bytes(b"%PDF- my thesis")
    render_over(earlier)
    assert (earlier / "report.pdf").read_bytes() == b"%PDF- my thesis"
    before = contents(earlier)
    with pytest.raises(parity.InputError, match="parity did not write it"):
        parity.compute(labels(1, 2, 3, 4), **LABELS).write(earlier)
    assert contents(earlier) == before


def test_one_worker_returns_tens_of_thousands_of_vectors():
    # Under `make test-old-r`, rpy2's memoryview() would crash the worker before the end.
    process = pool.take(choice.obtain(Machine(), Progress()))
    try:
        first = process.call("bridge_asah", 60)
        assert all(process.call("bridge_asah", 60) == first for _ in range(4000))
    finally:
        pool.give_back(process)

"""Installing parity, and finding or installing R. These download from the package registries."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest
from support import COMMAND, ROOT, command, environment, labels, pdf_pages, run_parity, stored

import parity
from parity.model.machine import Machine
from parity.model.progress import Announcer
from parity.reference.bridge import pool
from parity.reference.install import choice, managed
from parity.reference.install.diagnosis import diagnose
from parity.reference.install.installer import is_complete
from parity.reference.runtime import made_for


def run(*words, **more):
    done = subprocess.run(words, capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def remove_later(folder):
    """Removing gigabytes of small files can take longer than the tests."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["sh", "-c", 'rm -rf "$0" &', folder], check=True, **quiet)


@pytest.fixture
def no_r(tmp_path):
    """The environment of a machine that has no R at all."""
    return {"PARITY_HOME": tmp_path / "empty", "PARITY_R": "", "R_HOME": "", "PATH": tmp_path}


def test_doctor_names_what_it_found(runtime):
    done = run_parity("doctor", "--json")
    facts = json.loads(done.stdout)
    assert (done.returncode, facts["ok"], facts["problems"]) == (0, True, [])
    assert list(facts["optional"]) == ["boot", "survey", "survival", "PropCIs", "vcd"]
    assert all(facts["optional"].values())
    assert list(facts["add_on"]) == ["riskRegression", "prodlim", "geepack", "metafor", "rms"]
    assert not facts["optional"].keys() & facts["versions"].keys()
    assert run(facts["rscript"], "-e", "cat(format(getRversion()))") == facts["versions"]["R"]


def test_doctor_gives_the_mend_and_installs_nothing(no_r):
    done = run_parity("doctor", **no_r)
    assert done.returncode == 3
    assert "Run: parity setup" in done.stdout
    assert not no_r["PARITY_HOME"].exists()


def test_without_r_the_report_is_written_and_marked(no_r, tmp_path):
    no_r["PATH"] = os.defpath if not shutil.which("R", path=os.defpath) else no_r["PATH"]
    done = run_parity("demo", "--offline", "--out", tmp_path / "out", **no_r)
    assert done.returncode == 3
    assert "NOT CHECKED" in done.stdout
    assert "parity setup" in done.stderr
    results = stored(tmp_path / "out")
    assert results["verdict"] == "incomplete"
    assert {(check["status"], check["r"]) for check in results["checks"]} == {("unchecked", None)}
    pages = pdf_pages(tmp_path / "out" / "report.pdf")
    assert all("NOT CHECKED" in page and "PASS" not in page for page in pages)


@pytest.mark.parametrize("name", ["system", "no-such-prefix"])
def test_a_named_runtime_is_never_swapped_for_the_managed_one(runtime, no_r, tmp_path, name):
    no_r["PARITY_HOME"] = managed.home()
    done = run_parity("demo", "--r", name, "--no-pdf", "--out", tmp_path / "out", **no_r)
    assert done.returncode == 3
    assert stored(tmp_path / "out")["provenance"]["r"] == {}


def test_no_network_gives_a_clear_message(no_r):
    with socket.socket() as closed:  # ours, and not listening
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        names = "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"
        done = run_parity("setup", **no_r, **dict.fromkeys(names, proxy), NO_PROXY="", no_proxy="")
    assert done.returncode == 3
    assert "Check the network" in done.stderr


@pytest.fixture(scope="module")
def fresh_home(tmp_path_factory):
    """An install that was killed halfway, and then two first runs at once."""
    folder = tmp_path_factory.mktemp("install")
    home = folder / "缓存 cache"
    env = environment(PARITY_HOME=home, PARITY_R="managed")
    first = subprocess.Popen([*COMMAND, "setup"], env=env, stderr=subprocess.DEVNULL)
    while not list(home.glob("runtime-*/lib/*")):
        assert first.poll() is None
        time.sleep(0.05)
    first.kill()
    first.wait()
    halfway = run_parity("doctor", PARITY_HOME=home, PARITY_R="managed")
    runs = [
        subprocess.Popen(
            [*COMMAND, "demo", "--no-pdf", "--out", folder / name],
            env=env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        for name in "ab"
    ]
    said = [each.communicate(timeout=900)[1] for each in runs]
    yield home, halfway, [each.returncode for each in runs], said
    remove_later(home)


def test_an_interrupted_install_is_noticed_and_redone_once(fresh_home):
    home, halfway, statuses, said = fresh_home
    assert halfway.returncode == 3
    assert statuses == [0, 0], said
    assert sorted("MB to download" in text for text in said) == [False, True]
    assert len([path for path in home.iterdir() if path.is_dir()]) == 1


@pytest.fixture
def copy(fresh_home, tmp_path):
    """The runtime in another folder, whose path holds the old one. Hard links spare the disk."""
    (original,) = (path for path in fresh_home[0].iterdir() if path.is_dir())
    prefix = tmp_path / "moved (1)" / original.relative_to(original.anchor)
    shutil.copytree(original, prefix, symlinks=True, copy_function=os.link)
    yield prefix
    assert made_for(original) is None
    pool.shut_down()
    remove_later(tmp_path / "moved (1)")


def uninstall(prefix, *packages):
    for package in packages:
        shutil.rmtree(prefix / "lib" / "R" / "library" / package)
        (record,) = prefix.glob(f"conda-meta/r-{package.lower()}-[0-9]*.json")
        record.unlink()


def test_a_moved_runtime_is_mended_and_what_it_cannot_give_is_unchecked(copy, tmp_path):
    uninstall(copy, "yardstick")
    before = command("doctor", "--r", copy)
    assert (before.exit_code, "was moved from" in before.stdout) == (3, True)
    done = command("demo", "--r", copy, "--offline", "--no-pdf", "--out", tmp_path / "out")
    assert done.exit_code == 3
    assert "was moved from" in done.stderr
    assert done.stderr.count('r-yardstick, or install.packages(c("yardstick")) in R') == 1
    status = {check["statistic"]: check["status"] for check in stored(tmp_path / "out")["checks"]}
    assert {status[id] for id in ("mcc", "brier", "log_loss", "pr_curve")} == {"unchecked"}
    assert {status[id] for id in ("accuracy", "auc")} == {"match"}
    advice = command("doctor", "--r", copy).stdout
    assert "r-yardstick" in advice
    # An R that is not ours to change is told which packages of the add-on it lacks.
    assert 'install.packages(c("riskRegression", "geepack", "metafor", "rms"))' in advice
    # Rscript has the path compiled in, and the launcher has it as text.
    assert run(copy / "bin" / "Rscript", "-e", "cat(R.home())") == str(copy / "lib" / "R")


def test_the_released_runtime_serves_offline_and_then_moves_over(copy, monkeypatch, capsys):
    uninstall(copy, "boot", "survey", "PropCIs", "vcd")
    released = copy.rename(copy.with_name("runtime-c9676f14"))
    monkeypatch.setenv("PARITY_HOME", str(copy.parent))
    monkeypatch.delenv("PARITY_R", raising=False)
    for _ in range(2):
        assert choice.obtain(Machine(offline=True), Announcer()).prefix == released
    assert capsys.readouterr().err.count("Using the R runtime of an earlier parity") == 1
    audit = parity.audit(labels(5, 2, 1, 6), truth="truth", pred="pred", offline=True)
    assert audit.verdict == "pass"
    rows = labels(5, 2, 1, 6) | {"patient": list("abcdefg" * 2)}
    audit = parity.audit(rows, truth="truth", pred="pred", cluster="patient", offline=True)
    assert audit.verdict == "incomplete"
    assert "no package called ‘survey’. To install it, run: parity setup" in repr(audit)
    found = diagnose(Machine())
    assert (found.problems, found.optional["survey"]) == ([], "")
    assert found.notes[-1].endswith("Run: parity setup")

    updated = choice.obtain(Machine(), Announcer())
    assert updated.prefix == managed.runtime_prefix()
    assert "an earlier parity installed: 4 packages" in capsys.readouterr().err
    assert not (released / "lib" / "R" / "library" / "survey").exists()
    assert is_complete(released)
    released.rename(released.with_name("deleted"))
    assert all(choice.versions(updated).values())
    gets_the_add_on_when_an_audit_needs_it(updated, capsys)


def gets_the_add_on_when_an_audit_needs_it(runtime, capsys):
    """Part of the test above, which has a runtime without it."""
    rows = {"time": [1, 2, 3, 4], "status": [1, 0, 1, 0], "risk": [0.6, 0.2, 0.3, 0.4]}
    options = {"truth": "status", "time": "time", "horizon": 3, "score": "risk"}
    audit = parity.audit(rows, **options, offline=True)
    assert audit.verdict == "incomplete"
    assert "‘riskRegression’. To install it, run: parity setup --with-add-on" in repr(audit)
    assert "--offline forbids the download" in capsys.readouterr().err
    for _ in range(2):
        audit = parity.audit(rows, **options)
        assert (audit.verdict, audit.value("auc")) == ("pass", pytest.approx(0.4))
    assert capsys.readouterr().err.count("MB to download") == 1
    provenance = audit._results.provenance
    assert provenance.r["riskRegression"]
    assert "r-riskregression" in {package.name for package in provenance.packages}
    assert not (runtime.prefix / "bin" / "pandoc").exists()


WITHOUT_SYSTEM_PANGO = """
import sys, parity
from parity.report.pdf import pango
pango.system_has_pango = lambda: False
parity.compute({"y": [0, 1, 1], "p": [0, 1, 0]}, truth="y", pred="p").write(sys.argv[1])
print(open("/proc/self/maps").read())
"""


def test_the_pdf_can_use_the_runtimes_pango(tmp_path):
    managed.install(Announcer())
    maps = run(sys.executable, "-c", WITHOUT_SYSTEM_PANGO, tmp_path, env=environment())
    pango = re.findall(r"(?m)/.*/lib(?:pango[\w.-]*|harfbuzz(?:-[a-z]+)?|fontconfig)\.so.*$", maps)
    assert pango
    assert all(str(managed.runtime_prefix().resolve()) in line for line in pango)
    assert "Confusion matrix" in pdf_pages(tmp_path / "report.pdf")[0]


@pytest.fixture(scope="module")
def clean_python(tmp_path_factory):
    """A new environment, and a new repository of the project's files."""
    folder = tmp_path_factory.mktemp("packaging")
    for name in ("parity", "templates"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / "project" / name, ignore=ignored)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder / "project")
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        run("git", *words, cwd=folder / "project")
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    yield folder / "venv" / "bin", folder / "project"
    remove_later(folder)


def outside_the_clone(**changes):
    left_out = "PYTHONPATH", "PYTHONDONTWRITEBYTECODE"
    return {name: value for name, value in environment(**changes).items() if name not in left_out}


def installed_demo(binaries, folder, *options, **changes):
    run(binaries / "parity", "demo", *options, cwd=folder, env=outside_the_clone(**changes))
    assert stored(folder / "reports" / "demo")["verdict"] == "pass"
    return folder / "reports" / "demo"


def pip(binaries, *words, **changes):
    python = "--python", binaries / "python"
    run(sys.executable, "-m", "pip", "--quiet", *python, *words, env=outside_the_clone(**changes))


def test_a_built_wheel_runs_the_demo_from_an_empty_folder(runtime, clean_python, tmp_path):
    binaries, project = clean_python
    run(sys.executable, "-m", "build", "--outdir", project.parent / "dist", project)
    pip(binaries, "install", "--no-compile", *(project.parent / "dist").glob("r_parity-*.whl"))
    assert "PASS" in pdf_pages(installed_demo(binaries, tmp_path) / "report.pdf")[0]


def test_an_install_from_git_runs_the_demo_with_the_users_own_r(runtime, clean_python, tmp_path):
    binaries, project = clean_python
    own = {
        "PATH": f"{runtime.rscript.parent}{os.pathsep}{os.environ['PATH']}",
        "PARITY_HOME": tmp_path / "none",
        "PARITY_R": "",
    }
    pip(binaries, "uninstall", "--yes", "r-parity")
    from_git = f"r-parity[system-r] @ git+file://localhost{project}"
    pip(binaries, "install", "--no-compile", from_git, **own, RPY2_CFFI_MODE="ABI")
    folder = installed_demo(binaries, tmp_path, "--no-pdf", "--offline", **own)
    provenance = stored(folder)["provenance"]
    assert provenance["r"]["runtime"] == "system"
    assert {"base", "caret", "ggplot2"} < {package["name"] for package in provenance["packages"]}

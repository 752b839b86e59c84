"""The display and the completions in a real kernel, and the keywords in a real type checker."""

import os
import re
import subprocess
import sys
from html import unescape

import pytest
from jupyter_client.manager import start_new_kernel
from support import environment

SETUP = """
import parity
y = ["<b>no</b>", "yes"] * 20
p = [(n % 2 + n % 5) / 6 + 0.05 for n in range(40)]
audit = parity.audit(truth=y, score={"<i>$a$": p}, positive="yes", require="sensitivity>=0.9")
"""


@pytest.fixture(scope="module")
def kernel(tmp_path_factory, runtime):
    folder = tmp_path_factory.mktemp("notebook")
    manager, client = start_new_kernel(env=environment(IPYTHONDIR=folder), cwd=folder)
    yield client
    client.stop_channels()
    manager.shutdown_kernel()


def shown(kernel, code):
    """What a cell displays, by media type. Anything on stderr or stdout would show there too."""
    outputs = []
    reply = kernel.execute_interactive(code, output_hook=outputs.append, timeout=600)
    assert reply["content"]["status"] == "ok", reply["content"]
    assert [each["content"] for each in outputs if each["msg_type"] == "stream"] == []
    [result] = (each for each in outputs if each["msg_type"] == "execute_result")
    return result["content"]["data"]


def test_a_notebook_shows_the_verdicts_the_summary_and_the_report_folded(kernel):
    html = shown(kernel, SETUP + "audit")["text/html"]
    lead, _, folded = html.partition("<details>")
    text = " ".join(unescape(re.sub("<[^>]+>", " ", lead)).split())
    assert text.startswith("PASS Python agrees with R on all")
    assert "NOT MET Acceptance criteria not met: 1 of 1. sensitivity>=0.9" in text
    assert "rows taken as independent" in text
    # 12 of the 20 positives score above 0.5, and 12 of the 20 negatives below. The bounds are
    # Wilson's lower one, and the exact upper one at 90%, which is wider than Wilson's.
    assert "Sensitivity 0.6000 (0.3866 to 0.7829) Specificity 0.6000 (0.3866 to 0.7829)" in text
    assert "<i>$a$" in text
    assert "<i>" not in html
    report = unescape(re.search(r'<iframe [^>]*sandbox srcdoc="([^"]*)"', folded)[1])
    assert '<base href="about:srcdoc">' in report
    assert "Acceptance criteria not met" in report

    assert "<svg" in shown(kernel, 'audit.figure("roc")')["image/svg+xml"]
    assert "<th>estimate</th>" in shown(kernel, "audit.summary()")["text/html"]


@pytest.mark.parametrize(
    ("typed", "offered"), [("parity.audit(thre", "threshold="), ("parity.comp", "compute")]
)
def test_a_notebook_completes_keywords_and_names(kernel, typed, offered):
    # Jedi reads the stub, as mypy does below. Without it, the kernel reads the signature.
    shown(kernel, "%config Completer.use_jedi = False\nimport parity; parity.audit")
    matches = kernel.complete(typed, reply=True, timeout=600)["content"]["matches"]
    assert any(match.endswith(offered) for match in matches)


CALLS = """
import numpy as np
import parity

y, p = np.array([0, 1]), [0.2, 0.7]
audit = parity.audit(truth=y, score={"a": p}, threshold={"a": 0.3}, positive=1, by=["x", "y"])
parity.compute("cases.csv", truth="y", proba="p_", level=0.9, previous=audit).figure().save("a.png")
parity.audit(treshold=0.5)  # wrong
parity.audit(level="high")  # wrong
parity.compute(interval="wald")  # wrong
parity.adit  # wrong
audit.warnings + 1  # wrong
"""
# These take most of mypy's time, and no keyword's type comes from them.
QUICK = """
[mypy]
[mypy-pandas.*,parity.outputs,parity.load.*,parity.report.*,parity.reference.*,parity.store.*]
follow_imports = skip
follow_imports_for_stubs = True
"""


def test_mypy_takes_right_calls_and_finds_wrong_ones(tmp_path):
    (tmp_path / "calls.py").write_text(CALLS, encoding="utf-8")
    # On the path but outside the folder, parity counts as installed, and so needs py.typed.
    (tmp_path / "mypy.ini").write_text(QUICK, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--cache-dir", os.devnull, "calls.py"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    wrong = {at for at, line in enumerate(CALLS.splitlines(), 1) if line.endswith("# wrong")}
    assert {int(at) for at in re.findall(r"calls.py:(\d+): error", done.stdout)} == wrong, (
        done.stdout
    )

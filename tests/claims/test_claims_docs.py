"""The examples in the docs, and the mends in the report, are run as they are printed."""

import re
from math import nan

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from support import ROOT

from parity.catalogue.causes import CAUSES
from parity.claims.read.values import parse

PAGE = (ROOT / "docs/why-python-and-r-disagree.md").read_text(encoding="utf-8")
EXAMPLE = re.compile(r"(.+)  # (\S+)")

R_NAMES_IN_MENDS = """
positive <- "1"; negative <- "0"; threshold <- 0.5; hits <- 8; total <- 12
prevalence <- 0.1; statistic <- 16; readers <- 1:5; classes <- 0:2; names <- letters[1:3]
curve <- roc(truth, score); model <- knn3(truth ~ score, data)
"""
OF_MANY_CLASSES = ("undefined", "macro_f1", "balanced", "ovr", "brier", "column", "name", "absent")
OF_MANY_CLASSES += ("background",)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def blocks(language, page=PAGE):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def examples(language):
    """The code that makes the data, and every later line with the value that it states."""
    setup, *others = blocks(language)
    return setup, [EXAMPLE.fullmatch(line).groups() for line in "".join(others).splitlines()]


def assert_as_stated(stated, values):
    found = zip(stated, values, strict=True)
    assert [(code, got) for (code, text), got in found if not parse(text).fits(got, "real")] == []


def test_the_page_has_a_section_with_examples_for_each_cause():
    sections = re.findall(r"^### [^\n]*`(\w+)`\n(.*?)(?=^##)", PAGE, re.MULTILINE | re.DOTALL)
    assert sorted(cause for cause, text in sections if EXAMPLE.search(text)) == sorted(CAUSES)


def test_the_python_examples_and_mends():
    setup, stated = examples("python")
    names = {}
    exec(setup, names)
    assert_as_stated(stated, [float(eval(code, names)) for code, _ in stated])
    features = names["score"][:, None]
    names |= {"positive": 1, "threshold": 0.5, "hits": 8, "total": 12, "value": 0.7, "X": features}
    names |= {"sensitivity": 0.8, "specificity": 0.7, "prevalence": 0.1}
    names |= {"classes": [2, 0, 1], "names": ["c", "a", "b"], "statistic": 16, "readers": [1, 2]}
    names["outcome"] = names["time"]
    names["model"] = LogisticRegression().fit(features, names["truth"])
    many = {"truth": names["truth3"], "prediction": names["prediction3"]}
    for id, cause in CAUSES.items():
        given = names | many if id.startswith(OF_MANY_CLASSES) else names.copy()
        given["probabilities"] = names["proba3"]
        exec(f"result = {cause.python}", given)
        assert np.size(given["result"])


@pytest.mark.current_r
def test_the_r_examples_and_mends(rscript, tmp_path):
    setup, stated = examples("r")
    shown = [f'cat(sprintf("%.17g\\n", as.numeric({code})))' for code, _ in stated]
    many = "truth <- truth3; prediction <- prediction3; probabilities <- proba3"
    mends = [
        f"local({{{many if id.startswith(OF_MANY_CLASSES) else ''}\n{cause.r}\n}})"
        for id, cause in CAUSES.items()
    ]
    script = tmp_path / "page.R"
    script.write_text("\n".join([setup, *shown, R_NAMES_IN_MENDS, *mends]))
    printed = rscript(f"source('{script}')").split()
    assert_as_stated(stated, [nan if text == "NA" else float(text) for text in printed])


def test_the_failure_shown_in_the_manual_is_the_real_one():
    manual = (ROOT / "docs/claims.md").read_text(encoding="utf-8")
    names = {}
    exec(blocks("python", manual)[-1], names)
    with pytest.raises(AssertionError) as raised:
        names["test_recall"]()
    assert blocks("text", manual)[-1].strip() in str(raised.value)

"""reproduce.R, under plain Rscript."""

import os
import re
import subprocess
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from handoff_support import (
    ASSUMED,
    AWKWARD,
    KEEP_LABELS,
    NEW_KINDS,
    assert_verify,
    contents,
    edit,
    readings,
    reseal,
    study,
    unpack,
)
from support import FORMULA, MARKUP, multiclass, scored

import parity
from parity.catalogue.plan import plan_of
from parity.doubts import WORDS
from parity.handoff import r_text
from parity.reference import sources


@pytest.fixture
def reproduce(runtime):
    """From another folder, in the C locale, and with no Python on the path."""

    def run(folder):
        return subprocess.run(
            [runtime.rscript, "--vanilla", folder / "reproduce.R"],
            env={"PATH": os.defpath, "LC_ALL": "C", "HOME": str(folder.parent)},
            cwd=folder.parent,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    return run


def bundled(audit, tmp_path):
    assert audit.verdict == "pass"
    audit.write(tmp_path / "out", pdf=False, handoff=True)
    return unpack(tmp_path / "out" / "handoff.zip", tmp_path / "with space")


@pytest.fixture(scope="module")
def plain():
    return parity.audit(scored(), truth="truth", score="risk")


def awkward_binary():
    rows = scored()
    misread = 0.550586532362976  # by R, as decimal text
    rows["risk"][:5] = misread, np.nextafter(misread, 0), np.nextafter(misread, 1), misread, 5e-324
    data = {
        "真值": np.where(rows["truth"] == "yes", FORMULA, "NA"),
        'a "b", `c`\n)': rows["risk"],
        "=marker": rows["marker"],
        "row": np.where(rows["site"] == "North", MARKUP, "阴性"),
    }
    options = {"truth": "真值", "score": ['a "b", `c`\n)', "=marker"], "by": "row"}
    options |= {"positive": FORMULA, "threshold": misread, "prevalence": 1 / 3}
    return data, options | KEEP_LABELS | {"assume": list(WORDS)}


SLOW = {"truth": "truth", "score": ["risk", "marker"], "bootstrap": 20, "venkatraman": 20}
SLOW |= {"seed": -7, "level": 0.9, "partial_auc": (0.7, 1), "at_specificity": 0.9}
SLOW |= {"smooth": True, "power": 0.8, "threshold": 0.5} | ASSUMED
DESIGN = {"truth": "truth", "score": "marker", "direction": {"marker": "lower"}, "threshold": -4}
DESIGN |= {"comparator": "reading", "equivocal": "unsure", "cluster": "patient"}
DESIGN |= {"weight": "sampled", "fold": "fold", "by": "site", "baseline": "site=South"}
KINDS = ["awkward", "many classes", "slow", "design", "matrix", "readers", *NEW_KINDS]


def studies(folder):
    rows = pd.DataFrame(study())
    rows.assign(site=rows.site.mask(rows.index % 9 == 0)).to_csv(folder / "gaps.csv", index=False)
    rows.to_csv(folder / "d.csv", index=False)
    (folder / "m.csv").write_text(",+,-\n+,26,14\n-,15,58\n")
    yield awkward_binary()
    yield (
        multiclass(AWKWARD),
        {"truth": "truth", "proba": "p_", "assume": list(WORDS)} | KEEP_LABELS,
    )
    yield scored(), SLOW
    yield folder / "d.csv", DESIGN | {"carry": "patient"} | ASSUMED
    yield None, {"matrix": folder / "m.csv", "rows": "prediction", "positive": "+"}
    yield readings()
    for name, options in NEW_KINDS.items():
        yield folder / ("gaps.csv" if name == "own rows" else "d.csv"), options | ASSUMED


@pytest.fixture(scope="module")
def reproduced(runtime, tmp_path_factory):
    """Each study's bundle. One R runs all their scripts, since the packages load slowly."""
    top, made = tmp_path_factory.mktemp("scripts"), {}
    for name, (data, options) in zip(KINDS, studies(top), strict=True):
        audit = parity.audit(data, **options)
        made[name] = audit, bundled(audit, top / name)
    code = (
        "for (at in commandArgs(TRUE)) { setwd(at); writeLines(con = '../printed', "
        "capture.output(try(source('reproduce.R', new.env()), outFile = stdout()))) }"
    )
    subprocess.run(
        [runtime.rscript, "--vanilla", "-e", code, *(folder for _, folder in made.values())],
        env={"PATH": os.defpath, "LC_ALL": "C", "HOME": str(top)},
        check=True,
    )
    return made


@pytest.mark.parametrize("name", KINDS)
def test_r_alone_reproduces_every_check_and_the_bundle_verifies(reproduced, name):
    audit, folder = reproduced[name]
    printed = (folder.parent / "printed").read_text("latin-1")
    checks = [check for check in audit._results.checks if check.family != "original"]
    assert f"PASS. R agrees with Python on all {len(checks)} checks" in printed, printed[-2000:]
    assert len(re.findall(r"  (match|both undefined)$", printed, re.M)) == len(checks)
    last = next(c.python for c in reversed(checks) if c.python and not c.curve)
    assert f"{last:.12g}" in printed
    assert ("Watched limits" in printed) == (name == "no decision")
    assert (folder / "reproduce.R").read_bytes().isascii()
    assert "the printed numbers" not in assert_verify(folder, 0)


@pytest.mark.parametrize("name", ["design", "own rows", "no decision", "follow-up", "labels"])
def test_r_has_read_the_original_and_reads_it_again_on_request(reproduced, name):
    audit, folder = reproduced[name]
    assert audit._results.file_not_read is None
    if name == "own rows":
        given = "--data", audit._run.data_path
        assert "what R found in the original" not in assert_verify(folder, 0, more=given)


CRITERIA = {
    "accuracy>=0.1": {"met"},
    "prevalence>=0.5": {"met"},
    "prevalence>0.5": {"missed"},
    "0.9<=auc[model=risk, group=*]<=0.91": {"missed"},
    "auc_difference[model=risk, versus=marker]>0": {"met"},
    "auc_difference[model=marker, versus=risk]>0": {"missed"},
    "auc_difference_upper[model=marker, versus=risk]<0.5": {"met"},
    "abs(auc_difference[model=marker, versus=risk])<=0.001": {"missed"},
    "fpr[model=risk]<=0.45": {"met"},
    "change(auc[model=risk])==0": {"met"},
}


def test_it_judges_the_criteria_and_leaves_data_frames(rscript, tmp_path):
    rows = scored() | {"id": [f"{number:03}" for number in range(40)], "times": [1, 1, 2, 2] * 10}
    options = {"truth": "truth", "score": ["risk", "marker"], "by": "site", "carry": "id"}
    options |= {"weight": "times", "weight_type": "frequency", "assume": list(WORDS)}
    earlier = parity.audit(rows, **options)
    audit = parity.audit(rows, **options, previous=earlier, require=list(CRITERIA))
    folder = bundled(audit, tmp_path)
    printed = rscript(
        f"setwd('{folder}'); source('reproduce.R'); "
        "for (name in c('cases', 'results', 'criteria')) write.csv(get(name), name); "
        "cat(sapply(cases, class), sapply(results[c('python', 'r')], class), fill = TRUE); "
        "criteria$reported[1] <- 'missed'; "
        "cat(try(conclude(results, criteria, nrow(results), character()), silent = TRUE))"
    )
    assert "NOT MET. Acceptance criteria met in R: 6 of 10." in printed
    assert "integer factor numeric numeric factor integer character numeric numeric" in printed
    assert "FAIL. The criterion accuracy>=0.1 does not fare as the report says." in printed
    cases, results, criteria = (pd.read_csv(folder / n) for n in ("cases", "results", "criteria"))
    assert list(cases)[1:] == ["row", "truth", "risk", "marker", "site", "times", "id"]
    assert list(cases["risk"]) == pytest.approx(np.repeat(rows["risk"], rows["times"]))
    assert list(results["statistic"]) == list(audit.to_frame()["statistic"])
    assert criteria.groupby("criterion")["status"].agg(set).to_dict() == CRITERIA
    assert list(criteria["value"]) == pytest.approx(list(audit.to_frame("criteria")["r"]))


def test_a_changed_row_fails_on_the_numbers_even_with_a_new_manifest(plain, reproduce, tmp_path):
    folder = bundled(plain, tmp_path)
    edit(folder / "data.csv", '1,"yes"', '1,"no"')
    reseal(folder)
    done = reproduce(folder)
    assert done.returncode == 1
    assert re.search(r"^accuracy .* DIFFERENT$", done.stdout, re.M)
    assert "PASS" not in done.stdout


def test_a_change_that_moves_no_statistic_fails_too(plain, reproduce, tmp_path):
    folder = bundled(plain, tmp_path)
    edit(folder / "data.csv", '1,"yes"', '99,"yes"')
    done = reproduce(folder)
    assert done.returncode == 1
    assert "FAIL. data.csv has changed since the audit." in done.stderr


def test_each_kind_of_wrong_expectation_is_caught(plain, reproduce, tmp_path):
    folder = bundled(plain, tmp_path)
    lines = [line.split(",") for line in (folder / "expected.csv").read_text().splitlines()]
    named = {line[1].strip('"'): line for line in reversed(lines)}
    shifted = plain.value("auc") + 1e-10
    named["auc"][-2:] = repr(shifted), shifted.hex()
    named["kappa"][-2:] = "NA", "NA"
    named["mcc"][-2:] = "", ""
    lines.remove(named["brier"])
    (folder / "expected.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    points = (folder / "expected_curves.csv").read_text().splitlines()
    inner = 20 + next(at for at, p in enumerate(points) if p.startswith(named["roc_curve"][0]))
    points[inner] = f"{named['roc_curve'][0]},0x1.23p-1"
    points = [point for point in points if not point.startswith(named["pr_curve"][0])]
    (folder / "expected_curves.csv").write_text("\n".join(points) + "\n")
    reseal(folder)
    done = reproduce(folder)
    assert done.returncode == 1
    assert dict(re.findall(r"^(\w+) .* (DIFFERENT|MISSING)$", done.stdout, re.M)) == {
        "auc": "DIFFERENT",
        "kappa": "DIFFERENT",
        "roc_curve": "DIFFERENT",
        "mcc": "MISSING",
        "pr_curve": "MISSING",
    }
    assert f"but expected.csv has {len(lines) - 1}" in done.stderr


def test_it_holds_the_bridges_own_code_and_no_row(plain, tmp_path):
    plain.write(tmp_path, pdf=False, handoff=True)
    text = contents(tmp_path / "handoff.zip")["reproduce.R"].decode()
    for source in sources.STATISTICS:
        assert source.read_text().strip() in text
    assert max(Counter(re.findall(r"^(\w+) <- ", text, re.M)).values()) == 1
    for score in scored()["risk"].tolist():
        assert repr(score)[:9] not in text
        assert score.hex() not in text


@pytest.mark.parametrize(
    "options",
    [
        {"pred": "pred"},
        {"pred": "pred", "proba": "p_", "by": "many"},
        {"pred": "pred", "score": ["risk", "marker"], "by": ["site", "many"], "agreement": True},
        {"score": "marker", "direction": "lower", "bootstrap": 5, "by": "site"},
    ],
)
def test_the_calls_planned_from_stored_results_are_the_bridges(options):
    rows = scored()
    rows |= {"pred": rows["truth"][::-1], "p_yes": rows["risk"], "p_no": 1 - rows["risk"]}
    rows["many"] = np.minimum(np.arange(40) // 3, 10)
    audit = parity.compute(rows, truth="truth", **options, assume=list(WORDS))
    assert [task.key for task in plan_of(audit._results)] == [c.key for c in audit._results.checks]


def test_r_reads_our_literals_exactly(rscript, tmp_path):
    numbers = [0.1, 0.95, -3.0, 123456.7891, 0.550586532362976, 1e-300, 5e-324, 1.7e308]
    texts = [*AWKWARD, "\x1b😀\u202e", "长" * 12_000]
    (tmp_path / "literals.R").write_text(
        "exactly <- function(hex, about) as.numeric(hex)\n"
        "show <- function(bytes) cat(paste(bytes, collapse = ''), fill = TRUE)\n"
        f"show(writeBin({r_text.literal(numbers)}, raw()))\n"
        f"for (text in {r_text.literal(texts)}) show(charToRaw(text))\n"
    )
    first, *rest = map(bytes.fromhex, rscript(f"source('{tmp_path}/literals.R')").split())
    assert np.frombuffer(first).tolist() == numbers
    assert [each.decode() for each in rest] == texts

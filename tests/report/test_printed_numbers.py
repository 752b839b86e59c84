"""Every number that a reader sees is its check's, under the right model, class, group and axis."""

import dataclasses
import re
from functools import cache
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from printed import Proof, shows
from printed_figures import hold_chart
from printed_tables import hold_table
from reader import Reading
from report_support import two_classes
from support import RELEASED

import parity
from parity import engine
from parity.report.branding.files import Branding
from parity.report.content import matrix, plain_words
from parity.report.content.entries import Lookup
from parity.report.figures import plot
from parity.report.html.document import report_html
from parity.report.html.templates import TEMPLATES
from parity.store import results_file


def many_classes():
    random = np.random.default_rng(5)
    truth = random.choice(3, 160, p=[0.5, 0.3, 0.2])
    odds = np.exp(1.4 * np.eye(3)[truth] + random.normal(size=(160, 3)) + [0, 0.5, -0.2])
    names = np.array(["cat", "dog", "fox"])
    frame = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns="gamma_" + names)
    return frame.assign(truth=names[truth], site=random.choice(["north", "south"], 160))


BINARY = {"truth": "truth", "positive": "sick", "missing": "drop"}


def subgroups():
    require = ["auc_lower>=0.6", "sensitivity[group=*]>=0.62"]
    return parity.audit(
        two_classes(), **BINARY, score=["alpha", "beta"], by="site", require=require
    )


def claims(run):
    right = parity.compute(two_classes(), **BINARY, score="alpha").value
    written = {
        "sensitivity": f"{right('ppv'):.4f}",
        "ppv": f"{right('sensitivity'):.4f}",
        "auc": f"{right('auc'):.3f}",
        "kappa": "0.12345",
    }
    return run(two_classes(), **BINARY, score="alpha", claims=written)


def disagreement():
    """Python is wrong in every third number."""

    def faulty(*arguments):
        readings = sound(*arguments)
        for key in sorted(readings.values, key=str)[::3]:
            if not isinstance(value := readings.values[key], np.ndarray):
                readings.values[key] = value + 1 if value >= 2 and value % 1 == 0 else value * 0.93
        return readings

    sound = engine.compute
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "compute", faulty)
        return subgroups()


def design():
    """With a sensitivity of 1 in one group, where the design's interval needs its fallback."""
    rows = two_classes().dropna()
    rows = rows.assign(patient=rows.index // 3, load=1 + rows.index % 7 / 3)
    rows.loc[(rows.site == "west") & (rows.truth == "sick"), "alpha"] = 0.9
    design = {"cluster": "patient", "weight": "load", "baseline": "site=south"}
    return parity.audit(rows, **BINARY, **design, score="alpha", by="site")


def risk_model():
    rows = two_classes()
    rows = rows.assign(
        part=np.tile(["early", "late"], 75), band=np.where(rows.beta > 0.5, "shaky", "sound")
    )
    options = {
        "fold": "part",
        "grade": "band",
        "prevalence": 0.1,
        "bootstrap": 5,
        "assume": "few-replicates",
    }
    return parity.compute(rows, **BINARY, **options, score="alpha")


def equivocal():
    rows = two_classes()
    calls = np.select([rows.beta > 0.6, rows.beta > 0.5], ["sick", "unsure"], "well")
    options = {"comparator": "reader", "equivocal": "unsure"}
    return parity.compute(rows.assign(reader=calls), **BINARY, **options, score="alpha")


def change():
    with TemporaryDirectory() as folder:
        parity.compute(two_classes(90), **BINARY, score="alpha").write(folder, pdf=False)
        previous = f"{folder}/results.json"
        return parity.compute(two_classes(), **BINARY, score="alpha", previous=previous)


AUDITS = {
    "two classes": lambda: parity.audit(two_classes(), **BINARY, score="alpha", at_specificity=0.8),
    "many classes": lambda: parity.audit(many_classes(), truth="truth", proba="gamma_", by="site"),
    "subgroups": subgroups,
    "claims": lambda: claims(parity.audit),
    "claims without R": lambda: claims(parity.compute),
    "disagreement": disagreement,
    "design": design,
    "risk model": risk_model,
    "equivocal": equivocal,
    "change": change,
    "chosen threshold": lambda: parity.compute(
        two_classes(), **BINARY, score="alpha", threshold="youden"
    ),
}


def proved(results, for_pdf):
    proof = Proof(results, report_html(results, for_pdf=for_pdf))
    for table in proof.reading.tables:
        hold_table(proof, table)
    for figure in proof.reading.figures:
        hold_chart(proof, figure)
    proof.hold_prose()
    return proof


@cache
def results_of(name):
    return AUDITS[name]()._results


@pytest.mark.parametrize("name", AUDITS)
def test_every_number_on_paper_is_its_checks(name):
    results = results_of(name)
    proof = proved(results, for_pdf=True)
    assert not proof.faults, "\n".join(proof.faults[:20])
    assert proof.count > 100
    assert all(each.text.strip() in proof.reading.printouts for each in results.r_printouts)


@pytest.mark.parametrize("name", ["many classes", "disagreement", "design", "risk model"])
def test_every_number_on_screen_is_its_checks_and_none_is_lost(name):
    results = results_of(name)
    proof = proved(results, for_pdf=False)
    assert not proof.faults, "\n".join(proof.faults[:20])
    assert {c.key for c in results.checks if not c.curve} <= {key for key, _ in proof.held}


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("0.634", 26 / 41, 0.6346),
        ("−1.2e−5", -1.24e-5, 1.24e-5),
        ("41", 41, 41.4),
        ("< 0.001", 0.0002, 0.002),
        ("undefined", None, 0),
    ],
)
def test_a_printed_number_stands_only_for_what_rounds_to_it(text, right, wrong):
    assert shows(text, right)
    assert not shows(text, wrong)


def test_page_one_counts_the_evidence_unless_the_results_are_too_old_to_have_it():
    released = results_file.read(RELEASED / "results.json")
    assert "values:" not in report_html(released)
    kinds = ["withheld"] * 2 + ["derived"] * 5 + ["package"] * len(released.checks)
    checks = [replace(c, evidence=kind) for c, kind in zip(released.checks, kinds, strict=False)]
    said = " ".join(
        text for text, _ in Reading(report_html(replace(released, checks=checks))).prose
    )
    assert f"{len(checks) - 7} from a package, 5 derived by our R code, 2 withheld" in said


def test_a_design_is_stated_with_what_it_leaves_out_and_what_it_changes():
    results = results_of("design")
    reading = Reading(report_html(results, for_pdf=True))
    said = [text for text, _ in reading.prose]
    stated = "Design: 146 rows in 49 clusters (patient); sampling weights (load); effective size"
    assert any(text.startswith(stated) for text in said)
    assert any("within a cluster" in text for text in said)
    tables = {table.headings[0]: table for table in reading.tables}
    names, reason = (cell.text for cell in tables["Left out under this design"].rows[0])
    assert ("p, McNemar" in names, reason) == (True, str(results.left_out[0].reason))
    forest = next(
        t for t in reading.tables if any(r[0].text == "Sensitivity, all rows" for r in t.rows)
    )
    west = [row[-1].text for row in forest.rows if row[0].text == "west"]
    assert any(re.fullmatch(r"1\.000 \(0\.\d+ to 1\.000\)[*§]", text) for text in west)
    assert re.search(r"§ Interval of|\* Widened", forest.after)
    printouts = [text for text in said if "::" in text and " · alpha" in text]
    assert [text.endswith("rows only") for text in printouts] == [True, True]


def _swapped_ends(sound):
    def interval(lookup, check, stem, digits=3):
        found = sound(lookup, check, stem, digits)
        return found and dataclasses.replace(found, checks=found.checks[::-1])

    return interval


FAULTS = {
    "the ends of an interval change places": (Lookup, "interval", _swapped_ends),
    "a matrix is drawn transposed": (
        matrix,
        "matrix",
        lambda sound: (
            lambda rows, columns, counts, *rest: sound(
                rows, columns, {at[::-1]: count for at, count in counts.items()}, *rest
            )
        ),
    ),
    "a curve is drawn a tenth too low": (
        plot.Plot,
        "add",
        lambda sound: (
            lambda self, mark, points, *rest: sound(
                self, mark, [(x, 0.9 * y if mark == "line" else y) for x, y in points], *rest
            )
        ),
    ),
    "the conclusion gives the misses for the hits": (
        plain_words,
        "per_hundred",
        lambda sound: lambda share: sound(1 - share),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_planted_in_the_report_is_caught(fault, monkeypatch):
    owner, name, spoil = FAULTS[fault]
    results = results_of("two classes")
    monkeypatch.setattr(owner, name, spoil(getattr(owner, name)))
    assert proved(results, for_pdf=True).faults


def test_a_fault_planted_in_the_template_is_caught():
    """The renderer turns each table's cells around."""
    source = (TEMPLATES / "blocks.html.j2").read_text(encoding="utf-8")
    spoilt = source.replace("in row.cells %}", "in row.cells[:1] + row.cells[:0:-1] %}")
    assert spoilt != source
    results, branding = results_of("two classes"), Branding(overrides={"blocks.html.j2": spoilt})
    proof = Proof(results, report_html(results, for_pdf=True, branding=branding))
    (gains,) = (table for table in proof.reading.tables if table.headings[0] == "Gains and lift")
    hold_table(proof, gains)
    assert proof.faults

"""junit.xml, as a CI server reads it."""

from xml.etree import ElementTree

from support import scored

import parity
from parity.report import junit


def cases(*suites):
    root = ElementTree.fromstring(junit.as_xml(suites))
    return [(case.get("classname"), case.get("name"), case) for case in root.iter("testcase")]


def test_no_two_tests_share_a_name(tmp_path):
    rows = scored()
    # Two models' places are spelled alike, and so are the two groups once they are made legal.
    rows |= {"risk, yes": rows["risk"], "site": ["a\x07", "a\\x07"] * 10 + ["b"] * 20}
    (tmp_path / "claims.txt").write_text("accuracy = 0.12\naccuracy = 0.13\n")
    options = {"truth": "truth", "by": "site", "require": ["auc>=0.5", "auc>=0.5"]}
    one = parity.compute(rows, **options, score="risk", claims=tmp_path / "claims.txt")
    two = parity.compute(rows, **options, score=["risk", "risk, yes"])
    for audit in (one, two):
        names = [name for _, name, _ in cases(*junit.suites(audit._run.results))]
        assert len(set(names)) == len(names) > len(audit.to_frame())
    twice = cases(*junit.suites(one._run.results), *junit.suites(one._run.results))
    assert len({case[:2] for case in twice}) == len(twice)
    assert sum(title == "claimed numbers" for title, *_ in twice) == 2


def test_a_failed_difference_says_which_is_subtracted_from_which():
    audit = parity.compute(
        scored(),
        truth="truth",
        score=["risk", "marker"],
        require="auc_difference[versus=marker]>0.9",
    )
    _, name, case = cases(*junit.suites(audit._run.results))[0]
    assert name == "auc_difference[versus=marker]>0.9 [risk, against marker] (risk minus marker)"
    value = audit.value("auc_difference", versus="marker")
    assert f"It is risk minus marker. Python: {value!r}." in case[0].text

"""`parity.audit` and `parity.compute`, as programs call them."""

import inspect
import pydoc
import re
import runpy
import sys
from dataclasses import fields

import pandas as pd
import pytest
from support import ROOT, labels, scored

import parity
from parity.api.wording import reworded
from parity.model.delivery import Delivery
from parity.model.settings import Settings


def test_a_frame_a_mapping_and_a_path_give_the_same_checks(tmp_path):
    data = labels(14, 1, 2, 13)
    pd.DataFrame(data).to_csv(tmp_path / "data.csv", index=False)
    first, *others = (
        parity.audit(source, truth="truth", pred="pred").to_frame()
        for source in (data, pd.DataFrame(data), tmp_path / "data.csv")
    )
    # Only a file can be read by R as well, which adds checks.
    assert all(
        first.equals(o[~o.statistic.str.startswith("file_")].reset_index(drop=True)) for o in others
    )
    assert "rpy2" not in sys.modules


def test_compute_gives_the_same_numbers_but_never_a_pass():
    options = {"truth": "truth", "pred": "pred"}
    alone = parity.compute(labels(14, 1, 2, 13), **options)
    checked = parity.audit(labels(14, 1, 2, 13), **options)
    assert (alone.verdict, checked.verdict) == ("incomplete", "pass")
    assert alone.to_frame().python.equals(checked.to_frame().python)
    assert alone.to_frame().r.isna().all()
    assert "NOT CHECKED" in alone._repr_html_()


def test_mistakes_in_python_calls_name_the_mend():
    with pytest.raises(parity.InputError, match="Did you mean 'threshold'"):
        parity.compute(labels(1, 1, 1, 1), truth="truth", pred="pred", treshold=0.5)
    data = labels(2, 1, 1, 1) | {"other": ["yes"] * 5}
    audit = parity.compute(data, truth="truth", pred=["pred", "other"])
    assert audit.value("recall", model="other") == 1
    with pytest.raises(KeyError, match="2 checks fit"):
        audit.value("recall")
    with pytest.raises(KeyError, match="Did you mean 'recall'"):
        audit.value("recal")


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"level": 95}, "level= takes a number above 0 and below 1"),
        ({"sample_weight": [1]}, "no keyword 'sample_weight'. Did you mean 'weight'?"),
        ({"out": "here"}, "Call .write(folder)"),
        ({"timeout": 0}, "timeout= takes"),
        ({"truth": "trth"}, "truth=: there is no column 'trth'. Did you mean 'truth'?"),
        ({"require": "auc_boot_lower>0.5"}, "bootstrap="),
        ({"pdf": False, "attach_data": True}, "attach_data=True needs the PDF"),
    ],
)
def test_errors_speak_of_keywords_and_never_of_flags(given, told):
    with pytest.raises(parity.InputError, match=re.escape(told)) as refusal:
        parity.audit(scored(), **{"truth": "truth", "score": "risk"} | given)
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize(
    ("for_a_shell", "for_python"),
    [
        ("Give --missing drop to leave them out.", "Give missing='drop' to leave them out."),
        ("Remove it, or --no-pdf.", "Remove it, or pdf=False."),
        ("--smooth needs --score COL.", "smooth=True needs score=."),
        ("--rows truth|prediction", "rows='truth' or 'prediction'"),
        ("Add --missing-value -999 or --seed 2.", "Add missing_value=-999 or seed=2."),
        ("--positive a or --positive b.", "positive='a' or positive='b'."),
        ("Give --cluster too.", "Give cluster= too."),
        ("--by --fold takes a name", "by= fold= takes a name"),
        ("The label '--truth' isn't in --truth.", "The label '--truth' isn't in truth=."),
    ],
)
def test_a_flag_becomes_a_keyword_and_the_users_text_stays(for_a_shell, for_python):
    assert reworded(for_a_shell) == for_python


@pytest.mark.parametrize("function", [parity.audit, parity.compute])
def test_help_shows_every_option_with_its_type(function):
    parameters = inspect.signature(function).parameters
    text = pydoc.render_doc(function, renderer=pydoc.plaintext)
    for item in (*fields(Settings), *fields(Delivery)):
        assert f"{item.name}: {parameters[item.name].annotation} = " in text
        assert re.search(rf"(?m)^ +{item.name}: [A-Z]?", function.__doc__)
    assert "level: float | None = 0.95" in text
    assert "**" not in text
    assert "--" not in text


def test_dir_lists_the_public_names():
    assert set(dir(parity)) == set(parity.__all__) >= {"audit", "compute", "Audit", "InputError"}


def test_the_stub_for_type_checkers_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "typed_calls.py"))
    assert script["STUB"].read_text(encoding="utf-8") == script["stub"](), "Run `make docs`."


def test_arrays_by_position_are_answered_with_their_keywords():
    with pytest.raises(TypeError, match="truth=y, score=p"):
        parity.compute([0, 1], [0.2, 0.7])
    with pytest.raises(parity.InputError, match="give them as truth="):
        parity.compute([0, 1], score=[0.2, 0.7])


def test_a_matrix_in_memory_may_be_given_by_its_keyword():
    audit = parity.compute(matrix=[[5, 1], [2, 7]], rows="truth", positive=2)
    assert audit.value("recall") == 7 / 9

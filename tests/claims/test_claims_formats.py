"""Every form that claims come in, made by the program that prints it."""

import json

import numpy as np
import pandas as pd
import pytest
from claim_support import Audited, audited, many_classes, r_vectors, two_classes
from sklearn import metrics as sk

from parity import InputError

DATA = ("seed 1", "five classes")


def assert_all_match(audit, claims, count):
    assert [claim.status for claim in audit.judge(claims)] == ["match"] * count


def as_frame(report):
    return pd.DataFrame(report).T


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize(
    "form",
    [dict, json.dumps, repr, pd.DataFrame, as_frame, lambda report: as_frame(report).to_csv()],
)
def test_classification_report_as_a_dict(data, form):
    d = audited(data).data
    report = sk.classification_report(d.truth, d.pred, output_dict=True)
    assert_all_match(audited(data), form(report), 4 * (d.truth.nunique() + 2) + 1)
    swapped = sk.classification_report(d.pred, d.truth, output_dict=True)
    wrong = [claim for claim in audited(data).judge(form(swapped)) if claim.status != "match"]
    assert {claim.causes[0] for claim in wrong} == {"swapped_arguments"}


def test_a_short_value_in_an_unrounded_report_is_exact():
    d = audited("seed 1").data
    report = sk.classification_report(d.truth, d.pred, output_dict=True)
    report["1"]["f1-score"] = round(report["1"]["f1-score"], 1)
    assert audited("seed 1").failing(report) == {"1 / f1-score": "mismatch"}


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("digits", [1, 2, 5])
def test_a_notebooks_output_pasted_whole(data, digits):
    d = audited(data).data
    classes = d.truth.nunique()
    pasted = (
        f"Accuracy: {sk.accuracy_score(d.truth, d.pred)}\n\nConfusion matrix:\n"
        f"{sk.confusion_matrix(d.truth, d.pred)}\n\nClassification report:\n"
        f"{sk.classification_report(d.truth, d.pred, digits=digits)}"
    )
    assert_all_match(audited(data), pasted, 1 + classes**2 + 4 * (classes + 2) + 2)


@pytest.mark.parametrize(
    "names", [("grade 1", "grade 10", "no tumour"), ("-1", "1", "2"), ("良性", "恶性", "<b>")]
)
def test_labels_with_spaces_signs_and_markup(names):
    d = many_classes(2)[["truth", "pred"]].map(names.__getitem__)
    audit = Audited(d, truth="truth", pred="pred")
    assert_all_match(audit, sk.classification_report(d.truth, d.pred), 22)
    assert_all_match(audit, sk.confusion_matrix(d.truth, d.pred), 9)
    assert_all_match(audit, pd.crosstab(d.truth, d.pred).to_string(), 9)


@pytest.mark.parametrize("kind", [bool, float])
def test_reports_of_boolean_and_float_labels(kind):
    d = audited("seed 1").data
    report = sk.classification_report(d.truth.astype(kind), d.pred.astype(kind))
    assert_all_match(audited("seed 1"), report, 18)


@pytest.fixture(scope="module")
def printed(rscript, tmp_path_factory):
    calls = {
        "right": ("seed 1", 'confusionMatrix(pred, truth, "1", mode = "everything")'),
        "default": ("seed 1", "confusionMatrix(pred, truth)"),
        "swapped": ("seed 1", 'confusionMatrix(truth, pred, "1")'),
        "both": ("seed 1", "confusionMatrix(truth, pred)"),
        "vectors": ("seed 1", 'with(confusionMatrix(pred, truth, "1"), c(overall, byClass))'),
        "roc": ("seed 1", "pROC::roc(truth, score, ci = TRUE)"),
        "partial": ("seed 1", "pROC::roc(truth, score, partial.auc = c(100, 80), percent = TRUE)"),
        "wrapped": ("five classes", 'confusionMatrix(pred, truth, mode = "everything")'),
        "table": ("five classes", "table(pred, truth)"),
        "undefined": (
            "three, one never predicted",
            'confusionMatrix(pred, truth, mode = "prec_recall")',
        ),
    }
    code = "".join(
        f"{r_vectors(audited(data).data)}\nprint({call}); cat('@@')\n"
        for data, call in calls.values()
    )
    script = tmp_path_factory.mktemp("printed") / "print.R"
    script.write_text(f"library(caret); options(width = 55)\n{code}")
    outputs = rscript(f"source('{script}')").split("@@")[:-1]
    return {
        name: (audited(calls[name][0]), text) for name, text in zip(calls, outputs, strict=True)
    }


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("right", 4 + 7 + 11),
        ("vectors", 7 + 11),
        ("roc", 3 + 3),
        ("partial", 3 + 1),
        ("wrapped", 25 + 7 + 55),
        ("table", 25),
        ("undefined", 9 + 7 + 21),
    ],
)
def test_every_number_in_rs_printout_is_read_and_matches(printed, name, count):
    audit, text = printed[name]
    assert_all_match(audit, text, count)
    assert_all_match(audit, "".join(f"## {line}\r\n" for line in text.splitlines()), count)


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("default", ("other_positive_class",)),
        ("swapped", ("swapped_arguments",)),
        ("both", ("swapped_arguments", "other_positive_class")),
    ],
)
def test_carets_printout_of_a_mistake(printed, name, causes):
    audit, text = printed[name]
    claim = next(claim for claim in audit.judge(text) if claim.name == "Sensitivity")
    first = claim.explanations[0]
    assert (first.causes, first.rank, first.strength) == (causes, 1, "near_certain")
    assert ("'Positive' Class" in audit.failing(text)) == (name != "swapped")


def test_caret_drops_trailing_zeros_but_its_numbers_keep_their_digits(printed):
    audit, text = printed["right"]
    kappa = next(line for line in text.splitlines() if "Kappa" in line)
    short = f"Kappa : {float(kappa.split()[-1]):.1f}"
    assert audit.failing(text.replace(kappa, short)) == {"Kappa": "mismatch"}


@pytest.mark.parametrize("data", DATA)
def test_a_confusion_matrix_in_any_form(data):
    audit, d = audited(data), audited(data).data
    counts, labelled = sk.confusion_matrix(d.truth, d.pred), pd.crosstab(d.truth, d.pred)
    for form in (
        counts,
        counts.tolist(),
        repr(counts),
        json.dumps({"confusion_matrix": counts.tolist()}),
        "\n".join(",".join(map(str, row)) for row in counts),
        "\n".join(" ".join(map(str, row)) for row in counts),
        pd.DataFrame(counts),
        labelled,
        labelled.T,
        labelled.to_csv(),
        labelled.T.to_csv(),
        labelled.iloc[::-1].to_string(),
        pd.crosstab(d.truth, d.pred, margins=True),
    ):
        assert_all_match(audit, form, counts.size)
    wrong = [claim for claim in audit.judge(counts.T) if claim.status != "match"]
    assert {claim.causes[0] for claim in wrong} == {"swapped_arguments"}


@pytest.fixture(scope="module")
def known():
    """Recall 0.9 and specificity 0.86."""
    data = two_classes(1).iloc[:100].copy()
    data["truth"], data["pred"] = [1] * 50 + [0] * 50, [1] * 45 + [0] * 48 + [1] * 7
    return Audited(data, truth="truth", pred="pred")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"recall": 0.90, "specificity": 0.90}'),
        ("a.json", '{"test": {"recall": ["90%"], "specificity": "90%"}}'),
        ("a.json", '{"specificity": 0.86, "specificity": 0.90}'),
        ("a.toml", "# mine\nrecall = 0.90\nspecificity = 0.90"),
        ("a.csv", "name,value\nrecall,0.90\nspecificity,0.90\n"),
        ("a.csv", "Measure,Ours\nrecall,0.90\nspecificity,0.90\n"),
        ("a.csv", "\ufeffrecall,0.90\r\nspecificity,0.90\r\n"),
        ("a.csv", "recall;0,90\nspecificity;0,90"),
        ("a.csv", "recall,specificity\n0.90,0.90"),
        ("a.csv", ",recall,specificity\n0,0.90,0.90"),
        ("a.csv", ",0\nrecall,0.90\nspecificity,0.90"),
        ("a.csv", '"",".metric",".estimator",".estimate"\n"1","sens","binary",0.90\n'
                  '"2","spec","binary",0.90'),
        ("a.tsv", "recall\t0.90\nspecificity\t0.90"),
        ("a.txt", "Recall: 0.90, Specificity: 0.90"),
        ("a.txt", "recall         0.90\nspecificity    0.90\ndtype: float64"),
        ("a.txt", "- Recall: 0.90\n- Specificity: 0.90"),
        ("a.md", "| Metric | Value |\n|---|---|\n| Recall | 0.90 |\n| Specificity | 0.90 |"),
        ("a.txt", "{'recall': np.float64(0.90), 'specificity': 0.90}"),
    ],
)  # fmt: skip
def test_files_keep_their_trailing_zeros(known, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    for source in (tmp_path / name, str(tmp_path / name), content.lstrip("\ufeff")):
        assert [claim.status for claim in known.judge(source)] == ["match", "mismatch"]


def test_series_lists_and_intervals(known):
    assert_all_match(known, pd.Series({"recall": 0.9, "TN": 43}), 2)
    assert_all_match(known, pd.DataFrame({"metric": ["recall"], "value": [0.9]}), 1)
    assert_all_match(known, {"recall": np.array([0.86, 0.9])}, 2)
    assert_all_match(known, {"recall_ci": (0.786, 0.957)}, 2)
    assert_all_match(known, "Sensitivity: 90.0% (95% CI 78.6-95.7%)", 3)
    assert_all_match(known, "recall: 0.90 [0.79, 0.96]", 3)


@pytest.mark.parametrize(
    ("claims", "words"),
    [
        ({}, "hold no number"),
        ("Results\n\n", "hold no number"),
        ("absent.json", "Cannot read the claims file 'absent.json'"),
        (0.9, "takes a mapping"),
        ({"recall": "high"}, "'recall' is 'high', which is not a number"),
        ({"recall": True}, "not a number"),
        ({"recall": [0.1, 0.2, 0.3]}, "list of 3 values"),
        ({"recall": 0.9, "specificity": {}}, "'specificity' has no value"),
        ('{"recall": 0.9,, }', "not valid JSON"),
        ("recall: 0.9\nspecificity: about 0.8 or so", "about 0.8 or so' cannot be read"),
        ("recall: 0.9\nspecificity: high", "cannot be read"),
        ("recall: 0.9\n# specificity: 0.1\n0.5", "'0.5' cannot be read"),
        ("recall,0.9\nspecificity,0.8,0.7,0.6", "has 4 cells"),
        ("recall,high\nspecificity,0.86", "not a number"),
        ("recall,0.9\nspecificity,", "not a number"),
        ("recall: 0.9\nspecificity, about 0.5 or so", "cannot be read"),
        ("[[43 7] [5 45]] and 0.5 more", "cannot be read"),
        ([[1, 2, 3], [4, 5, 6]], "must be 2 by 2"),
        ('{"a":' * 50 + "1" + "}" * 50, "nested too deeply"),
    ],
)
def test_bad_claims_are_refused_with_the_cause(known, claims, words):
    with pytest.raises(InputError, match=words):
        known.judge(claims)

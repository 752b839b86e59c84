"""What pandas, scikit-learn and R print from the right rows passes. One value changed, never."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from claim_support import Audited, many_classes, r_vectors, two_classes
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

LABELS = [(0, 1, 2), (1, 2, 3), (2, 10, 1), ("no", "yes", "not sure"), ("grade 1", "grade 2", "b")]
DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+(?![\d.]*e)")


def passes(audit, text):
    statuses = {claim.status for claim in audit.judge(text)}
    return statuses - {"ignored"} == {"match"}


def changed(text, value):
    """By two in the last place that counts, since halfway either neighbour is right."""
    number = Decimal(value[0])
    places = min(-number.as_tuple().exponent, 9)
    other = number + Decimal(2).scaleb(-places)
    return f"{text[: value.start()]}{other:f}{text[value.end() :]}"


def python_printouts(d, positive):
    t, p = d.truth, d.pred
    how = {"pos_label": positive} if t.nunique() == 2 else {"average": "macro"}
    scores = {"Recall": sk.recall_score(t, p, **how), "Accuracy": sk.accuracy_score(t, p)}
    scores["Cohen kappa"] = sk.cohen_kappa_score(t, p)
    long = pd.DataFrame({"Metric": list(scores), "Value": list(scores.values())})
    each = sk.precision_recall_fscore_support(t, p)
    by_class = pd.DataFrame(dict(zip(["precision", "recall", "f1", "support"], each, strict=True)))
    labelled = by_class.assign(label=np.unique(t))[["label", *by_class]]
    report = pd.DataFrame(sk.classification_report(t, p, output_dict=True))
    frames = [long, long[::-1], long[:1], pd.DataFrame([scores]), labelled, report, report.T]
    frames += [long.set_index("Metric"), labelled.set_index("label")]
    frames += [pd.crosstab(t, p, normalize="index"), pd.crosstab(p, t, normalize="all")]
    return [
        *(frame.round(4).to_string() for frame in frames),
        *(frame.to_csv() for frame in frames),
        long.to_string(index=False),
        long.to_string().strip(),
        long.to_json(),
        long.to_json(orient="records"),
        str(pd.Series(scores)),
        str(scores),
        str(pl.from_pandas(long)),
        f"recall: {each[1]!r}",
        str(sk.confusion_matrix(t, p, normalize="true")),
        sk.classification_report(t, p, digits=3),
    ]


@settings(max_examples=3, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6), st.sampled_from(LABELS), st.sampled_from([2, 3]), st.randoms())
def test_what_python_prints(seed, labels, classes, random):
    d = many_classes(seed, 150, classes)[["truth", "pred"]].map(labels.__getitem__)
    positive = random.choice(labels[:2]) if classes == 2 else None
    audit = Audited(d, with_r=False, truth="truth", pred="pred", positive=positive)
    for text in python_printouts(d, positive):
        assert passes(audit, text), text
        wrong = changed(text, random.choice(list(DECIMAL.finditer(text))))
        assert not passes(audit, wrong), wrong


R_CALLS = [
    'metric_set(sens, spec, accuracy, kap)(d, truth, estimate = pred, event_level = "second")',
    'as.data.frame(metric_set(ppv, j_index)(d, truth, estimate = pred, event_level = "second"))',
    'roc_auc(d, truth, score, event_level = "second")',
    'caret::confusionMatrix(pred, truth, "1")$byClass',
    'data.frame(t(caret::confusionMatrix(pred, truth, "1")$byClass))',
    'as.matrix(caret::confusionMatrix(pred, truth, "1")$overall)',
    "prop.table(table(truth, pred), 1)",
    "roc(truth, score, ci = TRUE, quiet = TRUE)",
    'roc(truth, score, levels = 1:0, direction = ">")',
    'coords(a, "best", ret = c("threshold", "specificity", "sensitivity", "accuracy", "npv"))',
    'coords(a, c(0.3, 0.6), input = "threshold", ret = c("threshold", "recall", "1-specificity"))',
    "ci.auc(a)",
]
R_TESTS = [
    "roc.test(a, b)",
    "roc.test(b, a)",
    "roc.test(roc(truth, rival, quiet = TRUE), roc(truth, score, quiet = TRUE))",
]


@pytest.fixture(scope="module")
def printed(rscript, tmp_path_factory):
    lines = ["suppressMessages({library(pROC); library(yardstick)}); options(width = 70)"]
    audits = []
    for seed in (1,):
        d = two_classes(seed, 150, 4).assign(site=["North", "South", "South"] * 50)
        d["rival"] = (d.score + np.random.default_rng(0).random(150)).round(4) / 2
        one = Audited(d, with_r=False, truth="truth", score="score")
        two = Audited(d, with_r=False, truth="truth", score=["score", "rival"])
        by_site = Audited(d, with_r=False, truth="truth", score="score", by="site")
        sites = "roc.test(roc(truth[!n], score[!n]), roc(truth[n], score[n]), paired = FALSE)"
        lines += [r_vectors(d), f"rival <- c{tuple(d.rival.tolist())}; n <- 1:150 %% 3 == 1"]
        lines += [
            "d <- data.frame(truth, pred, score); a <- roc(truth, score); b <- roc(truth, rival)"
        ]
        for audit, calls in ((one, R_CALLS), (two, R_TESTS), (by_site, [sites])):
            lines += [f"print({call}); cat('@@')" for call in calls]
            audits += [audit] * len(calls)
    script = tmp_path_factory.mktemp("printed") / "print.R"
    script.write_text("\n".join(lines), encoding="utf-8")
    return list(zip(audits, rscript(f"source('{script}')").split("@@")[:-1], strict=True))


def test_what_r_prints(printed):
    for audit, text in printed:
        assert passes(audit, text), text
        for value in list(DECIMAL.finditer(text))[::2][:3]:
            line = text[: value.start()].rpartition("\n")[2]
            # A threshold may move between two scores and still be true.
            if not ("threshold" in text and len(line.split()) == 1):
                assert not passes(audit, changed(text, value)), changed(text, value)


@pytest.mark.parametrize(
    "change",
    [
        lambda line: line.replace(" < ", " > "),
        lambda line: line.replace(" controls", "0 controls"),
        lambda line: line.replace(" cases", "0 cases"),
        lambda line: (
            line.replace("truth 0", "truth x")
            .replace("truth 1", "truth 0")
            .replace("truth x", "truth 1")
        ),
    ],
)
def test_what_proc_says_of_its_rows_is_a_claim(printed, change):
    audit, text = next(each for each in printed if "Data: " in each[1])
    assert not passes(audit, change(text))

"""Under a study design, no claim passes against a value for independent, equal rows."""

import numpy as np
import pandas as pd
import pytest
from claim_support import Audited, many_classes, two_classes
from scipy.stats import binomtest
from sklearn import metrics as sk

D = two_classes(5, 160, 3).assign(
    patient=np.arange(160) // 4,
    w=np.random.default_rng(5).uniform(0.5, 4, 160).round(2),
    times=np.arange(160) % 3 + 1,
    part=np.arange(160) % 4,
    site=["North"] * 70 + ["South"] * 90,
    rival=np.random.default_rng(6).random(160).round(3),
)
D["call"] = np.where(D.score.between(0.42, 0.55), "unsure", D.pred.astype(str))


def audit(data=D, **options):
    columns = {} if {"pred", "score", "proba"} & set(options) else {"score": "score"}
    # A column of patients or weights that no option names is a doubt.
    unused = {"patient", "w", "times", "part"} - set(map(str, options.values()))
    data = data.drop(columns=list(unused), errors="ignore")
    return Audited(data, with_r=False, truth="truth", **columns, **options)


def first_causes(audited, claims):
    return [claim.causes[:1] for claim in audited.judge(claims)]


def scores(d, weights=None, cut=0.5):
    how = {"sample_weight": weights}
    return {
        "recall": sk.recall_score(d.truth, d.score >= cut, **how),
        "f1_weighted": sk.f1_score(d.truth, d.score >= cut, average="weighted", **how),
        "kappa": sk.cohen_kappa_score(d.truth, d.score >= cut, **how),
        "roc_auc": sk.roc_auc_score(d.truth, d.score, **how),
        "log_loss": sk.log_loss(d.truth, d.score, **how),
    }


@pytest.mark.parametrize(("column", "kind"), [("w", "sampling"), ("times", "frequency")])
def test_weights(column, kind):
    weighted = audit(weight=column, weight_type=kind)
    assert weighted.failing(scores(D, D[column])) == {}
    assert weighted.failing({"threshold": 0.3, **scores(D, D[column], 0.3)}) == {}
    assert (
        weighted.failing(sk.classification_report(D.truth, D.pred, sample_weight=D[column])) == {}
    )
    assert (
        weighted.failing(str(sk.confusion_matrix(D.truth, D.pred, sample_weight=D[column]))) == {}
    )
    assert first_causes(weighted, scores(D)) == [("ignored_weights",)] * 5
    swapped = sk.recall_score(D.pred, D.truth, sample_weight=D[column])
    assert weighted.one("recall", swapped).causes[0] == "swapped_arguments"


def test_clusters():
    def lower(cut):
        found = D.score[D.truth == 1] >= cut
        return binomtest(int(found.sum()), len(found)).proportion_ci(method="wilson").low

    clustered, claim = audit(cluster="patient"), {"sensitivity_lower": lower(0.5)}
    assert clustered.failing(scores(D)) == audit().failing(claim) == {}
    assert first_causes(clustered, claim) == [("ignored_clusters",)]
    [both] = audit(cluster="patient", weight="w").judge(claim)
    assert both.causes == ("ignored_weights", "ignored_clusters")
    elsewhere = {"threshold": 0.3, "sensitivity_lower": lower(0.3)}
    assert audit().failing(elsewhere) == {}
    assert "sensitivity_lower" in clustered.failing(elsewhere)


def test_folds():
    folds = audit(fold="part")
    each = pd.DataFrame([scores(rows) for _, rows in D.groupby("part")])
    assert folds.failing(each.add_prefix("test_").to_string()) == {}
    assert folds.failing(pd.concat([each, each.agg(["mean", "std"])]).to_string()) == {}
    auc = each.roc_auc.to_numpy()
    lines = [f"Fold {at}: AUC = {value:.4f}" for at, value in enumerate(auc, 1)]
    pasted = "\n".join([*lines, f"AUC: {auc.mean():.4f} ± {auc.std():.4f}"])
    assert [claim.status for claim in folds.judge(pasted)] == ["match"] * 6
    assert list(folds.failing({"auc": auc[::-1]}).values()) == ["mismatch"] * 4
    assert folds.failing(f"AUC: {auc.mean():.4f} ± {auc.std() / 2:.4f}") == {
        "AUC / spread": "mismatch"
    }


def test_equivocal_results():
    unsure, clear = audit(pred="call", equivocal="unsure"), D[D.call != "unsure"]
    assert [c.status for c in unsure.judge(pd.crosstab(D.truth, D.call))] == ["match"] * 6
    recall = sk.recall_score(clear.truth, clear.pred)
    assert unsure.failing({"sensitivity at equivocal=excluded": recall}) == {}
    assert first_causes(unsure, {"sensitivity": recall}) == [("equivocal_results",)]


def test_graded_classes():
    d = many_classes(3)[["truth", "pred"]]
    graded = audit(d.map(["low", "mid", "high"].__getitem__), pred="pred", ordered="low,mid,high")
    assert graded.failing({"QWK": sk.cohen_kappa_score(d.truth, d.pred, weights="quadratic")}) == {}
    alphabetical = sk.cohen_kappa_score(graded.data.truth, graded.data.pred, weights="quadratic")
    assert first_causes(graded, {"QWK": alphabetical}) == [("kappa_weights",)]


def test_each_model_has_its_own_threshold_and_direction():
    two = audit(score=["score", "rival"], threshold=["0.4", "rival=0.7"], direction="rival=lower")
    right = {
        "score": {"threshold": 0.4, "recall": sk.recall_score(D.truth, D.score >= 0.4)},
        "rival": {"direction": "lower", "recall": sk.recall_score(D.truth, D.rival <= 0.7)},
    }
    assert [claim.status for claim in two.judge(right)] == ["match"] * 4
    wrong = {"rival": {"auc": sk.roc_auc_score(D.truth, D.rival)}}
    assert first_causes(two, wrong) == [("reversed_direction",)]


@pytest.mark.parametrize(
    "options",
    [
        {"score": ["score", "rival"], "by": "site", "baseline": "site=North", "prevalence": 0.1},
        {"cluster": "patient", "weight": "w", "fold": "part", "bootstrap": 100},
        {"pred": "call", "equivocal": "unsure"},
        {"grade": "site"},
        {"data": many_classes(3), "proba": "p", "ordered": "0,1,2", "bootstrap": 100},
    ],
)
def test_every_check_can_be_claimed_and_no_other_value_passes(options):
    audited = audit(**options)
    checks = [c for c in audited.results.checks if not c.curve and c.statistic != "count"]
    checks = [c for c in checks if c.statistic != "roc_thresholds"]
    names = [
        tuple(
            filter(
                None, (c.model, c.class_, c.group, c.versus and f"vs {c.versus}", c.at, c.statistic)
            )
        )
        for c in checks
    ]
    judged = audited.judge(dict(zip(names, (c.python for c in checks), strict=True)))
    # Where the AUC's own bound equals DeLong's, a claim of it is held against the latter.
    found, expected = (
        [c.key._replace(statistic=c.statistic.replace("_delong", "")) for c in each]
        for each in (judged, checks)
    )
    assert (found, {claim.status for claim in judged}) == (expected, {"match"})
    one_of_each = {c.statistic: name for c, name in zip(checks, names, strict=True)}
    one_of_each.pop("threshold", None)  # it would say where the others are
    wrong = audited.judge(dict.fromkeys([*one_of_each.values()][::5], "-7.654321"))
    assert [claim.name for claim in wrong if claim.status != "mismatch"] == []

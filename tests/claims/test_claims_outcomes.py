"""Claims on follow-up times, calibration, sites, readers and several labels a row."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from claim_support import Audited, many_classes, two_classes
from scipy.special import expit, logit
from scipy.stats import binomtest, chi2, norm
from sklearn import metrics as sk
from test_claims_cases import FILES

FOLLOWED = pd.read_csv(FILES / "follow_up.csv")
BY_THEN = FOLLOWED.eval("event == 1 and time <= 5")
D = two_classes(8, 400, 4).assign(site=list("abcde") * 80)
D["score"] = (D.score + (D.site == "a") * np.random.default_rng(0).random(400)) / 1.9


def first_causes(audit, claims):
    return [claim.explanations and claim.explanations[0].causes for claim in audit.judge(claims)]


@cache
def followed(truth="event"):
    options = {"time": "time", "horizon": 5, "positive": "1"}
    return Audited(FOLLOWED, with_r=False, truth=truth, score="risk", **options)


# From scikit-survival 0.28 and lifelines 0.30 on follow_up.csv. For the right values, the events
# after the horizon were censored, and ties of times were parted as the mend of `tied_times` says.
COUNTS = "np.int64(4035), np.int64(2488), np.int64(90), np.int64(346)"


@pytest.mark.parametrize(
    "claims",
    [
        f"concordance_index_censored: (np.float64(0.6169665809768637), {COUNTS})",
        f"Uno's C\n(np.float64(0.610883221236375), {COUNTS})",
        "cumulative_dynamic_auc: (array([0.68862576]), np.float64(0.6886257642410556))",
        "brier_score = (array([5]), array([0.22844292]))",
        {"concordance_index_ipcw": (0.610883221236375, 4264, 2579, 94, 0)},
        "Concordance = 0.62",
        "C-index: 0.617\n5-year AUC: 0.689\nBrier score at 5 years: 0.228",
        {"auc@5": 0.6886, "auc_at_5": 0.6886, "IPA": "8.4%"},
        "  model times   AUC    se\n1  risk     5 0.689 0.054",
    ],
)
def test_right_numbers_of_a_risk_model(claims):
    assert {claim.status for claim in followed().judge(claims)} == {"match"}


@pytest.mark.parametrize(
    ("name", "value", "causes"),
    [
        ("c-index", 0.6214501946086204, ("no_truncation",)),
        ("concordance_index", 0.37854980539137956, ("reversed_direction", "no_truncation")),
        ("concordance_index_ipcw", 0.6164675315968073, ("tied_times",)),
        ("concordance_index_ipcw", 0.6403511340006721, ("tied_times", "no_truncation")),
        ("cumulative_dynamic_auc", 0.689155671688967, ("tied_times",)),
        ("brier_score", "0.23697221", ("tied_times",)),
        ("concordance_index_ipcw", 0.6150817355520558, ("censoring_weights",)),
        ("brier_score", "0.2175099", ("censoring_weights",)),
        ("harrell_c", 4035 / (4035 + 2488), ("tied_risks",)),
        ("auc", sk.roc_auc_score(BY_THEN, FOLLOWED.risk), ("ignored_censoring",)),
        ("O/E", BY_THEN.mean() / FOLLOWED.risk.mean(), ("ignored_censoring",)),
        ("c-index", "0.9000", []),
    ],
)
def test_other_libraries_numbers_get_their_cause(name, value, causes):
    assert first_causes(followed(), {name: value}) == [causes or ()]


def test_competing_events_taken_as_censored():
    claims = {"observed_risk": 0.4751442, "harrell_c": 0.6169666}
    assert first_causes(followed("status"), claims) == [("competing_as_censored",)] * 2


@pytest.mark.parametrize(
    "text", ["3-year AUC: 0.689", "At 3 years\nAUC: 0.689", "time,AUC\n3,0.689"]
)
def test_a_number_for_another_horizon_does_not_pass(text):
    assert followed().failing(text)


@pytest.fixture(scope="module")
def sites():
    return Audited(D, with_r=False, truth="truth", score="score", site="site")


def gaps(bins):
    return D.assign(gap=D.truth - D.score).groupby(bins, observed=True)


def hosmer_lemeshow(bins):
    sums = gaps(bins).agg(gap=("gap", "sum"), e=("score", "sum"), n=("gap", "size"))
    return (sums.gap**2 / (sums.e * (1 - sums.e / sums.n))).sum()


def test_calibration_by_other_names_and_with_other_bins(sites):
    def error(bins):
        return gaps(bins).gap.sum().abs().sum() / len(D)

    width, deciles = pd.cut(D.score, np.linspace(0, 1, 11)), pd.qcut(D.score, 10)
    statistic = hosmer_lemeshow(deciles)
    right = {
        "Expected calibration error": error(width),
        "HL statistic": statistic,
        "Hosmer-Lemeshow p": f"{chi2.sf(statistic, 10):.6g}",
        "Brier skill score": 1 - sk.brier_score_loss(D.truth, D.score) / D.truth.var(ddof=0),
    }
    assert sites.failing(right) == {}
    wrong = {"ECE": error(deciles), "HL": hosmer_lemeshow(width)}
    assert first_causes(sites, wrong) == [("calibration_bins",)] * 2
    eight = {"hosmer_lemeshow_p_value": f"{chi2.sf(statistic, 8):.6g}"}
    assert first_causes(sites, eight) == [("fitted_degrees_of_freedom",)]


def test_val_probs_names_and_rs_loess(sites, rscript, tmp_path):
    D.to_csv(tmp_path / "d.csv")
    printed = rscript(
        f"d <- read.csv('{tmp_path / 'd.csv'}'); p <- d$score; y <- d$truth;"
        "gap <- abs(p - approx(lowess(p, y, iter = 0), xout = p, ties = mean)$y);"
        "z <- sum((y - p) * (1 - 2 * p)) / sqrt(sum((1 - 2 * p)^2 * p * (1 - p)));"
        "print(c(Emax = max(gap), E90 = quantile(gap, 0.9, names = FALSE), Eavg = mean(gap),"
        "  `S:z` = z, `S:p` = 2 * pnorm(-abs(z))));"
        "cat('ICI:', mean(abs(fitted(loess(y ~ p)) - p)))"
    )
    *right, loess = sites.judge(printed)
    assert [claim.status for claim in right] == ["match"] * 5
    assert loess.causes[0] == "other_smoother"


def delong(rows):
    wins = np.subtract.outer(*(rows.score[rows.truth == y].to_numpy() for y in (1, 0)))
    wins = (np.sign(wins) + 1) / 2
    return wins.mean(), sum(wins.mean(1 - k).var(ddof=1) / wins.shape[k] for k in (0, 1))


def test_pooled_values_and_another_way_to_pool(sites):
    own = {c.key[:1] + c.key[3:4]: c.python for c in sites.results.checks}
    right = {
        "Pooled AUC": own["auc_pooled", None],
        "AUC prediction interval lower": own["auc_new_site_lower", None],
        "site a": {"auc": sk.roc_auc_score(D.truth[::5], D.score[::5])},
        "pooled slope": {"95% CI upper": own["calibration_slope_pooled_upper", None]},
    }
    assert sites.failing(right) == {}
    auc, variance = np.array([delong(rows) for _, rows in D.groupby("site")]).T
    weights = (auc * (1 - auc)) ** 2 / variance
    lower = expit(np.average(logit(auc), weights=weights) - norm.ppf(0.975) / weights.sum() ** 0.5)
    assert first_causes(sites, {"pooled auc lower": lower}) == [("pooling_method",)]


def test_a_reader_study():
    random = np.random.default_rng(2)
    rows = pd.MultiIndex.from_product([range(40), list("pqrs"), ["aided", "alone"]]).to_frame(False)
    rows.columns = "case", "reader", "mode"
    rows["truth"] = rows.case % 2
    rows["score"] = expit(rows.truth * (1 + (rows.reader == "p")) + random.normal(size=len(rows)))
    options = {"truth": "truth", "score": "score", "cluster": "case", "by": "mode"}
    study = Audited(rows, with_r=False, reader="reader", **options)
    each = rows.groupby(["mode", "reader"]).apply(lambda d: sk.roc_auc_score(d.truth, d.score))
    mean = each.groupby("mode").mean()
    right = {"aided": {"mean AUC": mean.aided}, "AUC difference": mean.aided - mean.alone}
    assert study.failing(right) == {}
    pooled = rows[rows["mode"] == "aided"]
    wrong = {"aided": {"auc": sk.roc_auc_score(pooled.truth, pooled.score)}}
    assert first_causes(study, wrong) == [("readers_as_fixed",)]


def test_a_chosen_threshold_is_judged_on_the_rows_that_chose_it():
    d = D.assign(logit=logit(D.score))
    audit = Audited(d, with_r=False, truth="truth", score="logit", by="site")
    fpr, tpr, cuts = sk.roc_curve(d.truth, d.logit, drop_intermediate=False)
    called = d.logit >= cuts[(tpr - fpr).argmax()]
    report = audit.judge(sk.classification_report(d.truth, called.astype(int), digits=4))
    assert {claim.status for claim in report} == {"match"}
    assert "apparent" in {claim.at for claim in report}
    own = {"site=b": {"recall": sk.recall_score(d.truth[1::5], called[1::5])}}
    assert audit.failing(own | {"matrix": sk.confusion_matrix(d.truth, called)}) == {}
    assert first_causes(audit, {"recall": sk.recall_score(called, d.truth)}) == [
        ("swapped_arguments",)
    ]


def test_without_a_threshold_only_a_stated_one_gives_a_table():
    audit = Audited(D, with_r=False, truth="truth", score="score", threshold="none")
    recall = sk.recall_score(D.truth, D.score >= 0.3)
    assert audit.failing({"threshold": 0.3, "recall": recall}) == {}
    assert audit.failing({"recall@0.3": recall}) == {}
    assert "--threshold" in str(audit.one("recall", recall).notes[-1])
    assert audit.one("auc", sk.roc_auc_score(D.truth, -D.score)).causes[0] == "reversed_direction"


def test_a_textbook_interval_passes_as_well_as_the_widened_one():
    d = D[:30]
    audit, found = (
        Audited(d, with_r=False, truth="truth", score="score"),
        d.score[d.truth == 0] < 0.5,
    )
    for method in ("wilson", "exact"):
        low = binomtest(int(found.sum()), len(found)).proportion_ci(method=method).low
        assert audit.one("specificity_lower", low).status == "match"
    assert audit.one("specificity_wilson_lower", low).status == "mismatch"
    assert audit.one("auc_lower", 0).statistic == "auc_delong_lower"


def test_a_model_that_lacks_rows_is_judged_on_its_own():
    d = D.assign(rival=D.score.where(D.index % 4 > 0))
    audit = Audited(d, with_r=False, truth="truth", score=["score", "rival"], missing="drop")
    own = d.dropna()
    assert audit.failing({"rival": {"n": 300, "auc": sk.roc_auc_score(own.truth, own.rival)}}) == {}
    swapped = {"rival": {"recall": sk.recall_score(own.rival >= 0.5, own.truth)}}
    assert first_causes(audit, swapped) == [("swapped_arguments",)]


def test_a_class_by_its_label_or_its_name_and_the_top_two():
    d = many_classes(4, classes=4)
    audit = Audited(d, with_r=False, truth="truth", proba="p", name=["0=cat", "1=dog"])
    recall = sk.recall_score(d.truth, d.pred, average=None)
    top = sk.top_k_accuracy_score(d.truth, d.filter(regex=r"p\d"), k=2)
    right = {"recall_cat": recall[0], "Dog": {"recall": recall[1]}, "recall_1": recall[1]}
    assert audit.failing(right | {"Top-2 accuracy": top, "acc@2": top}) == {}
    assert audit.failing({"recall_dog": recall[0]}) == {"recall_dog": "mismatch"}


@pytest.fixture(scope="module")
def tagged():
    """Three labels, of which a row may have none."""
    random = np.random.default_rng(3)
    truth = (random.random((120, 3)) < [0.5, 0.3, 0.2]).astype(int)
    score = expit(2 * truth - 1 + random.normal(size=truth.shape)).round(3)
    frame = pd.DataFrame(np.c_[truth, score], columns=[a + b for a in ("has_", "p_") for b in TAGS])
    return Audited(frame, with_r=False, truth="has_*", score="p_*"), truth, score


TAGS = ["sport", "art", "news"]


@pytest.mark.parametrize("how", [{"target_names": TAGS}, {}, {"output_dict": True}])
def test_a_multi_label_report(tagged, how):
    audit, truth, score = tagged
    right, other = (
        audit.judge(sk.classification_report(*sides, digits=4, zero_division=0, **how))
        for sides in ((truth, score >= 0.5), (truth, score >= 0.3))
    )
    assert [claim.status for claim in right] == ["match"] * 28
    assert {"samples_f1_as_zero", "micro_recall"} <= {claim.statistic for claim in right}
    assert {c.status for c in other if "support" not in c.name} == {"mismatch"}


def test_causes_with_several_labels(tagged):
    audit, truth, score = tagged
    calls = score >= 0.5
    right = {
        "hamming_loss": sk.hamming_loss(truth, calls),
        "f1_samples": sk.f1_score(truth, calls, average="samples", zero_division=np.nan),
        "subset accuracy": sk.accuracy_score(truth, calls),
        "roc_auc": sk.roc_auc_score(truth, score),
        "micro AUC": sk.roc_auc_score(truth, score, average="micro"),
        "auc_art": sk.roc_auc_score(truth[:, 1], score[:, 1]),
    }
    assert audit.failing(right) == {}
    for name, value, cause in (
        ("macro_f1", sk.f1_score(truth, calls, average="micro"), "other_averaging"),
        ("macro_auc", right["micro AUC"], "other_averaging"),
        ("recall_art", sk.recall_score(calls[:, 1], truth[:, 1]), "swapped_arguments"),
        ("auc_news", sk.roc_auc_score(truth[:, 2], calls[:, 2]), "auc_from_labels"),
    ):
        assert first_causes(audit, {name: value}) == [(cause,)]


def test_no_cause_fails_on_any_statistic_of_these_studies(tagged, sites):
    for audit in (tagged[0], followed("status"), sites):
        checks = (c for c in audit.results.checks if not c.curve and "threshold" not in c.statistic)
        names = {c.statistic: (c.class_, c.group, c.at, c.statistic) for c in checks}
        names.pop("count", None)
        wrong = audit.judge({tuple(filter(None, name)): "-7.654321" for name in names.values()})
        assert [(c.name, c.causes) for c in wrong if c.status != "mismatch" or c.causes] == []

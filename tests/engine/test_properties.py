"""What must hold for every statistic in the catalogue, and scikit-learn as a third opinion."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import parity
from parity import engine
from parity.catalogue import STATISTICS
from parity.catalogue.plan import Offer
from parity.catalogue.row import Need
from parity.engine.classification.tallies.ranking import Ranking
from parity.load import load
from parity.model.progress import Progress
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.qualify.planted import hosts

SEEDS = range(8)
BINARY, STATED, MULTICLASS, MATRIX, DESIGNED = hosts()


def readings(data, options, everything=False):
    """`everything` adds what is computed only on request."""
    settings = Settings.from_options(options)
    sample = load(data, settings)
    offer = Offer(Shape.of(sample), settings)
    ids = {id for _, id in STATISTICS} if everything else ()
    tasks = offer.plan(each.key for id in ids for each in offer.checks(id) if not each.key.group)
    values = engine.compute(sample, settings, tasks, Progress()).values
    return {each: values[each.key] for each in offer.expected(tasks)}


def assert_same(one, other, but=lambda expected: False):
    """Most values must exist, and most that are excused must really differ: else two audits that
    gave nothing would pass, and so would an excuse that covers too much."""
    assert one.keys() == other.keys()
    differing = {
        each
        for each, value in one.items()
        if np.shape(value) != np.shape(other[each])
        or not np.allclose(value, other[each], rtol=1e-9, atol=1e-12, equal_nan=True)
    }
    assert [each.key for each in differing if not but(each)] == []
    defined = [each for each, value in one.items() if not np.isnan(value).all()]
    assert len(defined) > 0.8 * len(one)
    excused = {(each.family, each.row.id) for each in defined if but(each)}
    assert 2 * len({(each.family, each.row.id) for each in differing}) >= len(excused)


def is_random(expected):
    return Need.BOOTSTRAP in expected.row.needs or "venkatraman_p" in expected.row.id


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize("host", [BINARY, STATED, MULTICLASS, DESIGNED], ids=lambda host: host.name)
def test_row_order_changes_only_what_is_drawn_at_random(host, seed):
    order = np.random.default_rng(seed).permutation(len(host.data["truth"]))
    shuffled = {name: np.array(column)[order] for name, column in host.data.items()}
    assert_same(readings(host.data, host.options), readings(shuffled, host.options), is_random)


@pytest.mark.parametrize("host", [BINARY, MULTICLASS], ids=lambda host: host.name)
def test_renaming_the_labels_changes_nothing(host):
    names = {"0": "zebra", "1": "ant", "2": "moth"}
    renamed = {
        f"p{names[name[1]]}" if name[0] == "p" else name: column
        for name, column in host.data.items()
    }
    renamed["truth"] = [names[str(label)] for label in host.data["truth"]]
    options = host.options | (
        {"positive": "ant"} if host is BINARY else {"ordered": "zebra,ant,moth"}
    )

    def moved(each):
        at = each.key.at
        at = at._replace(value=names[at.value]) if at and at.kind == "predicted" else at
        return each._replace(key=each.key._replace(class_=names.get(each.key.class_), at=at))

    before = readings(host.data, host.options, everything=True)
    assert_same({moved(each): before[each] for each in before}, readings(renamed, options, True))


@pytest.mark.parametrize(
    ("change", "direction"), [(np.sqrt, "higher"), (np.log, "higher"), (np.negative, "lower")]
)
def test_a_monotone_change_of_scores_moves_only_thresholds(change, direction):
    options = BINARY.options | {"probabilities": "no", "threshold": "youden"}
    changed = BINARY.data | {name: change(BINARY.data[name]) for name in "ab"}
    assert_same(
        readings(BINARY.data, options),
        readings(changed, options | {"direction": direction}),
        # Venkatraman's test jitters the ranks of the scores as they are given.
        lambda each: (
            each.row.id.endswith(("threshold", "thresholds", "_distribution"))
            or "venkatraman_p" in each.row.id
        ),
    )


MIRRORED = {
    **{"sensitivity": "specificity", "ppv": "npv", "positives": "negatives"},
    **{"true_positives": "true_negatives", "false_positives": "false_negatives"},
    **{"predicted_positives": "predicted_negatives", "precision": "negative_precision"},
    **{"recall": "negative_recall", "f1": "negative_f1"},
}
MIRRORED |= {
    f"{one}{part}": f"{other}{part}"
    for one, other in (("sensitivity", "specificity"), ("ppv", "npv"))
    for stem in ("", "_difference", "_ratio")
    for part in (stem + end for end in ("", "_lower", "_upper", "_p_value", "_p_holm"))
}
MIRRORED |= {other: one for one, other in MIRRORED.items()}
ONE_SIDED = (
    *("lr_", "prevalence", "detection_", "roc_curve", "roc_thresholds", "calibration_intercept"),
    *("calibration_curve", "average_precision", "pr_curve", "net_benefit", "youden_threshold"),
    *("closest_topleft_threshold", "f2", "f_half", "f1_", "negative_f1_", "negative_recall_"),
    *("selection_rate", "precision_", "recall_", "gains", "pr_auc", "observed_expected"),
    *("calibration_lowess", "probability_histogram", "negative_precision_", "score_distribution"),
    *("ici", "e50", "e90", "emax"),  # lowess skips nearby points from the left
    "ks_",  # of two equally wide gaps, its interval takes the first
)


def test_swapping_the_positive_class_mirrors_or_keeps_each_statistic():
    options = {"truth": "truth", "score": ["a", "b"], "by": "site"}
    flipped = BINARY.data | {name: 1 - np.array(BINARY.data[name]) for name in "ab"}

    def by_place(found, rename):
        return {
            each.key._replace(statistic=rename.get(each.row.id, each.row.id), class_=None): value
            for each, value in found.items()
            if not each.row.id.startswith(ONE_SIDED) and not each.key.at
        }

    before = by_place(readings(BINARY.data, options), MIRRORED)
    after = by_place(readings(flipped, options | {"positive": 0}), {})
    assert len(before) > 300
    assert before == pytest.approx(after, rel=1e-9, nan_ok=True)


def test_transposing_a_matrix_and_saying_so_changes_nothing():
    counts = np.array(MATRIX.data) + np.triu(np.ones((31, 31)))
    assert_same(readings(counts, {"rows": "truth"}), readings(counts.T, {"rows": "prediction"}))


def test_subgroups_and_resamples_reuse_the_one_ranking_of_a_model(monkeypatch):
    ranked, real = [], Ranking.of
    monkeypatch.setattr(Ranking, "of", lambda *given: ranked.append(len(given[0])) or real(*given))
    readings(BINARY.data, BINARY.options)
    assert ranked == [60, 60]


def test_every_statistic_states_its_definition_and_source():
    assert all(row.label and row.definition and row.r_function for row in STATISTICS.values())


@pytest.mark.parametrize("seed", SEEDS)
def test_scikit_learn_agrees_for_two_classes(seed):
    random = np.random.default_rng(seed)
    truth = random.integers(2, size=200)
    score = (1 / (1 + np.exp(0.5 - truth - random.normal(size=200)))).round(2 + seed)
    predicted = score >= 0.5
    audit = parity.compute({"y": truth, "s": score}, truth="y", score="s", partial_auc=(0.7, 1))
    lr_positive, lr_negative = metrics.class_likelihood_ratios(truth, predicted)
    expected = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "kappa": metrics.cohen_kappa_score(truth, predicted),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
        "precision": metrics.precision_score(truth, predicted),
        "recall": metrics.recall_score(truth, predicted),
        "f1": metrics.f1_score(truth, predicted),
        "f2": metrics.fbeta_score(truth, predicted, beta=2),
        "f_half": metrics.fbeta_score(truth, predicted, beta=0.5),
        "youden_index": metrics.balanced_accuracy_score(truth, predicted, adjusted=True),
        "negative_f1": metrics.f1_score(truth, predicted, pos_label=0),
        "lr_positive": lr_positive,
        "lr_negative": lr_negative,
        "auc": metrics.roc_auc_score(truth, score),
        "partial_auc_corrected": metrics.roc_auc_score(truth, score, max_fpr=0.3),
        "average_precision": metrics.average_precision_score(truth, score),
        "brier": metrics.brier_score_loss(truth, score),
        "log_loss": metrics.log_loss(truth, score),
        "ks": stats.ks_2samp(score[truth == 1], score[truth == 0]).statistic,
    }
    assert {name: audit.value(name) for name in expected} == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_scikit_learn_agrees_for_many_classes(seed):
    random, classes = np.random.default_rng(seed), 3 + seed
    truth = random.integers(classes, size=400)
    proba = np.array([random.dirichlet(1 + 2 * np.eye(classes)[label]) for label in truth])
    predicted = proba.argmax(axis=1)
    data = {"y": truth, **{f"p{code}": proba[:, code] for code in range(classes)}}
    audit = parity.compute(data, truth="y", proba="p")
    expected = {
        "kappa": metrics.cohen_kappa_score(truth, predicted),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
        "hand_till_auc": metrics.roc_auc_score(truth, proba, multi_class="ovo"),
        "macro_auc": metrics.roc_auc_score(truth, proba, multi_class="ovr"),
        "log_loss": metrics.log_loss(truth, proba),
        "brier": metrics.brier_score_loss(truth, proba, scale_by_half=True),
    }
    for average in ("macro", "micro", "weighted"):
        scores = metrics.precision_recall_fscore_support(truth, predicted, average=average)
        names = (f"{average}_{name}" for name in ("precision", "recall", "f1"))
        expected |= dict(zip(names, scores[:3], strict=True))
    assert {name: audit.value(name) for name in expected} == pytest.approx(expected, abs=1e-12)

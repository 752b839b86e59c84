"""The tasks of the main shapes, written out: what the plan forgets is missing on both sides."""

from support import labels, multiclass, scored

from parity.catalogue import comparisons, design, probabilities, resampling, roc, table
from parity.catalogue.plan import plan
from parity.load import load
from parity.model.place import At
from parity.model.settings import Settings
from parity.model.shape import Shape

# The other families have tests of their own.
OF_CLASSES = {
    family.id
    for module in (table, roc, probabilities, comparisons, resampling, design)
    for family in module.FAMILIES
}


def tasks(data, **options):
    settings = Settings.from_options({"truth": "truth", **options})
    planned = plan(Shape.of(load(data, settings)), settings)
    return [task for task in planned if task.family in OF_CLASSES]


def ids(planned, **place):
    keys = [task.key for task in planned]
    return {k.statistic for k in keys if all(getattr(k, name) == place[name] for name in place)}


def words(text):
    """'a±' is the interval of a."""
    ends = {word: (word[:-1] + "_lower", word[:-1] + "_upper") for word in text.split()}
    return {name for word in ends for name in (ends[word] if word[-1] == "±" else [word])}


ENDS = "lower", "upper"
TABLE = words("""
    rows correct accuracy accuracy± kappa kappa±
    no_information_rate accuracy_p_value mcnemar_p_value mcc
    true_positives false_negatives false_positives true_negatives positives negatives
    predicted_positives predicted_negatives sensitivity sensitivity± specificity specificity±
    ppv ppv± npv npv± precision precision± recall recall± f1 prevalence prevalence±
    selection_rate selection_rate± detection_rate detection_prevalence
    balanced_accuracy youden_index f2 f_half lr_positive lr_positive± lr_negative lr_negative±
    macro_precision macro_recall macro_f1 macro_f1_of_averages micro_precision micro_recall micro_f1
    weighted_precision weighted_recall weighted_f1 macro_precision_left_out macro_recall_left_out
    macro_f1_left_out macro_f1_of_averages_left_out macro_precision_as_zero macro_recall_as_zero
    macro_f1_as_zero macro_f1_of_averages_as_zero auc auc± auc_delong± auc_variance
""")
# On all rows, every other measure has an interval too.
FURTHER = words("""
    no_information_rate± mcc± f1± detection_rate± detection_prevalence± balanced_accuracy±
    youden_index± f2± f_half±
""") | {f"{id}_{end}" for id in TABLE if "cro_" in id or "weighted" in id for end in ENDS}
NEGATIVE = words("negative_precision negative_recall negative_f1")
NEGATIVE_FURTHER = {f"{id}_{end}" for id in NEGATIVE for end in ENDS}
SCORES = words("gini gini± ks")
POINTS = words("""
    gains ks±
    roc_thresholds youden_threshold youden_ties closest_topleft_threshold closest_topleft_ties
""")
PROBABILITIES = words("""
    brier brier± log_loss average_precision pr_auc_trapezoid
    calibration_intercept calibration_intercept±
    calibration_slope calibration_slope± observed_expected observed_expected±
""")
BENEFIT = words("net_benefit_at_threshold net_benefit_at_threshold±")
PLOTS = words("average_precision±") | words(
    "pr_curve calibration_curve probability_histogram log_loss± pr_auc_trapezoid±"
)
WHOLE = words("count roc_curve") | FURTHER


def test_labels_of_two_classes():
    assert (
        ids(tasks(labels(3, 2, 1, 4), pred="pred")) == TABLE | NEGATIVE | NEGATIVE_FURTHER | WHOLE
    )


def test_a_marker():
    expected = TABLE | NEGATIVE | NEGATIVE_FURTHER | WHOLE | SCORES | POINTS | {"threshold"}
    assert ids(tasks(scored(), score="marker")) == expected


def test_probabilities_by_subgroup():
    planned = tasks(scored(), score="risk", by="site")
    anywhere = TABLE | NEGATIVE | SCORES | PROBABILITIES | BENEFIT | words("f1±")
    assert ids(planned, group="site=South") == anywhere
    assert ids(planned, group=None) == anywhere | NEGATIVE_FURTHER | WHOLE | POINTS | PLOTS | words(
        "threshold net_benefit"
    )
    assert ids(planned, group="site=North", versus="site=South") == words(
        "auc_difference auc_difference± delong_t delong_df delong_p_value delong_p_holm"
    )


def test_two_models():
    planned = tasks(scored(), score=["risk", "marker"])
    parts = "", "_lower", "_upper", "_p_value", "_p_holm"
    measures = "accuracy", "sensitivity", "specificity", "ppv", "npv", "f1"
    assert ids(planned, model="risk", versus="marker") == words("""
        auc_difference auc_difference± delong_z delong_p_value delong_p_holm only_model_right
        only_versus_right model_mcnemar_p_value model_mcnemar_p_holm
    """) | {f"{measure}_difference{part}" for measure in measures for part in parts}


def test_three_classes():
    planned = tasks(multiclass("abc"), proba="p_")
    assert ids(planned) == TABLE | WHOLE | SCORES | POINTS | PROBABILITIES | PLOTS | words(
        "hand_till_auc macro_auc weighted_auc macro_average_precision top_2_accuracy "
        "hand_till_auc± macro_auc± weighted_auc± macro_average_precision± top_2_accuracy±"
    )
    assert ids(planned, class_="a") == ids(planned, class_="c") >= {"auc", "f1", "count"}


def test_a_task_points_at_the_rows_that_its_key_names():
    planned = tasks(scored(), score=["risk", "marker"], by=["site"])
    works = {task.key[:5]: task.work[:6] for task in planned if not task.key.at}
    assert works["macro_f1", "marker", None, "site=South", None] == (
        *("f1", "macro", "value"),
        *(1, None, ("site", "South")),
    )
    assert works["ppv_upper", "risk", "yes", None, None] == (
        "ppv",
        None,
        "widened proportion",
        0,
        0,
        None,
    )


def modifiers(planned, **place):
    own = [t for t in planned if all(getattr(t.key, name) == place[name] for name in place)]
    return {task.key.statistic: task.work.modifier for task in own if not task.key.at}


def test_under_a_design_the_ids_stay_and_the_methods_change():
    data = scored() | {"id": [row // 2 for row in range(40)]}
    options = {"score": ["risk", "marker"], "by": "site", "bootstrap": 5}
    plain, designed = tasks(data, **options), tasks(data, **options, cluster="id")
    assert ids(designed) - ids(plain) == {"clusters", "effective_size"}
    assert ids(plain) - ids(designed) == words(
        "accuracy_p_value mcnemar_p_value bootstrap_z bootstrap_p_value bootstrap_p_holm"
    )
    for_independent_rows = words("""
        exact_proportion delong paired_delong unpaired_delong roc_bootstrap
        stratified_bootstrap bootstrap_test
    """)
    assert for_independent_rows <= {task.work.modifier for task in plain}
    assert not for_independent_rows & {task.work.modifier for task in designed}


def test_only_what_is_free_of_prevalence_is_resampled_within_classes():
    found = modifiers(tasks(scored(), score="risk", bootstrap=5), group=None)
    within = {id for id, how in found.items() if how in ("stratified_bootstrap", "roc_bootstrap")}
    assert within == words("""
        auc_boot± gini_boot± ks_boot± sensitivity_boot± specificity_boot± recall_boot± roc_band
        balanced_accuracy_boot± youden_index_boot± lr_positive_boot± lr_negative_boot±
        negative_recall_boot± macro_recall_boot± macro_recall_left_out_boot±
        macro_recall_as_zero_boot±
    """)


def test_a_stated_prevalence_folds_and_grades():
    data = scored() | {"band": [row % 3 for row in range(40)]}
    planned = tasks(data, score="risk", prevalence=0.1, fold="site", grade="band")
    assert ids(planned, at=At("prevalence", 0.1), group=None) >= BENEFIT | words("""
        brier log_loss calibration_intercept calibration_intercept± calibration_slope
        calibration_slope± observed_expected observed_expected± calibration_curve net_benefit
        accuracy kappa mcc precision precision± f1 f1± average_precision macro_f1 selection_rate
    """)
    assert not ids(planned, at=At("prevalence", 0.1)) & words("auc sensitivity ppv lr_positive")
    each_fold = ids(planned, group="site=North") - {"rows", "positives"}
    assert each_fold >= words("accuracy kappa sensitivity specificity ppv npv f1 auc brier")
    assert {f"{id}_fold_{part}" for id in each_fold for part in ("mean", "sd")} <= ids(planned)
    assert ids(planned, group="band=2") == words(
        "grade_rows grade_events grade_predicted_rate grade_observed_rate grade_observed_rate±"
    )

"""The known causes of a difference, in plain words, each with its mend in both languages."""

from typing import NamedTuple

from parity.model.layout import Layout
from parity.model.message import Message, message


class Cause(NamedTuple):
    title: Message
    account: Message
    python: str
    r: str


# Of two that fit equally well, the earlier is named first.
# fmt: off
CAUSES = {
    "undefined_as_zero": Cause(
        message("An undefined value is counted as 0"),
        message("When a class is never predicted, never true or never found, a ratio becomes "
            "0/0. caret reports it as undefined, and so is any mean over it. scikit-learn puts "
            "0 in its place."),
        "precision_score(truth, prediction, average=None, zero_division=np.nan).mean()",
        'mean(confusionMatrix(prediction, truth)$byClass[, "Precision"])  # keep the NA'),
    "undefined_left_out": Cause(
        message("Undefined classes are left out of the average"),
        message("The statistic is undefined for a class, and the mean was taken over the others. "
            "That hides the classes where the model does worst. yardstick does so, as do "
            "na.rm = TRUE and zero_division=np.nan."),
        "precision_score(truth, prediction, average=None, zero_division=np.nan).mean()",
        'mean(confusionMatrix(prediction, truth)$byClass[, "Precision"], na.rm = FALSE)'),
    "ignored_weights": Cause(
        message("The weights are ignored"),
        message("Each row was counted once. That describes the sample, and not the population "
            "that the weights stand for. caret and pROC take no weights."),
        "recall_score(truth, prediction, sample_weight=weight)",
        "yardstick::sens_vec(truth, prediction, case_weights = weight)"),
    "readers_as_fixed": Cause(
        message("The readers are taken as fixed"),
        message("Such an interval or test holds for these readers alone. The audit takes them as "
            "a sample of readers, which usually widens it."),
        "np.random.choice(readers, len(readers))  # resample readers as well as cases",
        "sample(readers, replace = TRUE)  # resample readers as well as cases"),
    "ignored_clusters": Cause(
        message("The clusters are ignored"),
        message("The rows were taken as independent. Rows of one cluster resemble each other, so "
            "such an interval is usually too narrow, and such a p-value too small."),
        "np.random.choice(np.unique(cluster), len(set(cluster)))  # resample clusters, not rows",
        "survey::svyciprop(~hit, survey::svydesign(~cluster, data = data))"),
    "sample_prevalence": Cause(
        message("The sample's prevalence is used"),
        message("PPV, NPV and calibration depend on how common the class is. The audit gives "
            "them at the stated prevalence; counting the rows gives them at the sample's."),
        "1 / (1 + (1 - specificity) * (1 - prevalence) / (sensitivity * prevalence))  # the PPV",
        "confusionMatrix(prediction, truth, positive = positive, prevalence = prevalence)"),
    "equivocal_results": Cause(
        message("Equivocal results are not counted as errors"),
        message("Leaving them out, or giving them to one class, changes the numbers. The audit "
            "has each way: name it, as in 'sensitivity at equivocal=excluded'."),
        "np.mean(prediction[truth == positive] == positive)  # over all rows",
        "mean(prediction[truth == positive] == positive)  # over all rows"),
    "swapped_arguments": Cause(
        message("Truth and prediction are swapped"),
        message("scikit-learn takes the truth first and caret the prediction first, and neither "
            "can notice a swap. It transposes the confusion matrix: recall and precision change "
            "places, while accuracy, kappa and F1 stay as they are."),
        "recall_score(y_true=truth, y_pred=prediction)",
        "confusionMatrix(data = prediction, reference = truth, positive = positive)"),
    "reversed_direction": Cause(
        message("The scores are read in the opposite direction"),
        message("The scores were ranked the other way round, which turns an AUC into 1 − AUC. "
            "It happens with the wrong column of probabilities, and when pROC chooses the "
            "direction itself from the two classes' medians."),
        "roc_auc_score(truth == positive, score)  # -score if lower is positive",
        'roc(truth, score, levels = c(negative, positive), direction = "<")  # ">" if lower is'),
    "other_positive_class": Cause(
        message("The other class is taken as positive"),
        message("Unless told otherwise, caret takes the first level as positive, pROC the second "
            "and scikit-learn the label 1. Sensitivity and specificity then change places, and "
            "so do PPV and NPV."),
        "recall_score(truth, prediction, pos_label=positive)",
        "confusionMatrix(prediction, truth, positive = positive)"),
    "auc_from_labels": Cause(
        message("Predicted labels are used in place of scores"),
        message("Labels give a curve with a single point. For two classes, the area under that "
            "ROC curve is the balanced accuracy, and says nothing of how the scores rank."),
        "roc_auc_score(truth, model.predict_proba(X)[:, 1])",
        'roc(truth, predict(model, data, type = "prob")[, positive], direction = "<")'),
    "strict_threshold": Cause(
        message("A score equal to the threshold is taken as negative"),
        message("Some scores lie exactly on the threshold. This audit and pROC count them as "
            "positive; a strict comparison counts them as negative."),
        "prediction = score >= threshold  # <= if lower is positive",
        "prediction <- ifelse(score >= threshold, positive, negative)"),
    "no_truncation": Cause(
        message("The concordance is over all of the follow-up"),
        message("The audit counts the pairs up to the horizon. scikit-survival's and lifelines' "
            "concordance count every event, however late."),
        "event & (time <= horizon)  # give this as the event; for Uno's C, give tau",
        "survival::concordance(outcome ~ risk, reverse = TRUE, ymax = horizon)"),
    "competing_as_censored": Cause(
        message("Competing events are taken as censored"),
        message("That describes a world in which nobody dies of other causes, and overstates the "
            "risk. scikit-survival's metrics and lifelines' know only one kind of event."),
        "status  # keep the competing events apart, as lifelines' AalenJohansenFitter does",
        "survival::survfit(survival::Surv(time, factor(status)) ~ 1)"),
    "ignored_censoring": Cause(
        message("The censoring is ignored"),
        message("A row that was lost before the horizon may still have had the event. To count it "
            "as free of the event, or to leave it out, biases the number."),
        "(event, time)  # give both to scikit-survival's metrics, in place of scikit-learn's",
        "summary(survival::survfit(outcome ~ 1), times = horizon)"),
    "tied_times": Cause(
        message("Tied times are counted another way"),
        message("In the audit an event comes before a censoring at the same time, and an event at "
            "the horizon counts. scikit-survival weights the first otherwise, and its Uno's C and "
            "timeROC leave out the second."),
        "time + 1e-6 * ~event  # as the times, and add 2e-6 to the horizon: that parts the ties",
        "survival::concordance(outcome ~ risk, reverse = TRUE, ymax = horizon, timewt = \"n/G2\")"),
    "tied_risks": Cause(
        message("Tied risks are counted another way"),
        message("A pair with equal risks counts as one half. Some code counts it as wrong, and "
            "some leaves it out, which flatters a coarse score."),
        "(risk[:, None] > risk) + 0.5 * (risk[:, None] == risk)  # what each pair counts",
        "survival::concordance(outcome ~ risk, reverse = TRUE)$count"),
    "macro_f1_definition": Cause(
        message("Macro F1 has the other definition"),
        message("Two statistics share the name: the mean of the classes' F1, and the F1 of mean "
            "precision and mean recall. scikit-learn, caret and yardstick use the first."),
        'f1_score(truth, prediction, average="macro")',
        'mean(confusionMatrix(prediction, truth)$byClass[, "F1"])'),
    "balanced_accuracy_definition": Cause(
        message("Balanced accuracy has another definition"),
        message("caret and yardstick average (sensitivity + specificity) / 2 over the classes. "
            "scikit-learn averages recall alone. The two agree only for two classes."),
        'recall_score(truth, prediction, average="macro")  # and call it macro recall',
        'mean(confusionMatrix(prediction, truth)$byClass[, "Balanced Accuracy"])'),
    "ovr_not_ovo": Cause(
        message("One against the rest is confused with one against one"),
        message("pROC's AUC for many classes is Hand and Till's mean over all pairs of classes. "
            "The mean of each class's AUC against the rest differs from it when the classes "
            "differ in size."),
        'roc_auc_score(truth, probabilities, multi_class="ovo")',
        "multiclass.roc(truth, probabilities)"),
    "other_averaging": Cause(
        message("The classes are averaged another way"),
        message("A macro average counts every class alike, a weighted one counts each by its "
            "size, and a micro average pools the counts. With two classes, the usual figure is "
            "that of the positive class alone."),
        'f1_score(truth, prediction, average="macro")  # or "binary": the one you report',
        'yardstick::f_meas_vec(truth, prediction, estimator = "macro")  # or "binary"'),
    "background_class": Cause(
        message("A background class is averaged another way"),
        message("Tagging tools leave the class O out of their averages, since it is most of the "
            "rows and easy to find. The audit does so only with --background."),
        'f1_score(truth, prediction, average="macro", labels=classes)  # those that you report',
        'mean(confusionMatrix(prediction, truth)$byClass[, "F1"])  # over the rows you report'),
    "partial_auc_scaling": Cause(
        message("The partial AUC is on another scale"),
        message("pROC gives the raw area over a range of specificity. scikit-learn takes a "
            "false-positive rate, and always rescales so that chance is 0.5 and perfect is 1."),
        "roc_auc_score(truth, score, max_fpr=0.2)  # and call it partial_auc_corrected",
        "auc(curve, partial.auc = c(1, 0.8), partial.auc.correct = FALSE)  # TRUE rescales"),
    "pr_trapezoid": Cause(
        message("The precision–recall curve is joined with straight lines"),
        message("Average precision sums steps. The trapezoid rule joins the points with straight "
            "lines, which no threshold can reach, and so gives another area."),
        "average_precision_score(truth, score)",
        "yardstick::average_precision_vec(truth, score)"),
    "brier_scaling": Cause(
        message("The Brier score is not halved"),
        message("Summed over the classes, the squared errors range from 0 to 2. yardstick halves "
            "that sum; scikit-learn does so only for two classes."),
        "brier_score_loss(truth, probabilities, scale_by_half=True)",
        "yardstick::brier_class_vec(truth, probabilities)"),
    "joint_intercept": Cause(
        message("The intercept was fitted together with the slope"),
        message("rms::val.prob and a plain logistic regression fit both at once. The calibration "
            "intercept holds the slope at 1, so that it says whether risks are too high overall."),
        "np.log(score / (1 - score))  # give this to the regression as its offset",
        "coef(glm(truth ~ offset(qlogis(score)), family = binomial))"),
    "fitted_degrees_of_freedom": Cause(
        message("The test has 8 degrees of freedom"),
        message("Most tools take 2 degrees of freedom off the Hosmer–Lemeshow test. That is right "
            "only on the rows that the model was fitted to. On new rows it has 10."),
        "chi2.sf(statistic, df=10)",
        "pchisq(statistic, df = 10, lower.tail = FALSE)"),
    "calibration_bins": Cause(
        message("The probabilities are binned another way"),
        message("The audit's calibration error has 10 bins of equal width, and its "
            "Hosmer–Lemeshow test 10 groups of equal count. Other tools differ in both."),
        "np.digitize(score, np.linspace(0, 1, 11), right=True)  # equal width",
        "cut(score, quantile(score, 0:10 / 10), include.lowest = TRUE)  # equal count"),
    "other_smoother": Cause(
        message("The calibration curve has another smoother"),
        message("ICI, E50, E90 and Emax are distances from a smooth curve. The audit's is that of "
            "rms::val.prob: straight local fits over two thirds of the rows. R's loess fits "
            "parabolas over three quarters."),
        '{"frac": 2 / 3, "it": 0}  # for statsmodels\' lowess',
        "lowess(score, truth == positive, iter = 0)"),
    "interval_method": Cause(
        message("The interval comes from another method"),
        message("Several methods give an interval for the same estimate, and packages differ in "
            "their default. None need be wrong, but a report must name the one it uses."),
        'binomtest(hits, total).proportion_ci(method="exact")  # or "wilson"',
        'binom.test(hits, total)$conf.int  # for an AUC: ci.auc(curve, method = "delong")'),
    "mcnemar_method": Cause(
        message("McNemar's test has another form"),
        message("R's mcnemar.test is a chi-squared test with continuity correction. statsmodels "
            "gives the exact binomial test unless told otherwise."),
        "binomtest(hits, total).pvalue  # of the discordant rows; call it the exact test",
        "mcnemar.test(table(truth, prediction), correct = TRUE)"),
    "pooling_method": Cause(
        message("The sites are pooled another way"),
        message("The audit estimates the variance between sites by REML, and gives Knapp and "
            "Hartung's interval. Many tools use DerSimonian and Laird's estimate or a fixed "
            "effect, and a normal interval, which is too narrow with few sites."),
        '{"method_re": "iterated", "use_t": True}  # the nearest in statsmodels\' combine_effects',
        'list(method = "REML", test = "knha")  # the arguments of metafor::rma'),
    "percent_scale": Cause(
        message("A percentage is confused with a proportion"),
        message("The value is off by a factor of 100. A percentage needs its sign: 73.1% is "
            "0.731, but 73.1 is not."),
        'f"{value:.1%}"',
        "roc(truth, score, percent = FALSE)"),
    "macro_accuracy": Cause(
        message("The accuracy is averaged over the classes"),
        message("The mean of each class's accuracy is the mean recall, or balanced accuracy. "
            "torchmetrics' MulticlassAccuracy gives it unless told to average micro."),
        "accuracy_score(truth, prediction)",
        'confusionMatrix(prediction, truth)$overall["Accuracy"]'),
    "kappa_weights": Cause(
        message("Kappa has other weights"),
        message("A weighted kappa counts a near miss as partly right. It needs classes that are "
            "grades, in their own order; scikit-learn sorts them. With --ordered the audit has "
            "both weighted forms."),
        "cohen_kappa_score(truth, prediction, weights=None)  # else give labels= in order",
        'yardstick::kap_vec(truth, prediction, weighting = "none")'),
    "observed_threshold": Cause(
        message("The threshold is an observed score, not a midpoint"),
        message("scikit-learn gives the first score that is called positive. pROC gives the "
            "midpoint between that score and the one before. On these rows both are the same "
            "operating point."),
        "(score[score >= threshold].min() + score[score < threshold].max()) / 2",
        'coords(curve, "best")$threshold'),
    "clipped_probabilities": Cause(
        message("The probabilities are clipped elsewhere"),
        message("Some row gives its true class a probability of 0, or nearly. Its loss is then "
            "whatever the clipping makes it, and each library clips at another value."),
        "log_loss(truth, score)  # clips at the machine epsilon",
        'yardstick::mn_log_loss_vec(truth, score, event_level = "second")'),
    "fold_mean": Cause(
        message("The value is a mean over folds"),
        message("The mean of the folds' values is not the value of the pooled rows. Either may "
            "be reported if it is named; with --fold the audit has both."),
        "roc_auc_score(truth, score)  # once, on all that cross_val_predict gives",
        'auc(truth, score, direction = "<")  # once, on the saved predictions of all folds'),
    "other_threshold": Cause(
        message("The numbers are from another threshold"),
        message("They are right for the same scores, cut elsewhere. A report must give the "
            "threshold beside them; one chosen on the same rows flatters the model."),
        "recall_score(truth, score >= threshold)  # the threshold that you report",
        'coords(curve, threshold, input = "threshold")  # not "best"'),
    "saturated_scores": Cause(
        message("A short float has tied the probabilities"),
        message("In float32 the sigmoid of every logit above 17 is exactly 1, and in float16 far "
            "sooner. Those rows then tie, and the curve loses their order."),
        "roc_auc_score(truth, score)  # on the logits, before any sigmoid",
        'auc(truth, score, direction = "<")  # on the logits'),
    "binned_auc": Cause(
        message("The curve is taken at even thresholds"),
        message("Keras draws the curve at 200 even thresholds, not at every score. Scores "
            "between two of them count as tied, which matters when they crowd near 0 or 1."),
        "roc_auc_score(truth, score)",
        'auc(truth, score, direction = "<")'),
    "column_order": Cause(
        message("The columns of probabilities are in another order"),
        message("scikit-learn takes the columns to be in the sorted order of the labels, and "
            "does not look at their names."),
        "log_loss(truth, probabilities[:, np.argsort(classes)])  # classes: those of the columns",
        "yardstick::mn_log_loss_vec(truth, probabilities[, levels(truth)])"),
    "name_order": Cause(
        message("The classes' names are in another order"),
        message("scikit-learn puts the classes in sorted order, and then takes target_names as "
            "they come. Each row of numbers is right, and stands under another class's name."),
        "classification_report(truth, prediction, labels=classes, target_names=names)",
        "factor(truth, levels = classes, labels = names)"),
    "absent_labels": Cause(
        message("The average includes labels that do not occur"),
        message("A label that is neither true nor predicted in any row counts as 0 in the mean, "
            "which pulls a macro average down."),
        'f1_score(truth, prediction, average="macro", labels=np.unique(truth))',
        "yardstick::f_meas_vec(droplevels(truth), droplevels(prediction))"),
    "batch_mean": Cause(
        message("The value is a mean over batches"),
        message("A training loop that averages each batch's value gives a number that changes "
            "with the size of the batches and the order of the rows."),
        "f1_score(truth, prediction)  # once, on the rows of all batches",
        "yardstick::f_meas_vec(truth, prediction)  # once, on all rows"),
    "other_seed": Cause(
        message("The bootstrap drew other resamples"),
        message("The bound differs by no more than two runs with different seeds do. Give the "
            "audit the same --seed and --bootstrap, or claim fewer digits."),
        "np.random.default_rng(1)  # NumPy never draws R's resamples: report the audit's bounds",
        'set.seed(1); ci.auc(curve, method = "bootstrap", boot.n = 2000)'),
    "censoring_weights": Cause(
        message("The censoring weights are from other rows"),
        message("scikit-survival takes them from its first argument, which is often the training "
            "set. The audit takes them from the rows that it evaluates."),
        "(outcome, outcome, risk)  # the first arguments of concordance_index_ipcw",
        "survival::concordance(outcome ~ risk, reverse = TRUE, ymax = horizon, timewt = \"n/G2\")"),
}
# fmt: on

OF_ANY_OUTCOME = {"percent_scale", "ignored_weights", "ignored_clusters", "fold_mean", "other_seed"}
OF_ANY_OUTCOME |= {"pooling_method"}
OF_FOLLOW_UP = {
    *("no_truncation", "competing_as_censored", "ignored_censoring"),
    *("tied_times", "tied_risks", "censoring_weights"),
}
OF_AVERAGES = {"other_averaging", "undefined_as_zero", "undefined_left_out", "macro_f1_definition"}


def causes_for(layout: Layout) -> set[str]:
    """Those that can arise with this kind of outcome. Each of several labels has two classes."""
    if layout.follow_up:
        return OF_ANY_OUTCOME | OF_FOLLOW_UP | {"reversed_direction", "interval_method"}
    return OF_ANY_OUTCOME | OF_AVERAGES if layout.labels else CAUSES.keys() - OF_FOLLOW_UP

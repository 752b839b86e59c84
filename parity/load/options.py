"""Options that contradict each other or the data, or that would be silently ignored."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from parity.load.journal import listed
from parity.load.limits import MOST_MODELS, MOST_VENKATRAMAN_ROWS
from parity.model.errors import InputError
from parity.model.settings import Settings, flag_name
from parity.model.values import NO_THRESHOLD, THRESHOLD_RULES, by_model

DEFAULTS = Settings()
FOR_TWO_CLASS_SCORES = (
    "threshold",
    "direction",
    "partial_auc",
    "at_specificity",
    "at_sensitivity",
    "at_threshold",
    "smooth",
    "venkatraman",
)
FOR_SCORES = (*FOR_TWO_CLASS_SCORES, "probabilities", "grade")
FOR_ROWS = (
    *("truth", "pred", "score", "proba", "by", "comparator", "equivocal", "carry"),
    *("cluster", "weight", "weight_type", "fold", "baseline", "bootstrap", "stratified"),
    *("where", "separator", "site", "reader", "time", "horizon", "censored", "softmax"),
    *("power", "margin"),
    *("missing", "missing_value", "missing_group", *FOR_SCORES),
)
NEEDS = {
    "weight_type": (("weight",), "--weight COL"),
    "baseline": (("by",), "--by COL"),
    "missing_group": (("by", "grade"), "--by COL"),
    "equivocal": (("pred", "comparator"), "a column of labels, --pred COL or --comparator COL"),
    "horizon": (("time",), "--time COL, the column of follow-up times"),
    "censored": (("time",), "--time COL, the column of follow-up times"),
    "margin": (("power",), "--power P"),
    "softmax": (("proba",), "--proba PREFIX"),
}
NOT_WITH_TIME = (
    *("pred", "comparator", "proba", "equivocal", "separator", "ordered", "background", "reader"),
    *("agreement", "prevalence", "partial_auc", "smooth", "power", "venkatraman"),
    *("width", "margin"),
)
FOR_FILES = ("format", "sheet", "delimiter", "encoding", "header_row", "header")


def check_options(settings: Settings, *, has_data: bool, data_is_path: bool) -> None:
    """Everything that can be refused before any data are read."""
    if settings.matrix is not None or settings.rows is not None:
        _check_matrix_options(settings, has_data, data_is_path)
    else:
        _check_row_options(settings, has_data)
    if settings.agreement and settings.prevalence is not None:
        raise InputError(
            "--prevalence adjusts the predictive values, which --agreement leaves out. "
            "Remove one of the two."
        )


def check_against_classes(settings: Settings, classes: Collection[str], strays: str = "") -> None:
    if len(classes) == 2:
        return
    found = f"there are {len(classes):,}: {listed(classes)}"
    if (settings.pred or settings.comparator) and not settings.equivocal:
        strays += " Name a prediction that is neither positive nor negative with --equivocal LABEL."
    if settings.score:
        raise InputError(
            f"--score is for two classes, but {found}. "
            "Mend any stray label, or give a column for each class with --proba PREFIX." + strays
        )
    if all(value == NO_THRESHOLD for _, value in by_model(settings.threshold)):
        settings = replace(settings, threshold=None)
    for_two = ["positive", "agreement", "equivocal", "grade", *FOR_TWO_CLASS_SCORES]
    paired = len(settings.pred) if are_paired(settings) else 0
    if len(settings.proba + settings.pred + settings.comparator) - paired < 2:
        for_two.append("power")
    if flag := _first_given(settings, for_two):
        raise InputError(
            f"{flag} is for two classes, but {found}. Mend any stray label, or remove {flag}."
            + strays
        )


def check_against_size(settings: Settings, rows: int) -> None:
    if settings.venkatraman and rows > MOST_VENKATRAMAN_ROWS:
        raise InputError(
            f"--venkatraman takes at most {MOST_VENKATRAMAN_ROWS:,} rows, because pROC's cost "
            f"grows with their square, and there are {rows:,}. "
            "Remove it: DeLong's test compares the models at any size."
        )


def refuse_file_options(settings: Settings, kind: str, allowed: Collection[str]) -> None:
    if flag := _first_given(settings, (name for name in FOR_FILES if name not in allowed)):
        raise InputError(f"{flag} has no effect on {kind}. Remove it.")


def are_paired(settings: Settings) -> bool:
    return len(settings.pred) == len(settings.score) + len(settings.proba)


def _first_given(settings: Settings, names: Iterable[str]) -> str | None:
    for name in names:
        if getattr(settings, name) != getattr(DEFAULTS, name):
            return flag_name(f"no_{name}" if getattr(DEFAULTS, name) is True else name)
    return None


def _check_matrix_options(settings: Settings, has_data: bool, data_is_path: bool) -> None:
    if settings.matrix is not None and has_data:
        raise InputError("Give either a data file or --matrix FILE, not both.")
    if settings.matrix is None and (data_is_path or not has_data or settings.truth is not None):
        raise InputError(
            "--rows says what the rows of a confusion matrix are. "
            "Give the matrix as --matrix FILE, or remove --rows."
        )
    if settings.rows is None:
        raise InputError(
            "--matrix needs --rows truth or --rows prediction. scikit-learn puts the truth in "
            "rows and caret the prediction, and a wrong guess would swap recall and precision."
        )
    if flag := _first_given(settings, FOR_ROWS):
        raise InputError(
            f"{flag} needs a row for each case, and a confusion matrix has only counts. "
            f"Remove {flag}, or give the rows."
        )


def _check_row_options(settings: Settings, has_data: bool) -> None:
    if not has_data:
        raise InputError("There are no data. Give a data file, or --matrix FILE.")
    if settings.truth is None:
        raise InputError("Name the column of true labels with --truth COL.")
    scored = len(settings.score) + len(settings.proba)
    models = scored if are_paired(settings) else scored + len(settings.pred)
    if not models:
        raise InputError(
            "There is no model to audit. Give --pred COL for predicted labels, "
            "--score COL for scores, or --proba PREFIX for class probabilities."
            + (
                " --comparator is a further model beside one of these."
                if settings.comparator
                else ""
            )
        )
    models += len(settings.comparator)
    compares = ["margin"] if scored else ["margin", "power"]
    if models < 2 and (flag := _first_given(settings, compares)):
        raise InputError(f"{flag} needs a second model to compare with. Add one, or remove {flag}.")
    if models > MOST_MODELS:
        raise InputError(
            f"There are {models:,} models, and the limit is {MOST_MODELS}. "
            "Split them over several audits."
        )
    for prefix, count in Counter(settings.proba).items():
        if count > 1:
            raise InputError(f"--proba {prefix!r} is given twice. Give it once.")
    if not scored and (flag := _first_given(settings, FOR_SCORES)):
        raise InputError(
            f"{flag} needs scores, and --pred gives only labels. Add --score COL, or remove {flag}."
        )
    for name, (others, mend) in NEEDS.items():
        if (flag := _first_given(settings, [name])) and not _first_given(settings, others):
            raise InputError(f"{flag} has no effect without {mend}. Add that, or remove {flag}.")
    _check_score_options(settings, scored)
    _check_design_options(settings)


def _check_design_options(settings: Settings) -> None:
    if settings.reader and not settings.cluster:
        raise InputError(
            "--reader needs to know which rows are readings of one case. "
            "Name the column of cases with --cluster COL."
        )
    if settings.reader and (settings.site or settings.sampling_weights):
        raise InputError(
            f"--reader does not fit {'--site' if settings.site else 'sampling weights'}: the "
            "analysis of readers takes every case as drawn alike. Remove one of the two."
        )
    if settings.time is None:
        return
    if settings.horizon is None:
        raise InputError(
            "--time needs the time by which the risk is predicted. "
            f"Give --horizon T, in the units of column {settings.time!r}."
        )
    if any(float(value) <= 0 for _, value in by_model(settings.horizon)):
        raise InputError("--horizon must be above 0: it is counted from the start of follow-up.")
    if flag := _first_given(settings, NOT_WITH_TIME):
        raise InputError(
            f"{flag} does not fit --time, where a model gives one risk (--score) and a censored "
            f"row has no class. Remove {flag}."
        )
    if rules := [value for _, value in by_model(settings.threshold) if value in THRESHOLD_RULES]:
        raise InputError(
            f"--threshold {rules[0]} does not fit --time, where a censored row has no class. "
            "Give a risk, such as --threshold 0.2, or --threshold none."
        )


def _check_score_options(settings: Settings, scored: int) -> None:
    if settings.venkatraman and scored < 2:
        raise InputError(
            "--venkatraman compares the curves of two models. "
            "Add a second --score COL, or remove --venkatraman."
        )
    if not settings.stratified and not settings.bootstrap:
        raise InputError("--no-stratified has no effect without --bootstrap N. Add that.")
    rules = [
        value
        for value in dict(by_model(settings.threshold)).values()
        if value in (*THRESHOLD_RULES, NO_THRESHOLD)
    ]
    if rules and are_paired(settings):
        raise InputError(
            f"--threshold {rules[0]} has no effect, because --pred gives every model's "
            "labels. Remove --pred to cut the scores there, or remove --threshold. "
            "Give the labels of another test as --comparator."
        )
    if "lower" in dict(by_model(settings.direction)).values() and settings.probabilities == "yes":
        raise InputError(
            "--probabilities yes does not fit --direction lower: a probability of the positive "
            "class is higher for positive cases. Change --positive, or remove one of the two."
        )

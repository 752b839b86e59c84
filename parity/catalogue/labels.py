"""The measures of all labels together, where a row can have several."""

from dataclasses import replace
from typing import Any

from parity.catalogue.inference import compared, interval
from parity.catalogue.oracles import BY_HAND, SCIKIT_LEARN, SIMULATION
from parity.catalogue.resampling import of_folds
from parity.catalogue.row import (
    ALWAYS,
    DESIGNS,
    ON_REQUEST,
    POSITIVE,
    Family,
    Need,
    Statistic,
    Valid,
    bounds,
)

VALID = Valid.ALL_LABELS | DESIGNS
CARET, BY_ROW = "caret::confusionMatrix", "base::rowSums"
LINEARISED = (
    "From the linearised variance of whole rows or clusters, and Student's t. With few rows or "
    "errors it is widened for skewness, and for the bias that rare labels give an average."
)
WHOLE_ROWS = "Percentile interval from resamples of whole rows, or of their clusters."
AS_ZERO = "Over every label or row, with 0 for what is undefined, as scikit-learn does by default."


def _row(id: str, label: str, definition: str, r_function: str, **more: Any) -> Statistic:
    own: dict[str, Any] = {"needs": Need.DECISION, "grouped": True, "derived": True} | more
    return Statistic(id, label, definition, r_function, valid=VALID, oracle=SCIKIT_LEARN, **own)


# fmt: off
OF_DECISIONS = (
    _row("micro_precision", "Micro precision", "TP / (TP + FP) of all labels' counts added up.",
        CARET, derived=False),
    _row("micro_recall", "Micro recall", "TP / (TP + FN) of all labels' counts added up.",
        CARET, derived=False),
    _row("micro_f1", "Micro F1", "2TP / (2TP + FP + FN) of all labels' counts added up.",
        CARET, derived=False, folded=True),
    _row("macro_precision", "Macro precision",
        "Mean precision of the labels that have positives and are ever predicted.", CARET),
    _row("macro_recall", "Macro recall", "Mean recall of the labels that have positives.", CARET),
    _row("macro_f1", "Macro F1",
        "Mean of 2TP / (2TP + FP + FN) over the labels that have positives. One that is never "
        "found counts as 0.", CARET, folded=True),
    _row("weighted_precision", "Weighted precision",
        "The precision of the labels that are ever predicted, weighted by their positives.", CARET),
    _row("weighted_recall", "Weighted recall",
        "The labels' recall, weighted by their positives.", CARET),
    _row("weighted_f1", "Weighted F1", "The labels' F1, weighted by their positives.", CARET),
    _row("samples_precision", "Per-row precision",
        "Mean share of a row's predicted labels that are true, over the rows that have any.",
        BY_ROW),
    _row("samples_recall", "Per-row recall",
        "Mean share of a row's true labels that are predicted, over the rows that have any.",
        BY_ROW),
    _row("samples_f1", "Per-row F1",
        "Mean of each row's 2TP / (2TP + FP + FN), over the rows that have a true or a predicted "
        "label.", BY_ROW),
)
OTHERS = (
    _row("hamming_loss", "Hamming loss",
        "Share of the assessed pairs of a row and a label that are wrong.", CARET, folded=True),
    _row("accuracy", "Exact match", "Share of the rows in which every assessed label is right.",
        BY_ROW, measure="exact_match", folded=True),
    _row("macro_auc", "Macro AUC", "Mean AUC of the labels that have positives and negatives.",
        "pROC::auc", needs=Need.SCORES, folded=True),
    _row("micro_auc", "Micro AUC",
        "AUC with each pair of a row and a label as a case. It compares scores across labels.",
        "pROC::auc", needs=Need.SCORES, derived=False, folded=True,
        cases={Need.WEIGHTS: {"r_function": "survival::concordance"}}),
    _row("macro_average_precision", "Macro average precision",
        "Mean average precision of the labels that have positives.",
        "yardstick::average_precision", needs=Need.SCORES, folded=True),
)
# fmt: on
MEASURES = (*OF_DECISIONS, *OTHERS)
AS_ZEROS = tuple(
    replace(
        row,
        id=f"{row.id}_as_zero",
        measure=f"{row.id}_as_zero",
        label=f"{row.label}, undefined as 0",
        definition=AS_ZERO,
        shown=ON_REQUEST,
        folded=False,
        generic=True,
    )
    for row in OF_DECISIONS
    if not row.id.startswith("micro")
)
COVERAGE = tuple(
    replace(
        row,
        id=f"{row.id}_labels",
        label=f"{row.label}, labels covered",
        definition="How many labels the average covers.",
        r_function="base::length",
        kind="exact",
        modifier="coverage",
        range=POSITIVE,
        oracle=BY_HAND,
        belongs_to=row.id,
        folded=False,
        generic=True,
    )
    for row in MEASURES
    if row.id in ("macro_precision", "macro_f1", "macro_auc", "macro_average_precision")
)

AVERAGES = Family("labels", "All labels together", (*MEASURES, *COVERAGE, *AS_ZEROS))
IN_GROUPS = ("micro_f1", "macro_f1", "macro_auc", "accuracy")


def _interval(row: Statistic) -> list[Statistic]:
    ends = interval(row, ALWAYS if row.id in IN_GROUPS else ())
    changes: dict[str, Any] = {"shown": ON_REQUEST} if row in AS_ZEROS else {}
    return [replace(end, definition=LINEARISED, **changes) for end in ends]


def _bootstrap(row: Statistic) -> tuple[Statistic, ...]:
    own: dict[str, Any] = {"needs": row.needs | Need.BOOTSTRAP, "shown": (Need.ALL_ROWS,)}
    own |= {"r_function": "boot::boot", "derived": True, "oracle": SIMULATION, "generic": True}
    return bounds(row, "bootstrap", "bootstrap", WHOLE_ROWS, VALID, **own)


FAMILIES = (
    AVERAGES,
    Family(
        "labels_intervals",
        "All labels together, intervals",
        (
            *(end for row in (*MEASURES, *AS_ZEROS) for end in _interval(row)),
            *(end for row in MEASURES for end in _bootstrap(row)),
        ),
    ),
    Family(
        "labels_folds",
        "All labels together, over the folds",
        tuple(summary for row in MEASURES if row.folded for summary in of_folds(row)),
    ),
    *compared(AVERAGES, MEASURES, IN_GROUPS),
)

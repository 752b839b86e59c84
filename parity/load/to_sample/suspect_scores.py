"""Scores that do not fit: codes for missing, a threshold off their scale, labels of other rows."""

import re

import numpy as np

from parity.load.journal import Journal, listed, quoted
from parity.load.to_sample.numbers import Numbers
from parity.model.message import message
from parity.model.sample import EQUIVOCAL, Codes, Floats, Model
from parity.model.settings import Settings

# -1 to -9, 9, and runs such as 99, -888, 9998, -999.9 and -32768.
CODE = re.compile(r"-[1-9]|9|-?(9+[6-9]|88+|77+|666+)(\.9+)?|-1111*|-32768|32767|65535")
MOST_CODES = 4
FEWEST_SCORES = 8
LEAST_AGREEMENT = 0.85
"""Beyond chance. Labels from a model's own rule, such as an SVM's, stay above it."""
FEWEST_DISAGREEMENTS = 3


def warn_of_codes(scores: Numbers, journal: Journal) -> None:
    codes = _codes_beside_probabilities(scores.values) or sorted(
        {*_codes_beyond(scores.values, 1), *_codes_beyond(scores.values, -1)}
    )
    if not codes:
        return
    coded = np.isin(scores.values, codes)
    if not len(rest := scores.values[~coded]):
        return
    journal.warn(
        message(
            "Column {column} holds {codes} in {count} of {total} rows, far from its other scores "
            "({low} to {high}), and they were ranked as scores. If that is a code for missing, "
            "give {flags} --missing drop.",
            column=quoted(scores.column),
            codes=", ".join(map(_short, codes)),
            count=f"{coded.sum():,}",
            total=f"{len(coded):,}",
            low=_short(rest.min()),
            high=_short(rest.max()),
            flags=" ".join(f"--missing-value {_short(code)}" for code in codes),
        )
    )


def _codes_beside_probabilities(values: Floats) -> list[float]:
    """Any few whole numbers, if they are all that lies outside 0 to 1."""
    outside = (values < 0) | (values > 1)
    odd = values[outside]
    if not 0 < len(odd) < len(values) / 2 or (odd != np.floor(odd)).any():
        return []
    codes: list[float] = np.unique(odd).tolist()
    # With few distinct scores, it is a scale such as 0, 0.5, 1, 2.
    is_fine = len(np.unique(values[~outside])) >= FEWEST_SCORES
    return codes if is_fine and len(codes) <= MOST_CODES else []


def _codes_beyond(values: Floats, side: int) -> list[float]:
    """The code-like values at one end, if a gap sets them apart from the scores."""
    outermost, opposite = (np.max, np.min) if side > 0 else (np.min, np.max)
    codes: list[float] = []
    found: list[float] = []
    rest = values
    while len(codes) < MOST_CODES and _is_code(code := float(outermost(rest))):
        codes.append(code)
        rest = rest[rest != code]
        if len(rest) < FEWEST_SCORES:
            break
        # A code at the other end would make the scores seem to span more than they do.
        other_end = float(opposite(rest))
        scores = rest[rest != other_end] if _is_code(other_end) and abs(other_end) > 9 else rest
        if len(scores) and _stands_apart(code, len(values) - len(rest), scores):
            found = list(codes)
    return found


def _stands_apart(code: float, count: int, scores: Floats) -> bool:
    low, high = float(scores.min()), float(scores.max())
    gap, span = max(low - code, code - high), high - low
    are_whole = bool((scores == np.floor(scores)).all())
    if abs(code) < 10 and are_whole:  # A scale may well run from -1 to 1, or to 9.
        return gap >= max(span, 3) and count > 1
    if code < 0 <= low:
        return span > 0 and (count > 1 or gap >= span)
    return span > 0 and (gap >= span or (count > 2 and gap > span / 5 and abs(code) > 10))


def _is_code(value: float) -> bool:
    return bool(CODE.fullmatch(_short(value)))


def warn_of_thresholds(model: Model, settings: Settings, journal: Journal) -> None:
    if model.score is None:
        return
    low, high = float(model.score.min()), float(model.score.max())
    stated = [point.value for point in settings.points_of(model.name) if point.kind == "threshold"]
    for cut in dict.fromkeys(c for c in (model.threshold, *stated) if isinstance(c, float)):
        is_outside = not low <= cut <= high and _short(cut) not in (_short(low), _short(high))
        like_percentages = low >= 0 and 20 < high <= 100 and 0 < cut < 1
        values = {
            "threshold": _short(cut),
            "model": quoted(model.name),
            "low": _short(low),
            "high": _short(high),
        }
        if is_outside and low >= 0 and high <= 1 < cut <= 100:
            warning = message(
                "The threshold {threshold} lies outside the scores of {model}, which run from "
                "{low} to {high}, so every row gets one class. They are on a scale of 0 to 1, "
                "where {threshold}% is {mended}.",
                mended=_short(cut / 100),
                **values,
            )
        elif is_outside and like_percentages:
            warning = message(
                "The threshold {threshold} lies outside the scores of {model}, which run from "
                "{low} to {high}, so every row gets one class. If they are on a scale of 0 to "
                "100, the threshold is {mended}.",
                mended=_short(cut * 100),
                **values,
            )
        elif is_outside:
            warning = message(
                "The threshold {threshold} lies outside the scores of {model}, which run from "
                "{low} to {high}, so every row gets one class.",
                **values,
            )
        elif like_percentages and high > 80 and (model.score > 1).mean() > 0.8 and _few_at_0(model):
            warning = message(
                "The threshold {threshold} lies below nearly all the scores of {model}, which run "
                "from {low} to {high}. If they are on a scale of 0 to 100, the threshold is "
                "{mended}.",
                mended=_short(cut * 100),
                **values,
            )
        else:
            continue
        journal.warn(warning)


def _few_at_0(model: Model) -> bool:
    """A cut at 0.5 is the usual way to part a count of 0 from the rest."""
    assert model.score is not None
    return not (model.score == np.floor(model.score)).all() or (model.score == 0).mean() < 0.05


def warn_of_unrelated_labels(model: Model, settings: Settings, journal: Journal) -> None:
    if model.predicted is None or not model.has_scores:
        return
    names = {"pred": quoted(model.pred_column or ""), "scores": listed(model.score_columns)}
    if model.score is not None:
        sign = 1 if settings.direction_of(model.name) == "higher" else -1
        share = _share_following_a_threshold(model.predicted, sign * model.score)
        warning = message(
            "The labels in {pred} do not follow from the scores in {scores}: the threshold that "
            "fits best gives them in only {share} of the rows. Check that they belong to the same "
            "rows and the same model. Give another test's labels as --comparator.",
            share=f"{share or 0:.1%}",
            **names,
        )
    else:
        assert model.proba is not None
        share = _share_most_probable(model.predicted, model.proba)
        warning = message(
            "The labels in {pred} are the most probable class of {scores} in only {share} of the "
            "rows. Check that they belong to the same rows and the same model, and that each "
            "column is named after its class.",
            share=f"{share or 0:.1%}",
            **names,
        )
    if share is not None:
        journal.warn(warning)


def _share_following_a_threshold(predicted: Codes, score: Floats) -> float | None:
    """None if the labels follow well enough."""
    positive, negative = score[predicted == 0], score[(predicted != 0) & (predicted != EQUIVOCAL)]
    if not len(positive) or not len(negative) or negative.max() <= positive.min():
        return None
    positive, negative = np.sort(positive), np.sort(negative)
    # Scores that were rounded to the threshold may have either label.
    missed = np.searchsorted(positive, positive, "left")
    raised = len(negative) - np.searchsorted(negative, positive, "right")
    agreement = 1 - missed / len(positive) - raised / len(negative)
    best = agreement.argmax()
    wrong = int(missed[best] + raised[best])
    if agreement[best] >= LEAST_AGREEMENT or wrong < FEWEST_DISAGREEMENTS:
        return None
    return 1 - wrong / (len(positive) + len(negative))


def _share_most_probable(predicted: Codes, proba: Floats) -> float | None:
    """None if the labels follow well enough."""
    rows, classes = proba.shape
    wrong = int((proba[np.arange(rows), predicted] < proba.max(axis=1)).sum())
    if wrong < FEWEST_DISAGREEMENTS:
        return None
    shares = [
        np.bincount(codes, minlength=classes) / rows for codes in (predicted, proba.argmax(1))
    ]
    by_chance = 1 - shares[0] @ shares[1]
    return 1 - wrong / rows if wrong / rows > (1 - LEAST_AGREEMENT) * by_chance else None


def _short(value: float) -> str:
    return f"{value:.6g}" if abs(value) < 1e6 else f"{value:.15g}"

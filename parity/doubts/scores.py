"""Scores that may be something else than the options say."""

from collections.abc import Iterator

import numpy as np

from parity.doubts import names
from parity.doubts.evidence import Evidence, doubt, option, own, ranks, short, spread
from parity.doubts.missing_codes import codes_for_missing
from parity.load.journal import listed, quoted
from parity.model.doubt import Doubt, Remedy
from parity.model.message import message
from parity.model.sample import Codes, Floats, Model, Target

FEWEST_ROWS = 20
LONGEST_STUDY = 90
FEWEST_DISAGREEMENTS = 3
LEAST_KAPPA = 0.9
"""Between labels and the most probable class. An SVM's two rules differ a little."""


def codes_among_scores(seen: Evidence) -> Iterator[Doubt]:
    columns = {m.score_columns[0]: score for _, m, score in seen.scored() if m.proba is None}
    for model in seen.sample.models:
        if model.proba is not None and not model.probabilities:
            columns[model.name] = own(model, model.proba).ravel()
    if seen.sample.target.times is not None:
        columns[str(seen.settings.time)] = seen.sample.target.times
    for name, values in columns.items():
        codes = codes_for_missing(values)
        if name == seen.settings.time:  # A study may well close after 9 years.
            codes = [code for code in codes if code > LONGEST_STUDY]
        coded, written = np.isin(values, codes), list(map(short, codes))
        if not codes or coded.all():
            continue
        rest = values[~coded]
        flags = " ".join(f"--missing-value {code}" for code in written) + " --missing drop"
        if not set(written).isdisjoint(seen.sample.classes):  # That would drop a class too.
            flags = " ".join(option("--where", f"{name}!={code}") for code in written)
        yield doubt(
            "real-scores",
            name,
            f"{name} holds {', '.join(written)} in {coded.sum():,} of {len(coded):,} rows, far "
            f"from its other values ({short(rest.min())} to {short(rest.max())}).",
            [(flags, "it means missing: leave those rows out")],
            "it is a value like the others",
            message(
                "In column {column}, {codes} is a real value.",
                column=quoted(name),
                codes=", ".join(written),
            ),
        )


def nearly_probabilities(seen: Evidence) -> Iterator[Doubt]:
    """A few scores just outside 0 to 1 would change the rule from 0.5 to Youden's."""
    for _, model, score in seen.scored():
        if model.threshold != "youden" or seen.settings.threshold_of(model.name):
            continue
        outside, low, high = int(((score < 0) | (score > 1)).sum()), score.min(), score.max()
        if low >= -0.1 and 0.5 < high <= 1.1 and outside <= max(1, len(score) / 10):
            name = model.name
            yield Doubt(
                "threshold",
                name,
                f"{name} looks like probabilities, but {outside:,} of {len(score):,} lie outside 0 "
                f"to 1 (it runs from {short(low)} to {short(high)}). That decides the threshold.",
                (
                    Remedy(option("--threshold", f"{name}=0.5"), "cut them as probabilities"),
                    Remedy(option("--threshold", f"{name}=youden"), "choose the cut from the data"),
                ),
            )


def threshold_off_scale(seen: Evidence) -> Iterator[Doubt]:
    settings = seen.settings
    for target, model, score in seen.scored():
        cuts = [
            (settings.threshold_of(model.name), True),
            *((c, False) for c in settings.at_threshold),
        ]
        for cut, decides in cuts:
            if not isinstance(cut, float):
                continue
            meant = _on_their_scale(cut, score, own(model, target.truth), model, decides)
            if meant is None:
                continue
            remedy = option("--threshold", f"{model.name}={short(meant)}")
            if not decides:
                remedy = f"--at-threshold {short(meant)}"
            yield doubt(
                "threshold",
                model.name,
                f"The threshold {short(cut)} does not fit the scale of {model.name}, which runs "
                f"from {short(score.min())} to {short(score.max())}: "
                f"{(score >= cut).mean():.0%} of the rows reach it.",
                [(remedy, "in its place: the same cut on that scale")] if meant != cut else [],
                "it is on the scale of the scores",
                message(
                    "The threshold {threshold} is on the scale of {model}.",
                    threshold=short(cut),
                    model=quoted(model.name),
                ),
            )
            break


def _on_their_scale(
    cut: float, score: Floats, truth: Codes, model: Model, decides: bool
) -> float | None:
    """What may be meant; the cut itself if nothing suggests itself; None if it fits."""
    low, high = float(score.min()), float(score.max())
    if low >= 0 and high <= 1:
        # A model of a rare event may stay below 0.5 in every row.
        return None if 0 <= cut <= 1 else cut / 100 if 1 < cut <= 100 else cut if decides else None
    if 0 < cut < 1 and low < 0 and names.says(names.LOGIT, model.name):
        return float(np.log(cut / (1 - cut)))
    others = score[truth != 0]
    mostly_above = len(others) > 0 and (others >= cut).mean() > 0.8 and (score > 1).mean() > 0.5
    if 0 < cut < 1 and low >= 0 and mostly_above and 5 < high <= 1000:
        return float(cut * 10 ** np.ceil(np.log10(high)))
    far = (high - low) / 4
    return cut if decides and not low - far <= cut <= high + far else None


def confidence_as_score(seen: Evidence) -> Iterator[Doubt]:
    """The probability of the predicted class never falls below a half."""
    for target, model, score in seen.scored():
        if model.proba is not None or model.predicted is not None or target.times is not None:
            continue
        share = score / (100 if score.max() > 1 else 1)
        is_named = names.says(names.CONFIDENCE, model.name)
        if (
            share.min() < 0.5
            or not 0.7 < share.max() <= 1
            or len(score) < (4 if is_named else FEWEST_ROWS)
        ):
            continue
        labels = [c.name for c in seen.unused if {*c.few_levels(2)} == {*target.outcome.labels}]
        # A marker that happens to run from 50 to 100 still tells the classes apart.
        explains = (
            share.min() > 0.6 or abs(_auc(score, own(model, target.truth) == 0)[0] - 0.5) > 0.2
        )
        if explains and not is_named and not (labels and share.min() < 0.55):
            continue
        if not (is_named or labels or score.max() <= 1):
            continue
        yield doubt(
            "positive-scores",
            model.name,
            f"{model.name} never falls below {short(score.min())}. It looks like the confidence in "
            f"the predicted class, where a score for {quoted(target.outcome.labels[0])} is needed.",
            [(option("--pred", name), "these are the predicted classes") for name in labels[:2]],
            "it is the score of the positive class",
            message("{model} is the score of the positive class.", model=quoted(model.name)),
        )


def logits_as_probabilities(seen: Evidence) -> Iterator[Doubt]:
    """Softmax changes each column's ranking, unless the values are logarithms or percentages."""
    for model in seen.sample.models if seen.settings.probabilities == "auto" else ():
        if model.proba is None or model.probabilities:
            continue
        values = own(model, model.proba)
        low, high = values.min(), values.max()
        are_shares = low >= 0 and (high <= 1 or np.allclose(values.sum(1), values[0].sum(), 0.03))
        are_logarithms = high <= 0 and np.allclose(np.exp(values).sum(1), 1, 0.03)
        if not (are_shares or are_logarithms or codes_for_missing(values.ravel())):
            yield doubt(
                "ranks",
                model.name,
                f"{listed(model.score_columns, 3)} run from {short(low)} to {short(high)}, like "
                "logits. A logit means something only beside the others of its row.",
                [("--softmax", "turn each row into probabilities")],
                "each column ranks its class alone",
                message("Each column of {model} ranks its class alone.", model=quoted(model.name)),
            )


def labels_of_another_model(seen: Evidence) -> Iterator[Doubt]:
    for target in seen.sample.targets:
        for model in (m for m in target.models if m.predicted is not None and m.has_scores):
            predicted = own(model, np.asarray(model.predicted))
            if model.score is None:
                wrong = _not_most_probable(predicted, own(model, np.asarray(model.proba)))
            else:
                wrong = _off_every_threshold(predicted, _towards_positive(model, seen))
            if wrong < FEWEST_DISAGREEMENTS:
                continue
            pred, scores = str(model.pred_column), listed(model.score_columns, 3)
            yield doubt(
                "own-labels",
                pred,
                f"The labels in {pred} do not follow from {scores}: the rule that fits best misses "
                f"{wrong:,} of {len(predicted):,}. They would stand as that model's.",
                [(option("--comparator", pred), "they are another model's")],
                "they are that model's own decisions",
                message(
                    "The labels in {pred} are the decisions of the model with the scores {scores}.",
                    pred=quoted(pred),
                    scores=scores,
                ),
            )


def _off_every_threshold(predicted: Codes, score: Floats) -> int:
    positive, negative = score[predicted == 0], score[predicted == 1]
    if not len(positive) or not len(negative) or negative.max() <= positive.min():
        return 0
    positive, negative = np.sort(positive), np.sort(negative)
    # Scores that were rounded to the threshold may have either label.
    missed = np.searchsorted(positive, positive, "left")
    raised = len(negative) - np.searchsorted(negative, positive, "right")
    wrong = int((missed + raised).min())
    return wrong if wrong > 0.005 * min(len(positive), len(negative)) else 0


def _not_most_probable(predicted: Codes, proba: Floats) -> int:
    rows, classes = proba.shape
    wrong = int((proba[np.arange(rows), predicted] < proba.max(axis=1)).sum())
    first, second = (
        np.bincount(each, minlength=classes) / rows for each in (predicted, proba.argmax(1))
    )
    return wrong if wrong / rows > (1 - LEAST_KAPPA) * (1 - first @ second) else 0


def reversed_scores(seen: Evidence) -> Iterator[Doubt]:
    """Such as the other class's probability, or that of survival given as a risk."""
    for target, model, _ in seen.scored():
        score, (event, known) = _towards_positive(model, seen), _known_outcomes(target, model)
        area, error = _auc(score, event, known)
        if area > 0.5 - error * (3 if target.label is None else 4.5):
            continue
        name, (positive, negative) = model.name, target.outcome.labels
        other = "lower" if seen.settings.direction_of(name) == "higher" else "higher"
        remedies, kind = [], "the other class's score"
        if model.proba is None:
            remedies += [
                (option("--direction", f"{name}={other}"), f"{other} scores mean {positive}")
            ]
        if target.times is not None:
            kind = "the probability of survival: give 1 minus it, to have its calibration too"
        elif model.proba is None and target.label is None:
            remedies += [(option("--positive", negative), "the scores are for that class")]
        yield doubt(
            "direction",
            model.score_columns[0] if target.label else name,
            f"{name} ranks the wrong way round, far beyond chance: its AUC for {quoted(positive)} "
            f"is about {area:.2f}. It may be {kind}.",
            remedies,
            "the model is that bad",
            message("The direction of {model} is as stated.", model=quoted(name)),
        )


def _known_outcomes(target: Target, model: Model) -> tuple[np.ndarray, np.ndarray]:
    event = own(model, target.truth) == 0
    if target.times is None:
        return event, np.ones(len(event), bool)
    beyond = own(model, target.times) >= model.horizon
    return event & ~beyond, event | beyond


def _towards_positive(model: Model, seen: Evidence) -> Floats:
    score = own(model, np.asarray(model.score))
    return score if seen.settings.direction_of(model.name) == "higher" else -score


def _auc(score: Floats, event: np.ndarray, known: np.ndarray | bool = True) -> tuple[float, float]:
    """From a sample of each class, with its standard error if the score meant nothing."""
    classes = map(np.flatnonzero, (event & known, ~event & known))
    cases, controls = (score[rows[spread(len(rows), 5000)]] for rows in classes)
    m, n = len(cases), len(controls)
    if not m or not n:
        return 0.5, 1
    rank = ranks(np.r_[cases, controls])
    return float(0.5 + rank[:m].mean() - rank[m:].mean()), ((m + n + 1) / (12 * m * n)) ** 0.5

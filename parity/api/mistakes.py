"""Where a model goes wrong: its commonest confusions, and the rows themselves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from parity.engine.classification.tallies.rows import Rows
from parity.model.run import Run
from parity.model.sample import Sample

NO_DECISION = "This audit has no predicted classes to hold against each row's truth."


def confusions(run: Run, model: str | None) -> pd.DataFrame:
    parts = []
    for rows, place in deciding(run, model):
        table, names = rows.table, class_names(rows.sample)
        truth, predicted = np.nonzero(table * (1 - np.eye(len(table))))
        counts = table[truth, predicted]
        columns = {
            "truth": names[truth],
            "prediction": names[predicted],
            "rows": counts if run.results.settings.sampling_weights else counts.astype(np.int64),
            "share": counts / table.sum(axis=1)[truth],
        }
        parts.append(pd.DataFrame(place | columns))
    found = pd.concat(parts).sort_values(["rows", "share"], ascending=False, kind="stable")
    return found.reset_index(drop=True)


def errors(run: Run, model: str | None) -> pd.DataFrame:
    if run.sample.counts is not None:
        raise KeyError("A confusion matrix has no rows. See .confusions().")
    parts = []
    for rows, place in deciding(run, model):
        sample, wrong = rows.sample, rows.predicted != rows.truth
        names, at = class_names(sample), rows.own(np.arange(sample.size))[wrong]
        columns = {"truth": names[rows.truth[wrong]], "prediction": names[rows.predicted[wrong]]}
        if rows.model.equivocal:
            columns["prediction"][rows.equivocal[wrong]] = run.results.layout.equivocal_name
        columns["confidence"] = _confidence(rows)[wrong]
        own = {each.column: np.array(each.labels)[each.codes[at]] for each in sample.partitions}
        own |= {name: values[at] for name, values in sample.carried.items()}
        first = place | columns
        own = {f"data.{name}" if name in first else name: each for name, each in own.items()}
        parts.append(pd.DataFrame(first | own, _index(sample)[at]))
    return pd.concat(parts).sort_values("confidence", ascending=False, kind="stable")


def deciding(run: Run, wanted: str | None) -> Iterator[tuple[Rows, dict[str, object]]]:
    """Each model's rows as the engine labels them, for each label where a row can have several."""
    models = [m for m in run.sample.models if m.decides and wanted in (None, m.name)]
    if not models or run.results.layout.follow_up:
        raise KeyError(NO_DECISION)
    for number, target in enumerate(run.sample.targets):
        for model in (m for m in target.models if m.decides and wanted in (None, m.name)):
            place: dict[str, object] = {"model": model.name}
            if target.label is not None:
                place["label"] = run.sample.class_names.get(target.label, target.label)
            yield Rows.of(run.sample.only(number), run.results.settings, model), place


def class_names(sample: Sample) -> np.ndarray:
    return np.array([sample.class_names.get(label, label) for label in sample.classes], object)


def _confidence(rows: Rows) -> np.ndarray:
    """The probability of the predicted class. For other scores, how far beyond the threshold."""
    if not rows.model.has_scores:
        return np.full(len(rows.truth), np.nan)
    if not rows.sample.binary:
        return np.asarray(rows.scores[np.arange(len(rows.truth)), rows.predicted])
    if rows.model.probabilities:
        return np.where(rows.predicted == 0, rows.scores, 1 - rows.scores)
    return np.where(rows.predicted == 0, rows.sign, -rows.sign) * (
        rows.scores - (rows.threshold or 0)
    )


def _index(sample: Sample) -> pd.Index:
    numbers = np.arange(1, sample.size + 1) if sample.row_numbers is None else sample.row_numbers
    if sample.source.from_file:
        return pd.Index(numbers, name="row")
    return pd.Index(numbers - 1, name="position")

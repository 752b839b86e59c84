"""Each label's columns, and the names and thresholds of its models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from parity.load.journal import as_argument, listed, quoted
from parity.load.several_labels.cells import Cell
from parity.load.spelling import Matcher
from parity.load.to_sample.selection import TargetColumns
from parity.model.errors import InputError, suggestion
from parity.model.settings import Settings, flag_name
from parity.model.values import by_model

OF_LABELS, OF_SCORES = ("truth", "pred", "comparator"), ("score", "proba")


@dataclass
class Named:
    """What one use of an option names."""

    option: str
    name: str
    columns: dict[str, str] = field(default_factory=dict)
    """The name of each label's column."""
    sets: list[Cell] = field(default_factory=list)
    """Each row's labels, if that is what one column holds."""
    by_position: bool = False
    """Whether the keys of `columns` are only the places in a list."""

    def __str__(self) -> str:
        return f"{flag_name(self.option)} {quoted(self.name)}"


def model_name(option: str, name: str) -> str:
    before, _, after = name.partition("*")
    return "_".join(filter(None, (part.strip("_-.: []") for part in (before, after)))) or option


def targets(
    labels: Sequence[str], named: Sequence[Named], settings: Settings
) -> list[TargetColumns]:
    truth, *models = named
    names = [model_name(each.option, each.name) for each in models]
    if len(set(names)) < len(names):
        names = [each.name for each in models]
    scored = {name: m for name, m in zip(names, models, strict=True) if m.option in OF_SCORES}
    thresholds = _thresholds(labels, scored, settings)

    def of(label: str, *options: str) -> tuple[str, ...]:
        return tuple(each.columns[label] for each in models if each.option in options)

    return [
        TargetColumns(
            replace(
                settings,
                truth=truth.columns[label],
                pred=of(label, "pred"),
                comparator=of(label, "comparator"),
                score=of(label, *OF_SCORES),
                proba=(),
                threshold=thresholds[label] or None,
            ),
            label,
            {each.columns[label]: name for name, each in zip(names, models, strict=True)},
        )
        for label in labels
    ]


def _thresholds(
    labels: Sequence[str], scored: Mapping[str, Named], settings: Settings
) -> dict[str, tuple[str, ...]]:
    """Each label's, as --threshold states them of models. It may name a model, a label or one
    model's column for one label."""
    matcher = Matcher(labels, settings)
    cells = {
        each.columns[label]: (name, label) for name, each in scored.items() for label in labels
    }
    stated: dict[tuple[str | None, str | None], str] = {}
    general = [value for name, value in by_model(settings.threshold) if name is None]
    for name, value in by_model(settings.threshold):
        if name is None:
            continue
        place = (name, None) if name in scored else cells.get(name, (None, matcher.find(name)))
        if place == (None, None):
            known = [*scored, *labels]
            raise InputError(
                f"--threshold: no model or label is called {quoted(name)}."
                f"{suggestion(name, known)} They are {listed(known, 20)}."
            )
        if stated.setdefault(place, value) != value:
            raise InputError(f"--threshold is given twice for {quoted(name)}. Give it once.")
    found = dict.fromkeys(labels, tuple(general))
    for column, (model, label) in cells.items():
        wider = {stated[place] for place in ((model, None), (None, label)) if place in stated}
        if len(wider) > 1 and (model, label) not in stated:
            raise InputError(
                f"--threshold gives one value for the model {quoted(model)} and another for the "
                f"label {quoted(label)}. Say which holds: --threshold {as_argument(column)}=X."
            )
        if own := stated.get((model, label), next(iter(wider), None)):
            found[label] += (f"{model}={own}",)
    return found

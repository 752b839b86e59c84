"""What the words in a criterion's brackets name: models, classes and groups of rows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from parity.criteria.syntax import Requirement, refusal
from parity.model.errors import suggestion
from parity.model.layout import GroupingLayout, Layout
from parity.model.lists import first_few
from parity.model.place import Key

PLACES = ("model", "class", "group", "versus", "at")
MOST_NAMED = 8


def listed(names: Iterable[str]) -> str:
    return first_few([repr(name) for name in dict.fromkeys(names)], MOST_NAMED)


@dataclass(frozen=True)
class Brackets:
    """They are read with the short forms written out."""

    text: str
    places: dict[str, str | None]
    excluded: dict[str, list[str]]
    layout: Layout
    columns: dict[str, GroupingLayout]
    """By any name that the brackets may use."""

    @classmethod
    def of(cls, wanted: Requirement, keys: Sequence[Key], layout: Layout) -> Self:
        """[prevalence=0.1] is short for [at=prevalence=0.1], and [label=x] for [class=x]."""
        roles = {"fold": layout.folds, "grade": layout.grades}
        roles |= {"site": layout.sites, "reader": layout.readers}
        columns = {role: each for role, each in roles.items() if each}
        columns |= {each.column: each for each in (*columns.values(), *layout.groupings)}
        places, excluded = dict(wanted.places), dict(wanted.excluded)
        if "label" in places and "label" not in columns and "class" not in places:
            places["class"], excluded["class"] = places.pop("label"), excluded.pop("label", [])
        kinds = {str(key.at.kind) for key in keys if key.at and key.at.value is not None}
        for name in [name for name in places if name not in (*PLACES, *columns)]:
            if name not in kinds or "at" in places or places[name] is None:
                raise refusal(
                    wanted.text,
                    f"{name!r} is neither a --by column nor one of {', '.join(PLACES)}."
                    f"{suggestion(name, [*PLACES, *columns])}",
                )
            places["at"] = f"{name}={places.pop(name)}"
        if unfit := excluded.keys() & {"at", "versus"}:
            raise refusal(wanted.text, f"{min(unfit)} takes = alone. Name what it applies to.")
        return cls(wanted.text, places, excluded, layout, columns)

    def chosen(self, name: str, known: Sequence[str], kind: str) -> list[str]:
        """Of the `known` models or classes: the one named, or all that are not excluded."""
        spellings = {text: label for label, text in self.layout.class_names.items()}
        spellings = (spellings if name == "class" else {}) | {each: each for each in known}
        label, excluded = self.places.get(name), self.excluded.get(name, [])
        for each in (label, *excluded):
            if each is not None and each not in spellings:
                raise refusal(self.text, f"there is no {kind} {each!r}, only {listed(spellings)}.")
        left_out = {spellings[each] for each in excluded}
        return [each for each in ([spellings[label]] if label else known) if each not in left_out]

    @property
    def group_words(self) -> list[str]:
        return [name for name in self.places if name == "group" or name not in PLACES]

    def groups(self, word: str, having: Collection[str | None]) -> list[str]:
        """[site=North] is short for [group=site=North], and [site=*] is every group of one column.

        `having` are the groups that have the statistic.
        """
        if not self.columns:
            raise refusal(self.text, "this audit has no subgroups. Add --by COL.")
        among = list(self.columns.values()) if word == "group" else [self.columns[word]]
        left_out = {self.group_called(label, among) for label in self.excluded.get(word, ())}
        if (label := self.places[word]) is not None:
            return [name for name in [self.group_called(label, among)] if name not in left_out]
        among = [each for each in among if any(name in having for name in each.names)]
        if word == "group":
            # Folds, grades and sites are no subgroups, unless there is nothing else to mean.
            among = [each for each in among if each in self.layout.groupings] or among
        return [name for each in among for name in each.names if name not in left_out]

    def group_called(self, label: str, among: Sequence[GroupingLayout]) -> str:
        names = list(dict.fromkeys(name for each in among for name in each.names))
        bare = {f"{each.column}={label}" for each in among if label in each.labels}
        # A column that is itself called group has the first claim on a bare label.
        fitting = [name for name in (label, f"group={label}") if name in names][:1] or sorted(bare)
        if not fitting:
            raise refusal(self.text, f"there is no subgroup {label!r}, only {listed(names)}.")
        if len(fitting) > 1:
            raise refusal(self.text, f"{label!r} could be {listed(fitting)}. Name one in full.")
        return fitting[0]

    def other_side(self) -> tuple[str, str] | None:
        """What `versus` names: 'models' or 'groups', and which one."""
        if (label := self.places.get("versus")) is None:
            return None
        models = [model.name for model in self.layout.models]
        words = [word for word in self.group_words if word != "group"]
        among = [self.columns[word] for word in words] or self.layout.groupings
        is_group = any(label in (*each.names, *each.labels) for each in among)
        if label in models and is_group and self.group_words:
            raise refusal(
                self.text,
                f"{label!r} is a model and a subgroup. Write versus=model={label}, or "
                f"versus={self.group_called(label, among)}.",
            )
        for name in (label, label.removeprefix("model=")):
            if name in models:
                return "models", name
        if not is_group:
            known = listed([*models, *(name for each in among for name in each.names)])
            raise refusal(self.text, f"there is no model or subgroup {label!r}, only {known}.")
        return "groups", self.group_called(label, among)

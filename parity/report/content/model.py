"""One model: its decision rule, its headline measures and its matrix."""

from dataclasses import dataclass
from functools import cached_property

from parity.catalogue import COMPARED, HEADLINE
from parity.model.check import Status
from parity.model.results import ModelFacts
from parity.report.content.entries import BRIEF, USUAL, Lookup, worst
from parity.report.content.matrix import HeatMap, Matrix, commonest_errors, heat_map, matrix
from parity.report.content.measured import Measured, remarks

MOST_HEADLINES = 8


def named(lookup: Lookup, lists: dict[str, str]) -> list[str]:
    return lists["binary" if lookup.binary else "multiclass"].split()


@dataclass(frozen=True)
class ModelView:
    lookup: Lookup
    facts: ModelFacts

    @property
    def name(self) -> str:
        return self.facts.name

    def _measured(self, names: list[str], digits: int) -> dict[str, Measured]:
        found = ((name, self.lookup.find(name, self.name)) for name in names)
        return {name: Measured.of(self.lookup, check, digits) for name, check in found if check}

    @cached_property
    def headlines(self) -> list[Measured]:
        usual = self._measured(named(self.lookup, HEADLINE), USUAL)
        asked = self._measured(["equivocal_rate", "kappa_quadratic"], USUAL)
        return list((dict(list(usual.items())[:MOST_HEADLINES]) | asked).values())

    @property
    def headline_notes(self) -> list[str]:
        return remarks(self.lookup, self.headlines)

    @cached_property
    def compared(self) -> dict[str, Measured]:
        return self._measured(named(self.lookup, COMPARED), BRIEF)

    @property
    def status(self) -> Status:
        return worst(check for check in self.lookup.results.checks if check.model == self.name)

    @cached_property
    def matrix(self) -> Matrix | None:
        return matrix(self.lookup, self.name)

    @cached_property
    def heat_map(self) -> HeatMap:
        return heat_map(self.lookup, self.name)

    @property
    def heat_map_note(self) -> str:
        words, classes = self.lookup.words, self.lookup.results.classes
        said = words(
            "{count} classes, from {first} at the top left to {last}. Darker cells hold more rows.",
            count=len(classes),
            first=classes[0],
            last=classes[-1],
        )
        joined = self.heat_map.classes_per_square
        also = words("Each square joins {count} classes.", count=joined) * (joined > 1)
        return words.paragraph([said, also])

    @property
    def commonest_errors(self) -> list[tuple[str, str, str]]:
        return commonest_errors(self.lookup, self.name)

    @property
    def higher(self) -> bool:
        return self.lookup.settings.direction_of(self.name) == "higher"

    @property
    def decision(self) -> str:
        """Where the predicted labels come from."""
        lookup, words = self.lookup, self.lookup.words
        check = lookup.find("threshold", self.name)
        if check is None:
            layouts = lookup.results.layout.models
            column = next(each.pred_column for each in layouts if each.name == self.name)
            return {
                "pred": words("The labels in column '{column}'", column=column),
                "proba": words("The most probable class"),
                "matrix": words("A matrix of counts, as given"),
            }[self.facts.labels_from]
        origin = {
            "given": words("as given"),
            "default": words("the default"),
            "youden": words("Youden, on these data"),
            "closest-topleft": words("closest to top left, on these data"),
        }[self.facts.threshold_rule or "given"]
        sign, threshold = "≥" if self.higher else "≤", lookup.entry(check, 6).python
        return words(
            "Score {sign} {threshold} ({origin})", sign=sign, threshold=threshold, origin=origin
        )

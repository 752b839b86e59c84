"""One model: its decision rule, its headline measures and its matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from parity.catalogue import compared, headline
from parity.model.check import Status
from parity.model.results import ModelFacts
from parity.report.content.entries import BRIEF, USUAL, Lookup, worst
from parity.report.content.measured import Measured

MOST_HEADLINES = 8
NO_LABEL = (None,)


@dataclass(frozen=True)
class ModelView:
    lookup: Lookup
    facts: ModelFacts

    @property
    def name(self) -> str:
        return self.facts.name

    def _measured(self, names: Sequence[str], digits: int) -> dict[str, Measured]:
        found = ((name, self.lookup.as_judged(name, self.name)) for name in names)
        return {name: Measured.of(self.lookup, check, digits) for name, check in found if check}

    @cached_property
    def headlines(self) -> list[Measured]:
        usual = self._measured(headline(self.lookup.results), USUAL)
        asked = self._measured(["equivocal_rate", "kappa_quadratic"], USUAL)
        most = MOST_HEADLINES + bool(self.lookup.results.layout.labels)  # exact match comes last
        return list((dict(list(usual.items())[:most]) | asked).values())

    @cached_property
    def compared(self) -> dict[str, Measured]:
        return self._measured(compared(self.lookup.results), BRIEF)

    @property
    def status(self) -> Status:
        return worst(check for check in self.lookup.results.checks if check.model == self.name)

    @property
    def higher(self) -> bool:
        return self.lookup.settings.direction_of(self.name) == "higher"

    @property
    def decision(self) -> str:
        """Where the predicted labels come from."""
        lookup, words = self.lookup, self.lookup.words
        labels = [each.label for each in lookup.results.layout.labels] or NO_LABEL
        check, *others = (lookup.find("threshold", self.name, class_=label) for label in labels)
        if len({each.python for each in (check, *others) if each}) > 1:
            return words("A threshold for each label")
        if check is None:
            layouts = lookup.results.layout.models
            column = next(each.pred_column for each in layouts if each.name == self.name)
            column = self.name if lookup.results.layout.labels else column
            return {
                "pred": words("The labels in column '{column}'", column=column),
                "proba": words("The most probable class"),
                "matrix": words("A matrix of counts, as given"),
            }.get(self.facts.labels_from) or words("None is audited")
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

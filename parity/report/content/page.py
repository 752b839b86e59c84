"""What the templates see."""

from dataclasses import replace
from functools import cached_property

from parity.model.check import Status
from parity.model.lists import first_few, how_many_fit
from parity.report.content import appendix, methods, study
from parity.report.content.claims import ClaimsView
from parity.report.content.criteria import CriterionView
from parity.report.content.entries import Entry, Lookup
from parity.report.content.model import ModelView
from parity.report.content.tables import Section, Table
from parity.report.figures import charts
from parity.report.figures.plot import Plot
from parity.report.findings import (
    calibration,
    comparisons,
    decision,
    discrimination,
    stability,
    subgroups,
)
from parity.report.text import numbers

MOST_FAILURES_IN_PDF = 200
MOST_CHECKS_AS_A_TABLE = 5000
MOST_MODELS_IN_LEAD_CHART = 7
LETTERS_IN_A_LINE = 115
LINES_ON_PAGE_ONE = 22
"""Beside its heading and figures."""


class Page(Lookup):
    @cached_property
    def models(self) -> list[ModelView]:
        return [ModelView(self, facts) for facts in self.results.models]

    @property
    def title(self) -> str:
        return self.settings.title or self.words("Classifier audit")

    @property
    def r_ran(self) -> bool:
        return self.results.tally.unchecked < self.results.tally.checks

    @property
    def largest_difference(self) -> str | None:
        largest = self.results.tally.largest_difference
        return None if largest is None else numbers.difference(largest)

    @cached_property
    def claims(self) -> ClaimsView:
        return ClaimsView(self)

    @cached_property
    def criteria(self) -> list[CriterionView]:
        return [CriterionView(self, criterion) for criterion in self.results.criteria]

    @property
    def model_names(self) -> str:
        """As many as fit a line or two."""
        names = [model.name for model in self.models]
        return first_few(names, how_many_fit((len(name) + 2 for name in names), 110))

    @property
    def crowded(self) -> bool:
        """Whether page 1 needs smaller figures to hold its headline table."""
        results, lead = self.results, self.models[0]
        unmet = [each for each in results.criteria if each.status != "met"] or results.criteria
        verdicts = 4 * bool(results.claims) + (3 + len(unmet[:3])) * bool(results.criteria)
        sentences = [
            *map(str, results.cautions),
            *lead.headline_notes,
            *[""] * bool(results.left_out),
        ]
        notes = sum(len(text) // LETTERS_IN_A_LINE + 1 for text in sentences)
        tables = len(lead.headlines) + len(self.models) + 2 * (len(self.models) > 1)
        key = 0 if self.binary else min(len(results.classes), charts.MOST_CURVES) // 3
        names = sum(map(len, (*self.facts, *results.classes[:2] * 3))) // 40
        return verdicts + notes + tables + key + names > LINES_ON_PAGE_ONE

    def fact(self, statistic: str) -> Entry | None:
        """One that all models share, such as the prevalence."""
        check = self.find(statistic, self.models[0].name)
        return self.entry(check) if check else None

    @property
    def design(self) -> str:
        return study.design(self)

    @property
    def events(self) -> str:
        return study.class_rows(self)[0]

    @property
    def flow(self) -> study.Flow:
        return study.flow(self)

    @property
    def left_out(self) -> list[tuple[str, str]]:
        return study.left_out(self)

    @property
    def lead_chart(self) -> Plot | None:
        names = charts.overlays(self)[0]
        plot = charts.roc_chart(self, names[:MOST_MODELS_IN_LEAD_CHART])
        if plot and len(names) > MOST_MODELS_IN_LEAD_CHART:
            more = self.words(
                "The first {count} models are drawn.", count=MOST_MODELS_IN_LEAD_CHART
            )
            plot.note += f" {more}"
        return plot

    @property
    def compared_labels(self) -> dict[str, str]:
        return {name: line.name for model in self.models for name, line in model.compared.items()}

    @cached_property
    def _sections(self) -> tuple[Section, ...]:
        return (
            discrimination.section(self),
            decision.section(self),
            calibration.section(self),
            comparisons.section(self),
            subgroups.section(self),
            stability.folds(self),
            stability.change(self),
        )

    @cached_property
    def findings(self) -> dict[str, Section]:
        """One without figures or tables is false, and is not shown."""
        return {
            each.id: replace(each, tables=[t for t in each.tables if self.crowding < t.yields_at])
            for each in self._sections
        }

    @property
    def minor_tables(self) -> list[Table]:
        return [t for each in self._sections for t in each.tables if self.crowding >= t.yields_at]

    @property
    def methods(self) -> str:
        return methods.paragraph(self, self.models)

    @property
    def sources(self) -> str:
        return methods.sources(self)

    def with_status(self, status: Status) -> list[Entry]:
        found = [self.entry(check, 6) for check in self.results.checks if check.status == status]
        return found[:MOST_FAILURES_IN_PDF] if self.for_pdf else found

    @property
    def withheld(self) -> list[Entry]:
        return [self.entry(c, 6) for c in self.results.checks if c.evidence == "withheld"]

    @cached_property
    def families(self) -> list[appendix.FamilyView]:
        return appendix.families(self)

    @property
    def definitions(self) -> list[tuple[str, str]]:
        return appendix.definitions(self)

    @property
    def too_many_for_a_table(self) -> bool:
        return len(self.results.checks) > MOST_CHECKS_AS_A_TABLE

    @property
    def chosen_settings(self) -> list[tuple[str, str]]:
        return appendix.chosen_settings(self.settings)

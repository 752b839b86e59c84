"""The views of an audit that page 1 and the terminal share."""

from functools import cached_property

from parity.model.check import Status
from parity.report.content.claims import ClaimsView
from parity.report.content.entries import Entry, Lookup
from parity.report.content.model import ModelView


class Page(Lookup):
    @cached_property
    def models(self) -> list[ModelView]:
        return [ModelView(self, facts) for facts in self.results.models]

    @cached_property
    def claims(self) -> ClaimsView:
        return ClaimsView(self)

    def with_status(self, status: Status) -> list[Entry]:
        return [self.entry(check, 6) for check in self.results.checks if check.status == status]

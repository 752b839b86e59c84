"""The report's words. Every sentence passes through here on its way to a page."""

from parity.catalogue.table import AGREEMENT_LABELS
from parity.model.message import Message
from parity.model.settings import Settings


class Words:
    def __init__(self, settings: Settings) -> None:
        self.lang = "en"
        self._renamed = AGREEMENT_LABELS if settings.agreement else {}

    def __call__(self, text: str | Message, /, **values: object) -> str:
        """`text` is ours, with {name} fields. Users' text comes only through `values`."""
        if isinstance(text, Message):
            return self(text.text, **text.values)
        text = self._renamed.get(text, text)
        return text.format_map(values) if values else text

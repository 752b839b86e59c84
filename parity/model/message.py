"""A sentence for the report, kept apart from its values so that it can be translated."""

from msgspec import Struct


class Message(Struct, frozen=True, omit_defaults=True):
    text: str
    values: dict[str, str | int] = {}

    def __str__(self) -> str:
        return self.text.format_map(self.values)


Note = Message
"""A fact for the reader that cannot change a number or a verdict. What can is a Doubt."""


def message(text: str, /, **values: str | int) -> Message:
    """`text` is a literal with {name} fields. Users' text goes in `values`, never in `text`."""
    return Message(text, values)

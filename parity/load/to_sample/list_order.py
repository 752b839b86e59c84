"""Which class each place in a list of probabilities belongs to."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from parity.load.column import Column, cell_text, is_nested
from parity.load.journal import listed, quoted
from parity.load.limits import MOST_CLASSES
from parity.load.spelling import Matcher, as_number, label_key, natural_order, plain_spelling
from parity.load.table import Table, folded, tidy
from parity.load.to_sample.labels import Labels
from parity.model.errors import InputError
from parity.model.settings import Settings

NAMES_THE_COLUMNS = re.compile(r"(model_)?class(es|_?names|_?labels|_?order)_?")
MAY_NAME_THEM = re.compile(r"(.*_)?(labels|levels|categories|names|columns|order)_?|arr_[0-9]")
ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,;'"()\[\]{}]+)(?![\w.]*\()""")
ROWS_READ = 2 * MOST_CLASSES

Order = tuple[str, ...]


@dataclass(frozen=True)
class Hints:
    """What the data say of the order, by the name of the column or array that says it."""

    stated: Mapping[str, Sequence[Order]] = field(default_factory=dict)
    """Such as `classes`, which is saved for no other purpose."""
    likely: Mapping[str, Sequence[Order]] = field(default_factory=dict)
    """Such as `labels`, which may be for a plot."""
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """A factor's: R's models follow them, and scikit-learn's do not."""


def find_hints(table: Table, free: Sequence[int], levels: Mapping[str, Sequence[str]]) -> Hints:
    stated, likely = {}, {}
    for position in free:
        name = table.names[position]
        states = NAMES_THE_COLUMNS.fullmatch(folded(name))
        if not states and not MAY_NAME_THEM.fullmatch(folded(name)):
            continue
        try:
            orders = _orders_in(table.fetch([position]).columns[position][:ROWS_READ])
        except Exception:  # Any type at all may stand in an unused column.
            if states:
                raise InputError(
                    f"{quoted(name)} may give the order of the probabilities, but cannot be read. "
                    "Save it as text, or give a column for each class."
                ) from None
            continue
        if states:
            stated[name] = orders
        else:
            likely[name] = orders
    return Hints(stated, likely, levels)


def _orders_in(column: Column) -> list[Order]:
    """The column is one list of classes, or has one in each row."""
    cells = column.tolist()
    if is_nested(column):
        lists = [cell for cell in cells if isinstance(cell, list)]
    elif any(isinstance(cell, str) and cell.rstrip().endswith(("]", ")", "}")) for cell in cells):
        lists = [cells, *([*map("".join, ITEM.findall(cell or ""))] for cell in cells)]
    else:
        lists = [cells]
    orders = dict.fromkeys(tuple(tidy(cell_text(item)) for item in each) for each in lists)
    return [order for order in orders if len(set(order)) == len(order)]


def classes_in_list_order(
    width: int, name: str, labels: Sequence[Labels], hints: Hints, settings: Settings
) -> tuple[list[str], str | None]:
    """With what states that order. Else sorted, as in scikit-learn, unless another is as likely."""
    classes = _classes(width, labels, settings)
    matcher = Matcher(classes, settings)

    def orders(found: Mapping[str, Sequence[Sequence[str]]]) -> list[tuple[str, list[str]]]:
        return [
            (source, [matcher.find(text) or text for text in order])
            for source, each in found.items()
            for order in each
        ]

    stated = [(s, o) for s, o in orders(hints.stated) if len(o) == width and {*classes} <= {*o}]
    if stated:
        source, order = stated[0]
        _refuse_rivals(name, order, [(f" (as in {quoted(s)})", o) for s, o in stated])
        return order, source
    positions = [str(position) for position in range(width)]
    if width > 1 and set(classes) < set(positions) and "0" in classes:
        classes = positions
    if len(classes) != width:
        mend = "Give one probability as --score COL" if width == 1 else "Give one for each class"
        raise InputError(
            f"The lists in column {name!r} have {width} values, but there are {len(classes)} "
            f"classes: {listed(classes)}. {mend}, or columns that are named after the classes."
        )
    are_numbers = all(as_number(label) is not None for label in classes)
    others = [(source, order) for source, order in orders(hints.likely) if len(order) == width]
    others += orders({source: [levels] for source, levels in hints.levels.items()})
    rivals = [(f" (as in {quoted(source)})", order) for source, order in others]
    rivals += [("", list(settings.ordered or ())), ("", [] if are_numbers else sorted(classes))]
    _refuse_rivals(name, classes, rivals)
    return classes, None


def _classes(width: int, labels: Sequence[Labels], settings: Settings) -> list[str]:
    fold = settings.label_case != "keep"
    aside = {label_key(tidy(text), settings, fold=fold) for text in settings.equivocal}
    spelling_of = {
        key: plain_spelling(text)
        for column in reversed(labels)
        for text in column.texts
        if (key := label_key(text, settings, fold=fold)) not in aside
    }
    if len(labels[0].texts) == width == 2:  # True and false may stand beside 1 and 0.
        spelling_of = {text: plain_spelling(text) for text in labels[0].texts}
    return natural_order(spelling_of.values())


def _refuse_rivals(name: str, order: list[str], rivals: Sequence[tuple[str, list[str]]]) -> None:
    for source, each in rivals:
        rival = [label for label in dict.fromkeys(each) if label in order]
        if rival != [label for label in order if label in rival]:
            raise InputError(
                f"The lists in column {name!r} may be in the order {listed(order)} or "
                f"{listed(rival)}{source}. Give a column for each class, named for --proba PREFIX. "
                "In R, name the classes with colnames() or names()."
            )

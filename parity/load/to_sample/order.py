"""Classes that are grades: their order, from --ordered or from the column's own type."""

from collections.abc import Sequence

from parity.load.journal import Journal, listed, quoted
from parity.load.spelling import Matcher
from parity.load.table import tidy
from parity.load.to_sample.labels import Labels
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings


def stated_order(classes: Sequence[str], settings: Settings, journal: Journal) -> list[str]:
    """With the grades that never occur, since they set the distance between the others."""
    matcher = Matcher(classes, settings)
    order = [matcher.find(name) or tidy(name) for name in settings.ordered or ()]
    if twice := [label for at, label in enumerate(order) if label in order[:at]]:
        raise InputError(f"--ordered names the class {listed(twice)} twice. Name each once.")
    if lacking := [label for label in classes if label not in order]:
        raise InputError(
            f"--ordered lacks {listed(lacking)}. It has {listed(order)}, and must name every "
            'class. Put a class that holds a comma in double quotes: "a,b".'
        )
    if len(order) < 3:
        raise InputError(
            "--ordered is for three or more classes: between two, every error is equally far. "
            "Remove it."
        )
    if absent := [label for label in order if label not in classes]:
        journal.warn(
            message(
                "No true or predicted label is {labels}. Each counts as a class, because "
                "--ordered names it.",
                labels=listed(absent),
            )
        )
    return order


def order_of_levels(
    classes: Sequence[str], columns: Sequence[Labels], settings: Settings, journal: Journal
) -> list[str] | None:
    """The order that ordered categoricals state, with the unused levels between the used ones."""
    levels = {labels.column: labels.order for labels in columns if labels.order}
    if len(classes) < 3 or not levels:
        return None
    matcher = Matcher(classes, settings)
    matched = {column: [matcher.find(level) for level in each] for column, each in levels.items()}
    orders = {column: list(dict.fromkeys(filter(None, each))) for column, each in matched.items()}
    column = max(orders, key=lambda name: len(orders[name]))
    order = orders[column]
    agree = all(each == [label for label in order if label in each] for each in orders.values())
    if len(order) < len(classes) or not agree:
        journal.warn(
            message(
                "The levels of {columns} do not put all the classes in one order, so the classes "
                "were taken to have none. Give --ordered to state it.",
                columns=listed(levels),
            )
        )
        return None
    inner = range(matched[column].index(order[0]), matched[column].index(order[-1]) + 1)
    order = list(dict.fromkeys(matched[column][at] or tidy(levels[column][at]) for at in inner))
    journal.step(
        message(
            "The classes are grades in the order of the levels of column {column}: {labels}.",
            column=quoted(column),
            labels=listed(order, 20),
        )
    )
    return order

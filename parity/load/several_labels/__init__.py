"""Where a row can have several labels, each label becomes an outcome with two classes.

Whatever the layout, every option ends as a column for each label. The loader reads those as it
reads any other.
"""

from collections.abc import Sequence
from dataclasses import replace

from parity.load.column import cell_text, text_array
from parity.load.journal import Journal, as_argument, listed, quoted
from parity.load.limits import MOST_CLASSES
from parity.load.several_labels import one_hot
from parity.load.several_labels.cells import holds_lists, holds_ranges, read_cells
from parity.load.several_labels.columns import (
    Widened,
    are_indicators,
    check_separator,
    is_starred,
    of_records,
    of_sets,
    paired,
    starred_columns,
)
from parity.load.several_labels.targets import OF_LABELS, OF_SCORES, Named, model_name, targets
from parity.load.spelling import Matcher, missing_words, natural_order, unify
from parity.load.table import Table, find_column, folded
from parity.load.to_sample.selection import TargetColumns
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings, flag_name

FOR_ONE_OUTCOME = ("prevalence", "ordered", "equivocal", "time", "softmax", "grade", "reader")


def expand(table: Table, settings: Settings, journal: Journal) -> tuple[Table, list[TargetColumns]]:
    """The table with any columns that had to be made, and the columns of each outcome."""
    data, truth = Widened(table), settings.truth or ""
    if not is_starred(truth, table) and not _holds_sets(data, truth, settings):
        _refuse_stars(table, settings)
        return table, [TargetColumns(settings)]
    if _is_one_hot(data, settings):
        return _one_outcome(data, settings, journal)
    for option in (name for name in FOR_ONE_OUTCOME if getattr(settings, name)):
        raise InputError(
            f"{flag_name(option)} describes one outcome, and these rows have several labels. "
            "Remove it, or audit one label by naming its columns."
        )
    named = [
        _read(data, option, name, settings, journal)
        for option in (*OF_LABELS, *OF_SCORES)
        for name in _names(settings, option)
    ]
    if truth == "*":
        _without_other_columns(data, named, settings)
    labels = _complete(data, named, settings, journal)
    journal.step(
        message(
            "A row can have several labels. Each of these {count} was audited as present or "
            "absent: {labels}.",
            count=len(labels),
            labels=listed(labels, 20),
        )
    )
    return data.whole(), targets(labels, named, settings)


def _names(settings: Settings, option: str) -> Sequence[str]:
    return [settings.truth or ""] if option == "truth" else getattr(settings, option)


def _position(table: Table, option: str, name: str, journal: Journal | None = None) -> int:
    """The loader makes the same search again, and then records how the name was matched."""
    return find_column(table.names, name, flag_name(option), journal or Journal("", b""))


def _holds_sets(data: Widened, name: str, settings: Settings) -> bool:
    if settings.separator is not None:
        return True
    names, glance = list(map(folded, data.table.names)), data.table.glance
    if folded(name) not in names:
        return False  # the loader names the columns that there are
    at = names.index(folded(name))
    column = text_array([row[at] for row in glance]) if glance else data.read([at])[0]
    return holds_lists(column, settings) and not holds_ranges(column)


def _refuse_stars(table: Table, settings: Settings) -> None:
    for option in (*OF_LABELS, *OF_SCORES):
        for star in (name for name in _names(settings, option) if is_starred(name, table)):
            raise InputError(
                f"{flag_name(option)} {quoted(star)} names a column for each label, but --truth "
                "names one column. If a row has one class, give its probabilities as --proba "
                f"{as_argument(star.partition('*')[0])}. If it can have several labels, give "
                "--truth a star too, or give --separator."
            )


def _is_one_hot(data: Widened, settings: Settings) -> bool:
    """The models tell: they give a row one class, or probabilities that are shared among them."""
    table, truth = data.table, settings.truth or ""
    if not is_starred(truth, table):
        (column,) = data.read([_position(table, "truth", truth)])
        cells = read_cells(column, truth, data.row_numbers, settings)
        if not are_indicators(cells) and not any(isinstance(cell, dict) for cell in cells):
            return False
    return any(not is_starred(prefix, table) for prefix in settings.proba) or any(
        not is_starred(name, table) and not _holds_sets(data, name, settings)
        for option in ("pred", "score")
        for name in _names(settings, option)
    )


def _one_outcome(
    data: Widened, settings: Settings, journal: Journal
) -> tuple[Table, list[TargetColumns]]:
    names: dict[str, list[str]] = {}
    for option in OF_LABELS:
        names[option] = []
        for name in _names(settings, option):
            if is_starred(name, data.table) or _holds_sets(data, name, settings):
                own = _read(data, option, name, settings, journal).columns
                table = data.whole()
                at = {label: table.names.index(column) for label, column in own.items()}
                cells = table.fetch(sorted(at.values()))
                data.spent |= set(at.values())
                columns = {label: cells.columns[position] for label, position in at.items()}
                labels = one_hot.labels_of(columns, name, cells.row_numbers, settings)
                data.row_numbers = cells.row_numbers
                journal.repair(
                    message(
                        "In {columns}, each row's class is the one that holds its 1.",
                        columns=quoted(name),
                    )
                )
                name = data.add(name if option == "truth" else model_name(option, name), labels)
            names[option].append(name)
    pred, comparator = tuple(names["pred"]), tuple(names["comparator"])
    one = replace(settings, truth=names["truth"][0], pred=pred, comparator=comparator)
    return data.whole(), [TargetColumns(one)]


def _read(data: Widened, option: str, name: str, settings: Settings, journal: Journal) -> Named:
    table = data.table
    is_prefix = option == "proba" and name not in table.names and "*" not in name
    if is_prefix or is_starred(name, table):
        star = f"{name}*" if is_prefix else name
        found = starred_columns(table, flag_name(option), star, settings)
        return Named(option, star, {label: table.names[at] for label, at in found.items()})
    position = _position(table, option, name, journal)
    data.spent.add(position)
    (column,) = data.read([position])
    if option in OF_SCORES and not holds_lists(column, settings):
        raise InputError(
            f"{flag_name(option)} {quoted(name)} is one score a row, but a row can have several "
            'labels. Name a column for each label with a star, as in --score "prob_*".'
        )
    cells = read_cells(column, name, data.row_numbers, settings)
    journal.repair(message("The cells of {column} were taken apart by label.", column=quoted(name)))
    has_keys = any(isinstance(cell, dict) for cell in cells)
    if option in OF_LABELS and not has_keys and (settings.separator or not are_indicators(cells)):
        return Named(option, name, sets=cells)
    made = of_records(cells, name, data.row_numbers)
    columns = {key: data.add(f"{name}[{key}]", values) for key, values in made.items()}
    return Named(option, name, columns, by_position=not has_keys)


def _without_other_columns(data: Widened, named: Sequence[Named], settings: Settings) -> None:
    """A bare star also fits ids and ages: columns that no model has, with more than two values."""
    truth, *models = named
    modelled = Matcher([label for each in models for label in each.columns], settings)
    if others := [label for label in truth.columns if modelled.find(label) is None]:
        columns = data.read([data.table.names.index(truth.columns[label]) for label in others])
        for label, column in zip(others, columns, strict=True):
            if len(set(map(cell_text, column.tolist())) - set(missing_words(settings))) > 2:
                del truth.columns[label]


def _complete(
    data: Widened, named: Sequence[Named], settings: Settings, journal: Journal
) -> list[str]:
    """The labels. Each of `named` is left with a column for every one."""
    truth, with_sets = named[0], [each for each in named if each.sets]
    items = {
        each.name: list(dict.fromkeys(item for cell in each.sets for item in cell or ()))
        for each in with_sets
    }
    sizes = {len(cell or ()) for each in with_sets for cell in each.sets}
    check_separator([item for own in items.values() for item in own], sizes, settings)
    label_of = unify(items, settings, journal)
    labels = list(truth.columns) or _labels_of_sets(set(label_of.values()), named, settings)
    if not 2 <= len(labels) <= MOST_CLASSES:
        raise InputError(
            f"There are {len(labels):,} labels ({listed(labels)}), and an audit of several takes "
            f"2 to {MOST_CLASSES:,}. Check --truth and --separator."
        )
    matcher = Matcher(labels, settings)
    label_of = {item: matcher.find(label) or "" for item, label in label_of.items()}
    true = {label_of[item] for item in items.get(truth.name, ())} or set(labels)
    for each in named:
        if each.sets:
            own = items[each.name]
            strange = [item for item in own if not label_of[item]]
            if strange or (own and true.isdisjoint(label_of[item] for item in own)):
                raise InputError(
                    f"{each} holds {listed(strange or own)}, but the labels of the truth are "
                    f"{listed(natural_order(true), 20)}. Spell the labels alike."
                )
            made = of_sets(each.sets, label_of, labels)
            each.columns = {key: data.add(f"{each.name}[{key}]", made[key]) for key in labels}
            continue
        if each.by_position and set(each.columns) != set(labels):
            each.columns = _in_order(each, labels, journal)
        each.columns = paired(each.columns, labels, str(each), settings)
    return labels


def _labels_of_sets(found: set[str], named: Sequence[Named], settings: Settings) -> list[str]:
    """With those that no set holds, but that a model has a column for."""
    for each in named:
        if not each.by_position or all(label.isdigit() for label in found):
            matcher = Matcher(found, settings)
            found |= {label for label in each.columns if matcher.find(label) is None}
    return natural_order(found)


def _in_order(lists: Named, labels: Sequence[str], journal: Journal) -> dict[str, str]:
    if len(lists.columns) != len(labels) or list(labels) != sorted(labels):
        raise InputError(
            f"{lists} has lists of {len(lists.columns)} values, and nothing says which of the "
            f"labels {listed(labels)} each belongs to. Give records such as "
            '{"a": 0.3, "c": 0.9}, a column for each label, or in Python classes=.'
        )
    journal.step(
        message(
            "The values in each list of {column} were taken as the labels {labels}, sorted as "
            "scikit-learn sorts them.",
            column=quoted(lists.name),
            labels=listed(labels, 20),
        )
    )
    return dict(zip(labels, lists.columns.values(), strict=True))

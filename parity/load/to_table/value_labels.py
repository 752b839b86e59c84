"""The names that SPSS, Stata and haven give to codes, where only some columns have them."""

from collections.abc import Mapping
from dataclasses import replace

from parity.load.column import cell_text
from parity.load.journal import Journal, listed
from parity.load.spelling import missing_words
from parity.load.table import Table, folded
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

ValueLabels = Mapping[int, Mapping[object, str]]
NO_AND_YES = (("no", "yes"), ("false", "true"), ("negative", "positive"), ("absent", "present"))


def with_value_labels(
    table: Table, labels: ValueLabels, settings: Settings, journal: Journal
) -> Table:
    """Truth and predictions are compared by name if all can be named, and else by code."""
    wanted = {folded(name or "") for name in (settings.truth, *settings.pred, *settings.comparator)}
    of_classes = [at for at, name in enumerate(table.names) if folded(name) in wanted]
    named = [at for at in of_classes if at in labels]
    bare = [at for at in of_classes if at not in labels]
    if not named or not bare:
        return replace(table, value_labels=labels)
    columns = table.fetch(of_classes).columns
    held = {
        at: set(map(cell_text, columns[at].tolist())) - set(missing_words(settings))
        for at in of_classes
    }
    name_of = {cell_text(code): name for at in named for code, name in labels[at].items()}
    codes = set(name_of).union(*(held[at] for at in named))
    used = {name_of.get(code, code) for at in named for code in held[at]}
    spelling = {name.casefold(): name for name in used}
    pair = next((pair for pair in NO_AND_YES if spelling.keys() == set(pair)), None)
    own = set[str]().union(*(held[at] for at in bare))
    if own - codes and own <= {"0", "1"} and pair:
        # SPSS users code yes and no as 1 and 2, and a model writes 1 and 0.
        no, yes = (spelling[word] for word in pair)
        journal.step(
            message(
                "In {columns}, 1 was read as {yes} and 0 as {no}.",
                columns=listed(table.names[at] for at in bare),
                yes=listed([yes]),
                no=listed([no]),
            )
        )
        names: dict[object, str] = {0: no, 1: yes, "0": no, "1": yes}
        return replace(table, value_labels={**labels, **dict.fromkeys(bare, names)})
    if own.isdisjoint(codes):
        return replace(table, value_labels=labels)
    if own - codes:
        raise InputError(
            f"{listed(table.names[at] for at in named)} has value labels for the codes "
            f"{listed(sorted(name_of))}, but {listed(table.names[at] for at in bare)} has none, "
            f"and holds {listed(sorted(own - codes))} too. Code both alike, or label both."
        )
    journal.step(
        message(
            "Only {columns} has value labels, so truth and predictions were compared by code.",
            columns=listed(table.names[at] for at in named),
        )
    )
    return replace(table, value_labels={at: labels[at] for at in labels if at not in named})

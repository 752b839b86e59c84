"""--assume settles one doubt. The rest stop the audit, in one message."""

import re
from collections import Counter
from collections.abc import Sequence

from parity.model.doubt import Assumption, Doubt, Remedy
from parity.model.errors import InputError, suggestion
from parity.model.settings import Settings

WORDS = (
    *("held-out", "cases", "independent", "fixed-readers", "one-model", "unweighted"),
    *("complete-follow-up", "status", "class", "distinct", "one-label", "real-scores"),
    *("threshold", "positive-scores", "ranks", "own-labels", "direction", "few-replicates", "axis"),
    *("all-rows", "visible-rows", "header", "quotes", "line-breaks", "row-names", "unnamed-last"),
    *("first-row", "other-settings"),
)
"""A word is accepted also where its doubt does not arise: one audit file may serve many data."""


def settle(doubts: Sequence[Doubt], settings: Settings) -> tuple[Assumption, ...]:
    """What the author assumed. Raises one InputError with all the doubts that remain."""
    doubts = list({(each.code, each.subject, each.evidence): each for each in doubts}.values())
    known = {*WORDS, *(doubt.code for doubt in doubts if doubt.statement)}
    for word in settings.assume:
        if word.partition(":")[0] not in known:
            raise InputError(
                f"--assume: no doubt is settled by {word!r}.{suggestion(word, known)} Each doubt "
                "names its own word, and no word settles them all."
            )
    alike = Counter(doubt.code for doubt in doubts)
    assumed, remaining = [], []
    for doubt, own in zip(doubts, _own_words(doubts), strict=True):
        word = doubt.code if alike[doubt.code] == 1 else own
        if doubt.statement and not {word, own}.isdisjoint(settings.assume):
            assumed.append(Assumption(doubt.code, doubt.subject, doubt.statement))
            continue
        remedies = (
            Remedy(f"--assume {word}" if option == f"--assume {doubt.code}" else option, meaning)
            for option, meaning in doubt.remedies
        )
        remaining.append(doubt._replace(remedies=tuple(remedies)))
    if remaining:
        raise InputError("\n\n".join(map(_as_text, remaining)), remaining)
    return tuple(assumed)


def _own_words(doubts: Sequence[Doubt]) -> list[str]:
    """Two doubts of one kind are told apart by their subjects, as in `direction:old`."""
    words: list[str] = []
    for doubt in doubts:
        word = doubt.code + ":" + re.sub(r"[^\w.]+", "-", doubt.subject).strip("-")
        words.append(f"{word}-{len(words) + 1}" if word in words else word)
    return words


def _as_text(doubt: Doubt) -> str:
    width = max([23, *(len(option) for option, _ in doubt.remedies if len(option) < 44)])
    remedies = (f"  {option:<{width}}   {meaning}" for option, meaning in doubt.remedies)
    return "\n".join([doubt.evidence, *remedies])

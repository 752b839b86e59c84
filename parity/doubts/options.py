"""Options that can be read in two ways, or that cannot give what they promise."""

import math
import re
from collections.abc import Iterator

from parity.doubts.evidence import Evidence, doubt, option
from parity.load.journal import quoted
from parity.model.doubt import Doubt, Remedy
from parity.model.message import message
from parity.model.values import by_model

FEWEST_IN_A_TAIL = 2.5
"""At 95% that is 100 replicates, whose percentile bounds miss 3.4% of the time in place of 2.5%."""
AXES = {
    "truth": re.compile(
        r"(?<![a-z])(truth|true|actual|reference|observed|obs|gold|target|wahr\w*|tatsächlich\w*"
        r"|réel\w*|real)(?![a-z])|真实|实际|金标准|正解"
    ),
    "prediction": re.compile(
        r"(?<![a-z])(pred|predicted|predictions?|output|estimated?|response|call|vorhersage"
        r"|prédi\w+|predic\w+)(?![a-z])|预测|予測"
    ),
}


def given_twice(seen: Evidence) -> Iterator[Doubt]:
    """--threshold 0.6 --threshold 0.2 may be one for each model, or a slip."""
    scored = [model.name for model in seen.sample.models if model.has_scores]
    for name in ("threshold", "direction", "horizon"):
        stated, flag = by_model(getattr(seen.settings, name)), f"--{name}"
        values = [value for model, value in stated if model is None]
        served = [model for model in scored if model not in dict(stated)]
        if len(set(values)) < 2 or not served:
            continue
        ways = [
            ([value] * len(served), f"{value} for every model") for value in dict.fromkeys(values)
        ]
        if len(values) == len(served):
            ways.insert(0, (values, "one for each, in their order"))
        yield Doubt(
            "twice",
            flag,
            f"{flag} is given more than once ({', '.join(values)}), without a model's name.",
            tuple(
                Remedy(
                    " ".join(option(flag, f"{m}={v}") for m, v in zip(served, own, strict=True)),
                    meaning,
                )
                for own, meaning in ways
            ),
        )


def too_few_replicates(seen: Evidence) -> Iterator[Doubt]:
    settings = seen.settings
    for flag, count, tails in (
        ("--bootstrap", settings.bootstrap, 2),
        ("--venkatraman", settings.venkatraman, 1),
    ):
        fewest = math.ceil(round(FEWEST_IN_A_TAIL * tails / (1 - settings.level), 6))
        if 0 < count < fewest:
            yield doubt(
                "few-replicates",
                flag,
                f"{flag} {count} is too few for a level of {100 * settings.level:g}%, which takes "
                f"at least {fewest:,}. Bounds and p-values would rest on one or two draws.",
                [(f"{flag} {min(max(2000, 2 * fewest), 1_000_000)}", "enough for steady results")],
                "a trial run, whose intervals may be too narrow",
                message(
                    "{flag} {count} is a trial: its intervals and tests do not hold their level.",
                    flag=flag,
                    count=count,
                ),
            )


def other_axis(seen: Evidence) -> Iterator[Doubt]:
    """In a corner such as 'actual/predicted', the first word is the rows'."""
    corner, rows = seen.loaded.corner, str(seen.settings.rows)
    said = {
        axis: at.start() for axis, words in AXES.items() if (at := words.search(corner.casefold()))
    }
    if said and (axis := min(said, key=said.__getitem__)) != rows:
        yield doubt(
            "axis",
            "--rows",
            f"The matrix's row labels are headed {quoted(corner)}, but --rows says {rows}. "
            "The wrong way round, recall and precision swap.",
            [(f"--rows {axis}", "as the heading says")],
            "the heading is that of the columns",
            message("The matrix's heading {corner} is that of its columns.", corner=quoted(corner)),
        )

"""Messages name an option as the command line does. A Python caller gets it as a keyword."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from parity.api.keywords import AsWritten, keywords
from parity.model.doubt import Doubt, Remedy
from parity.model.errors import InputError, OutputError
from parity.model.settings import Settings

NUMBER = r"[-+]?[\d.]+(e[-+]?\d+)?"
QUOTED = r"""'[^'\n]*'|"[^"\n]*\""""
# A quotation is the user's own text, and is matched only to be passed over.
FLAG = re.compile(
    rf"(?<!\w)(?:{QUOTED})"
    r"|(?<![\w-])--(?P<flag>[a-z]+(?:-[a-z]+)*)"
    rf"(?:[ =](?P<value>{QUOTED}|(?!--)[\w=|,.+-]*\w))?"
)
ENDS_A_CLAUSE = re.compile(r"[.,;]|\Z| or --")
ADVERBS = ("too", "alone", "instead", "again", "first", "says", "reads", "forbids")


@contextmanager
def in_pythons_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        doubts = [_for_python(doubt) for doubt in error.doubts]
        raise InputError(_with_keywords(error, doubts), doubts) from None
    except OutputError as error:
        raise OutputError(reworded(str(error))) from None


def _for_python(doubt: Doubt) -> Doubt:
    remedies = (Remedy(_as_keywords(option), reworded(why)) for option, why in doubt.remedies)
    return doubt._replace(evidence=reworded(doubt.evidence), remedies=tuple(remedies))


def _with_keywords(error: InputError, doubts: Sequence[Doubt]) -> str:
    """The message, line for line, with each remedy as it is pasted into a call."""
    before, after = (
        [r for each in found for r in each.remedies] for found in (error.doubts, doubts)
    )
    width = max((len(option) for option, _ in after), default=0)
    lines = {
        " ".join(" ".join(old).split()): f"  {new.option:<{width}}   {new.meaning}"
        for old, new in zip(before, after, strict=True)
    }
    return "\n".join(
        lines.get(" ".join(line.split())) or reworded(line) for line in str(error).split("\n")
    )


def _as_keywords(options: str) -> str:
    """From --cluster MRN --no-header to cluster='MRN', header=False."""
    if not options.startswith("--"):
        return reworded(options)
    given: dict[str, list[object]] = {}
    for word in shlex.split(options):
        if word.startswith("--"):
            values = given.setdefault(word[2:].replace("-", "_"), [])
        else:
            values.append(word)
    parts, known = [], keywords()
    for name, values in given.items():
        if not values:
            name, values = name.removeprefix("no_"), [not name.startswith("no_")]
        elif name in known and known[name].type.startswith(("int", "float")):
            values = [AsWritten(x) if re.fullmatch(NUMBER, str(x)) else x for x in values]
        parts.append(f"{name}={values[0] if len(values) == 1 else values!r}")
    return ", ".join(parts)


def reworded(text: str) -> str:
    return FLAG.sub(_keyword, text)


def _keyword(found: re.Match[str]) -> str:
    if not found["flag"]:
        return found[0]
    name, value, known = found["flag"].replace("-", "_"), found["value"], keywords()
    after = found[0].removeprefix(f"--{found['flag']}")
    if name == "out":
        return "write()" + reworded(after)
    switch = name.removeprefix("no_")
    if switch in known and known[switch].type == "bool":
        return f"{switch}={'' if value == 'takes' else switch == name}{after}"
    if name not in known:
        return found[0]
    ends = ENDS_A_CLAUSE.match(found.string, found.end()) and value not in ADVERBS
    written = value and _value(name, value, known[name].type, bool(ends))
    return f"{name}={after if written is None else written}"


def _value(name: str, word: str, kind: str, ends_a_clause: bool) -> str | None:
    """None if the word after the flag is not its value, and only goes on with the sentence."""
    option = Settings.options().get(name)
    if word[0] in "'\"" or re.fullmatch(NUMBER, word):
        return word
    if all(repr(choice) in kind for choice in word.split("|")):
        return " or ".join(map(repr, word.split("|")))
    if option and (word == option.metavar or word.isupper()):
        return ""
    return repr(word) if ends_a_clause or re.search(r"[_=,\d]", word) else None

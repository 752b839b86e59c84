"""The names and values in one line of text."""

import re
from collections.abc import Iterator
from itertools import accumulate, takewhile

from parity.claims.read.naming import CUT_IN_NAME, TIME_IN_NAME, Names
from parity.claims.read.nodes import Path
from parity.claims.read.qualifiers import understand
from parity.claims.read.values import LONGEST_VALUE, NUMBER, bare, is_value

START = re.compile(rf"(?<![^\s:=：(\[])(?:[(\[] ?)?{NUMBER}|(?<=[:=] )(?i:none|null|n/a|undefined)")
END = re.compile(rf"(?:{NUMBER}|[)\]]%?|(?i:none|null|n/a|undefined))(?![\w%]|\.\d)")
PUNCTUATION = " \t,;|:=：，.-–—\"'"
_SCORED = r"achieve[sd]|reache[sd]|obtain(?:s|ed)|yield(?:s|ed)|gave|gives"
_SMALL = (
    rf"the|an?|our|its?|this|model|classifier|{_SCORED}|"
    r"ha[sd]|was|is|were|with|of|and|while|we|used?|using|on|in|for|at"
)
# A model's name leads the sentence. With a preposition, the words may name some of the rows.
WHO = re.compile(rf"(?i)^((?:(?!(?:in|on|for|among|with|at) )\S+ ){{1,4}})(?:{_SCORED}) (?=an? )")
AND = re.compile(r",? and |, (?![^()\[\]]*[)\]])")
RESPECTIVELY = re.compile(r"(?i)(.+?) (?:were|are|of) ([\d.].*?),? respectively\.?")
SMALL_WORDS = re.compile(rf"(?i)^(?:(?:{_SMALL})\b ?)+|(?: (?:{_SMALL}))+$")


def named_values(line: str, names: Names) -> list[tuple[Path, str]]:
    """Empty unless every number in the line is part of a name, or the value of one."""
    line = bare(line)
    if paired := RESPECTIVELY.fullmatch(line):
        heads, numbers = map(AND.split, paired.groups())
        if len(heads) == len(numbers):
            line = "; ".join(map(" was ".join, zip(heads, numbers, strict=True)))
    name, _, value = line.rpartition(":" if ":" in line else "=")
    if is_value(value) and names.is_statistic(name):
        return [((name.strip(PUNCTUATION),), value.strip())]
    found = list(_values(line, names))
    if not found:
        return []
    edges = [0, *(end for _, end in found)], [*(start for start, _ in found), len(line)]
    *before, tail = (_name(line[a:b], names) for a, b in zip(*edges, strict=True))
    texts = [line[start:end] for start, end in found]
    if tail and not all(understand(path, names)[0] for path in before):
        after = [*before[1:], tail]  # as in "79% accuracy"
        named = not before[0] and all(understand(path, names)[0] for path in after)
        return list(zip(after, texts, strict=True)) if named else []
    if not all(map(names.place, tail)):
        return []
    # What leads a name, such as a fold or a model, holds until another does.
    paths = accumulate(before, lambda last, path: path if len(path) > 1 else (*last[:-1], *path))
    return [((*path, *tail), text) for path, text in zip(paths, texts, strict=True)]


def _values(line: str, names: Names) -> Iterator[tuple[int, int]]:
    last = at = 0
    cuts = [*CUT_IN_NAME.finditer(line), *TIME_IN_NAME.finditer(line)]
    while start := START.search(line, at):
        first, at = start.start(), start.end()
        found = (each.end() for each in END.finditer(line, first))
        ends = list(takewhile((first + LONGEST_VALUE).__gt__, found))
        end = next((end for end in reversed(ends) if is_value(line[first:end])), None)
        if end is None:
            continue
        name, text, rest = line[last:first], line[first:end], line[end:]
        in_name = any(
            cut.start() <= first < cut.end() and names.is_statistic(line[last : cut.end()])
            for cut in cuts
        )
        if in_name or re.match(r"(?i)\)?\s*[:=：]| ?(CI\b|confidence)", rest):
            at = end
        elif (
            not text.isdigit()
            or not rest
            or name.rstrip().endswith((":", "="))
            or (names.subject(_name(name, names)) and not re.match(r" [\d.]", rest))
        ):
            yield first, end
            last = at = end


def _name(text: str, names: Names) -> Path:
    """Its parts, as in 'Fold 1: AUC' or 'On the test set, the AUC'."""
    unpaired = text.count("(") != text.count(")")
    found = []
    marks = r"[:：,|(]" if unpaired else r"[:：,|](?![^()]*\))"
    for part in re.split(rf"{marks}| - |->", WHO.sub(r"\1:", text)):
        part = part.strip(PUNCTUATION + "()" * unpaired)
        known = names.is_known(part) or names.place(part.replace(" the ", " "))
        found.append(part if known else SMALL_WORDS.sub("", part).strip())
    return tuple(filter(None, found))

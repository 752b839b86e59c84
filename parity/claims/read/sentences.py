"""The names and values in one line of text, and the rows that it says they rest on."""

import re
from collections.abc import Iterator
from itertools import accumulate, takewhile

from parity.claims.read.naming import CUT_IN_NAME, TIME_IN_NAME, Names
from parity.claims.read.nodes import Items, Path
from parity.claims.read.qualifiers import narrows, understand
from parity.claims.read.values import LONGEST_VALUE, NUMBER, bare, is_value
from parity.claims.read.vocabulary import LISTS, mentions_statistic
from parity.model.sample import Sample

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
COUNT = re.compile(
    r"(?i)(?:\b(?:on|in|of|from|among|across|over|with|and) (?:the |all |a total of )?)?"
    r"(?<![\w.,/=-])(?P<count>\d{1,3}(?:,\d{3})+|\d+) "
    r"(?P<kind>(?:(?:test|validation|held-out|holdout|unseen|independent|consecutive) )*)"
    r"(?:(?P<side>positive|negative)s?(?= ?[^\w ]| and\b|$| (?:case|sample|example|row)s\b)"
    r"(?: (?:case|sample|example|row)s)?|(?P<unit>cases|controls|events|rows|samples|examples|"
    r"observations|records|instances|images|patients|participants|subjects|people|customers)\b)"
)
IN_TITLE = re.compile(r"(?i)(.*)\(n ?= ?([\d,]+)\)\W*")
SIZE = re.compile(r"(?i)((?:test|validation|holdout)(?: set)?) size ?[:=] ?([\d,]+)")
# The last of these before a count says what it counts.
STAGE = re.compile(
    r"(?i)\b(?:(?P<other>train|fit|develop|tun|enrol|screen|exclu|mis|wrong|correct|found|detect)"
    r"|evaluat|test|valid|result|held.out|holdout)"
)
PICKING = re.compile(r"(?:\[|\b(?:subset|filter|query|data)\b).*")
_LITERAL = r"""[ (\[c]*(?:["']([^"']+)|(\d+)(?!\.?\d))"""
CONDITION = re.compile(rf"""\b([^\W\d]\w*)["'\]]* *(==|!=|[<>]=?|%in%|\.isin){_LITERAL}""")


def rows_picked(code: str, names: Names) -> Iterator[str]:
    """Code claims nothing, but a condition or a name in it may pick the rows. A line for each."""
    picking = "".join(PICKING.findall(code))
    for column, sign, text, number in CONDITION.findall(picking):
        if column not in (names.sample.truth_column, *names.models, *LISTS["column_words"]):
            yield f"Subset: {column} {'=' if sign == '==' else 'other than'} {text or number}\n"
    named = re.findall(r"(?:\[|data ?= ?)([!~]?\w+)(?=[\],)])", picking)
    yield from (f"Subset: {name}\n" for name in named if narrows(name, names))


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


def take_counts(line: str, sample: Sample) -> tuple[str, Items]:
    """The line without its counts of the evaluated rows, and those as claims."""
    if titled := IN_TITLE.fullmatch(line) or SIZE.fullmatch(line):
        return titled[1], [(("n",), titled[2])]
    items: Items = []
    alone = not re.search(r"\w", COUNT.sub("", line))

    def taken(found: re.Match[str]) -> str:
        stages = list(STAGE.finditer(line, 0, found.end("kind")))
        evaluated = not stages[-1]["other"] if stages else alone or mentions_statistic(line)
        # Words after the unit may narrow it, as in '12 patients were missed'.
        after = line[found.end() :]
        if not evaluated or re.match(r"(?i) (?:were|had|with|without|who|per|aged|from)\b", after):
            return found[0]
        count = found["count"].replace(",", "")
        items.append(((_counted(found, int(count), sample),), count))
        return ""

    rest = COUNT.sub(taken, line)
    return re.sub(r"\([\s,;]*\)| (?=[ .,])", "", rest).strip(" ,;"), items


def _counted(found: re.Match[str], count: int, sample: Sample) -> str:
    """A word with two meanings takes the one that the count fits."""
    unit = (found["side"] or found["unit"]).casefold()
    if unit in ("negative", "controls"):
        return "n negatives"
    positives = "controls" in found.string.casefold() or count == (sample.truth == 0).sum()
    if unit in ("positive", "events") or (unit == "cases" and positives):
        return "n positives"
    clusters = sample.clusters is not None and count == sample.clusters.max() + 1
    return "clusters" if clusters and unit != "rows" else "n"

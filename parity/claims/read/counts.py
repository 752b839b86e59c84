"""How many rows a sentence says that its numbers rest on."""

import re

from parity.claims.read.nodes import Items
from parity.claims.read.vocabulary import mentions_statistic
from parity.model.sample import Sample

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
        items.append(((_name(found, int(count), sample),), count))
        return ""

    rest = COUNT.sub(taken, line)
    return re.sub(r"\([\s,;]*\)| (?=[ .,])", "", rest).strip(" ,;"), items


def _name(found: re.Match[str], count: int, sample: Sample) -> str:
    """A word with two meanings takes the one that the count fits."""
    unit = (found["side"] or found["unit"]).casefold()
    if unit in ("negative", "controls"):
        return "n negatives"
    positives = "controls" in found.string.casefold() or count == (sample.truth == 0).sum()
    if unit in ("positive", "events") or (unit == "cases" and positives):
        return "n positives"
    clusters = sample.clusters is not None and count == sample.clusters.max() + 1
    return "clusters" if clusters and unit != "rows" else "n"

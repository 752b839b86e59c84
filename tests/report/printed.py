"""Holds every number of a rendered report against the check that its labels name.

The audits that it reads give their models, classes and groups names that are no other words.
"""

import re
from collections import defaultdict
from decimal import Decimal
from math import inf

from printed_wording import ALSO_CALLED, BEST_THRESHOLDS, NOT_NUMBERS, POINTS, Rounded, sentences
from reader import Reading

from parity.catalogue import STATISTICS, as_computed

NUMBER = r"(?:< ?)?[−-]?(?:∞|\d(?:[\d,]*\d)?(?:\.\d+)?(?:e[−-]?\d+)?)|undefined"


def shows(text, value):
    """Whether `text` is `value`, rounded to the digits that it has."""
    if text == "undefined" or value is None:
        return text == "undefined" and value is None
    text = text.replace("−", "-").replace(",", "")
    if text.startswith("<"):
        return value < float(text[1:])
    if "∞" in text:
        return value == (-inf if "-" in text else inf)
    whole = not re.search("[.e]", text) and abs(value) < 100 and not isinstance(value, Rounded)
    unit = 0 if whole else 10.0 ** Decimal(text).as_tuple().exponent
    return abs(float(text) - value) <= 0.5001 * unit + 1e-15 * abs(value)


def any_of(texts):
    longest_first = sorted(texts, key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")


class Proof:
    """Knows what labels mean. printed_tables.py and printed_figures.py bring it the numbers."""

    def __init__(self, results, html):
        self.results, self.reading = results, Reading(html)
        self.faults, self.held, self.count = [], set(), 0
        self.by_key = {check.key: check for check in results.checks}
        used = {(check.family, check.statistic) for check in results.checks}
        self.rows = {name: as_computed(*name, results.settings) for name in used}
        self.by_label = defaultdict(list)
        for check in results.checks:
            self.by_label[self.row(check).label].append(check)
        self.labels = {row.id: row.label for row in reversed(STATISTICS.values())}
        layout = results.layout
        self.groups = {
            text: name
            for grouping in filter(None, (*layout.groupings, layout.folds, layout.grades))
            for label, name in zip(grouping.labels, grouping.names, strict=True)
            for text in (label, name)
        }
        self.models = [model.name for model in results.models]
        self.statistics = any_of([*self.by_label, *ALSO_CALLED])
        self.names = any_of([*self.models, *results.classes, *self.groups, "All rows"])

    def row(self, check):
        return self.rows[check.family, check.statistic]

    def hold(self, text, value, where):
        self.count += 1
        if not shows(text, value):
            self.faults.append(f"{where}: printed {text}, but it is {value}")

    def hold_checks(self, text, found, side, where):
        if not found:
            self.faults.append(f"{where}: {text} belongs to no check")
        for check in found:
            self.hold(text, getattr(check, side), f"{where} ({side})")
            self.held.add((check.key, side))
        return found

    def meaning(self, labels):
        """What a reader takes from these labels. The nearest has the last word."""
        found = {}
        for label in reversed(labels):
            for pattern, at in POINTS.items():
                if point := re.search(pattern, label):
                    found["at"], label = point.expand(at), label.replace(point[0], "")
            if "never widened" in label:
                found["textbook"] = True
            if label == "Apparent":
                found["at"] = "apparent"
            if label.startswith("Differences") and "Ratios" not in label:
                found["compared"] = True
            if re.search("(?<!PV )(?<!Intervals )at the stated prevalence", label, re.I):
                found["at"] = str(self.results.layout.at_prevalence)
            if statistic := self.statistics.search(label):
                found["statistic"] = statistic[0]
            if bound := re.search("(lower|upper) bound", label, re.I):
                found["bound"] = bound[1].lower()
            first, *second = re.split(
                r"\b(?:against|minus|over|worse than|(?:above|below) that of|and(?= “)) ", label
            )
            for name in self.names.findall(first):
                kind = "model" if name in self.models else "class_"
                if name in self.groups or name == "All rows":
                    kind, name = "group", self.groups.get(name)
                found[kind] = name
            for number, name in enumerate(self.names.findall("".join(second))):
                if name in self.results.classes:
                    found["class_"] = name
                elif number or (name not in self.groups and "model" not in found):
                    found["model"] = name
                else:
                    found["versus"] = self.groups.get(name, name)
        return found

    def checks(self, meaning):
        """Those that the labels can mean. Without a model named, that is every model's."""
        name, binary = meaning.get("statistic"), len(self.results.classes) == 2
        if meaning.get("compared") and name and "difference" not in name:
            name = "AUC difference" if name == "AUC" else f"{name}, difference"
        wanted = {part: meaning.get(part) for part in ("group", "versus", "at")}
        if "model" in meaning or name in ("Rows", "Positives"):  # which all models share
            wanted["model"] = meaning.get("model", self.models[0])
        if name == "Threshold" and wanted["at"] in BEST_THRESHOLDS:
            name, wanted["at"] = BEST_THRESHOLDS[wanted["at"]], None
        if not binary or name == "Table cell":
            wanted["class_"] = meaning.get("class_")
        return [
            check
            for check in self.by_label[self.labels.get(ALSO_CALLED.get(name), name)]
            if all(getattr(check, part) == value for part, value in wanted.items())
            and self.row(check).bound == meaning.get("bound")
            and self.row(check).textbook == meaning.get("textbook", False)
        ]

    def beside(self, checks, form):
        """The checks at the same place whose id is `form`, filled with the check's own."""
        keys = (
            check.key._replace(statistic=form.format(check.statistic), class_=label)
            for check in checks
            for label in {check.class_, None}
        )
        return [self.by_key[key] for key in keys if key in self.by_key]

    def value(self, statistic, model=None):
        """Of the first model, unless another is named."""
        found = self.checks({"statistic": self.labels[statistic], "model": model or self.models[0]})
        return found[0].python

    def hold_prose(self):
        verbatim, rules = any_of(self._verbatim()), sentences(self)
        for text, headings in self.reading.prose:
            rest = verbatim.sub(lambda found: re.sub(r"\d", "", found[0]), text)
            for pattern, expected in rules.items() if re.search(r"\d", rest) else ():
                pattern = pattern.replace("#", f"({NUMBER})")
                for found in re.finditer(pattern, rest):
                    values = (
                        expected(self.meaning((found[0], *headings)))
                        if callable(expected)
                        else expected
                    )
                    for printed, value in zip(found.groups(), values, strict=True):
                        self.hold(printed, value, found[0])
                rest = re.sub(pattern, "", rest)
            if left := re.findall(r".{0,30}\d.{0,30}", rest):
                self.faults.append(f"No rule holds the numbers in: {left}")

    def _verbatim(self):
        """Texts with digits that the report only passes on."""
        results, previous = self.results, self.results.previous
        yield from (results.id, results.created[:10], f"{results.settings.level:.0%}")
        yield from (previous.id, previous.created[:10]) if previous else ()
        yield from map(str, (*results.cautions, *results.source.steps))
        for check in results.checks:
            yield from (str(each) for each in (check.reason, check.method, check.at) if each)
        for row in self.rows.values():
            yield from (row.label, row.label[0].lower() + row.label[1:], row.definition)
            yield from re.findall(r"[\w:.]+", row.r_function)
        yield from (criterion.text for criterion in results.criteria)
        versions = results.provenance.python | results.provenance.r
        yield from (f"{name} {version}" for name, version in versions.items())
        yield from NOT_NUMBERS

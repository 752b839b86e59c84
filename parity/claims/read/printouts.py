"""What pROC prints. It says more than its numbers: which rows, and in which direction."""

import re
from collections.abc import Callable
from itertools import permutations

from parity.catalogue.names import words
from parity.claims.read.naming import Names
from parity.claims.read.nodes import Fields, Items, Path
from parity.claims.read.values import number
from parity.claims.recompute import Engine
from parity.load.journal import listed
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.place import Key

CALL = re.compile(r"(?m)^\s*Call:\s*\n[\w.]+\(.*(?:\n {4}\S.*)*")
TEST = re.compile(
    r"(?m)^\s*(?P<method>DeLong|Bootstrap|Venkatraman)(?:'s)? test for two .*ROC curves\s+"
    r"data: +(?P<data>.*)\n(?P<values>(?:.+\n){1,3}?)\s*alternative hypothesis: (?P<sided>.*)"
    r"(?:\s+(?P<level>[\d.]+) percent confidence interval:\s+(?P<lower>\S+) +(?P<upper>\S+))?"
    r"(?:\s+sample estimates:\s+(?P<kind>.*?AUC) of .*\s+(?P<first>\S+) +(?P<second>\S+))?"
)
TEST_STATISTICS = {
    "DeLong": {"Z": "delong_z", "D": "delong_t", "df": "delong_df", "p-value": "delong_p_value"},
    "Bootstrap": {"D": "bootstrap_z", "p-value": "bootstrap_p_value"},
    "Venkatraman": {"E": "venkatraman_e", "p-value": "venkatraman_p_value"},
}
AREA = "Area under the curve"


class RocLines:
    """Reads one line after another, since an area depends on the lines above it."""

    def __init__(self, names: Names) -> None:
        self._names, self._levels = names, ("", "")
        self._area = self._last_area = "AUC"
        self._readers: dict[str, Callable[..., Items]] = {
            r"Setting levels: control = (.*), case = (.*)": self._remember_levels,
            r"Setting direction: controls ([<>]) cases": self._direction,
            r"Data: .*?(\d+) controls(?: \((.*)\))? ([<>]) (\d+) cases(?: \((.*)\))?\.": self._rows,
            r"Data: .* with (\d+) levels of .*": lambda count: [(("n_classes",), count)],
            r"Smoothing: (\w+).*": self._smoothing,
            rf"{AREA}: (\S+)": self._whole_area,
            r"(Corrected p|P)artial area .* \((\w+) ([\d.%]+)-([\d.%]+)\): (\S+)": self._partial,
            r"([\d.]+%) CI: (\S+) \((DeLong|.*bootstrap.*)\)": self._interval,
        }

    def read(self, line: str) -> Items | None:
        for pattern, reader in self._readers.items():
            if found := re.fullmatch(pattern, line.strip()):
                return reader(*found.groups())
        return None

    def _remember_levels(self, control: str, case: str) -> Items:
        self._levels = control, case
        return []

    def _classes(self) -> tuple[str, str]:
        """Of the controls and the cases. Where pROC has other labels, its cases are positive."""
        control, case = (self._class_ending(text) for text in self._levels)
        positive, negative = self._names.sample.classes[:2]
        return (negative, positive) if control is None or case is None else (control, case)

    def _class_ending(self, text: str) -> str | None:
        """The label follows the code that gave the response, and either may hold spaces."""
        ends = (text[at:] for at in range(len(text)) if not at or text[at - 1] == " ")
        return next(filter(None, map(self._names.class_named, ends)), None)

    def _direction(self, sign: str) -> Items:
        if not self._names.sample.binary:
            return []
        higher = (sign == "<") == (self._classes()[1] == self._names.sample.classes[0])
        return [(("direction",), "higher" if higher else "lower")]

    def _rows(self, controls: str, control: str, sign: str, cases: str, case: str) -> Items:
        self._levels, self._area = (control or "", case or ""), "AUC"
        labels = self._classes()
        counts: Items = [((labels[0], "support"), controls), ((labels[1], "support"), cases)]
        return counts + self._direction(sign)

    def _smoothing(self, method: str) -> Items:
        self._area = "smoothed AUC" if method == "binormal" else f"AUC, smoothed by {method}"
        return []

    def _whole_area(self, value: str) -> Items:
        self._last_area, self._area = self._area, "AUC"
        return [((AREA if self._last_area == "AUC" else self._last_area,), value)]

    def _partial(self, start: str, focus: str, low: str, high: str, value: str) -> Items:
        limits = tuple(sorted(round(number((AREA,), end).value, 12) for end in (low, high)))
        if focus != "specificity":
            raise InputError(
                f"pROC's partial AUC is over a range of {focus}. The audit has it only over a "
                "range of specificity: remove that line."
            )
        if limits != self._names.settings.partial_auc:
            raise InputError(
                f"pROC's partial AUC is for specificities {limits[0]:g} to {limits[1]:g}. "
                f"Give the audit that range: --partial-auc {limits[0]:g},{limits[1]:g}."
            )
        self._last_area = "Partial AUC" if start == "P" else "Corrected partial AUC"
        return [((self._last_area,), value)]

    def _interval(self, level: str, ends: str, method: str) -> Items:
        resampled = "auc_boot" if self._last_area == "AUC" else f"{self._last_area} boot"
        return [(("AUC" if method == "DeLong" else resampled, level), ends)]


def roc_test(found: re.Match[str], names: Names) -> Fields:
    """The printout of roc.test."""
    if re.search("greater|less", found["sided"]):
        raise InputError(
            "pROC's test is one-sided, and the audit's tests are two-sided. Run roc.test with "
            'alternative = "two.sided", or remove it from the claims.'
        )
    first, second = _sides(found, names)
    pair = (*first, f"vs {second[-1]}")
    known = TEST_STATISTICS[found["method"]]
    stated = re.findall(r"([\w.-]+)\s+=?\s*(<?\s*[^\s,=]+)", found["values"])
    items: Items = [((*pair, known[name]), value) for name, value in stated if name in known]
    for end in ("lower", "upper") if found["level"] else ():
        items.append(((*pair, "auc_difference", f"{found['level']}%", end), found[end]))
    for side, value in ((first, found["first"]), (second, found["second"])):
        items += [((*side, found["kind"]), value)] if value else []
    sides = {"first": first[-1], "second": second[-1]}
    note = message("pROC's test was read as one of {first} against {second}.", **sides)
    return Fields(items, note=note)


def _sides(found: re.Match[str], names: Names) -> tuple[Path, Path]:
    """The two models or subgroups: those that pROC names, or else those with the nearest AUCs."""
    pairs: list[tuple[Path, Path]] = [((a,), (b,)) for a, b in permutations(names.models, 2)]
    if not re.search(r"correlated|\bpaired", found[0]) or not pairs:
        groups = [pair for each in names.sample.groupings for pair in permutations(each.names, 2)]
        pairs = [((m, a), (m, b)) for m in names.models for a, b in groups] or pairs
    if not pairs:
        raise InputError(
            f"pROC's test compares two curves, but the audit has only {listed(names.models)}. "
            "Give both with --score, or the subgroups with --by."
        )
    said, read = " ".join(words(found["data"])), Engine(names.sample, names.settings)
    stated = [number((AREA,), found[at]).value for at in ("first", "second") if found[at]]

    def misfit(pair: tuple[Path, Path]) -> tuple[bool, float]:
        first, second = (re.escape(" ".join(words(side[-1].rpartition("=")[2]))) for side in pair)
        keys = (Key("auc", model, None, "".join(group) or None) for model, *group in pair)
        distance = sum(abs(auc - read.or_nan(key)) for auc, key in zip(stated, keys, strict=False))
        return not re.search(rf"\b{first}\b.*\b{second}\b", said), distance

    return min(pairs, key=misfit)

"""The user's claims, in words."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from parity.catalogue.causes import CAUSES, Cause
from parity.model.check import Check, Status, Verdict
from parity.model.claims import Claim, Explanation, Stored
from parity.model.place import At, Key
from parity.report.content.entries import ABSENT, Lookup
from parity.report.text import numbers

MOST_CLAIMS_NAMED = 6
MOST_DIGITS = 16
FULL_PRECISION = 12
# Page 1 has a row for sensitivity and PPV only.
SAME_NUMBER = {"recall": "sensitivity", "precision": "ppv"}


@dataclass(frozen=True)
class ClaimRow:
    lookup: Lookup
    claim: Claim

    @property
    def state(self) -> Status:
        """A match that R did not confirm must not look like a pass."""
        if self.claim.status == "match":
            return "match" if self.claim.basis == "python_and_r" else "unchecked"
        return "mismatch"

    @property
    def status(self) -> str:
        words = self.lookup.words
        if self.claim.status == "unrecognised":
            return words("UNRECOGNISED")
        return {
            "match": words("match"),
            "unchecked": words("Python only"),
            "mismatch": words("MISMATCH"),
        }[self.state]

    @property
    def read_as(self) -> str:
        claim, words = self.claim, self.lookup.words
        if claim.label is None:
            return ""
        name = words(claim.label)
        label = {
            None: name,
            "lower": words("{name}, lower bound", name=name),
            "upper": words("{name}, upper bound", name=name),
            "macro": words("{name}, mean of the classes", name=name),
            "weighted": words("{name}, weighted mean of the classes", name=name),
            "fold_mean": words("{name}, mean of the folds", name=name),
            "fold_sd": words("{name}, SD of the folds", name=name),
            "se": words("{name}, standard error", name=name),
        }[claim.form]
        model = claim.model if len(self.lookup.results.models) > 1 else None
        versus = claim.versus and words("against {other}", other=claim.versus)
        place = (model, self.lookup.named(claim.class_ or ""), claim.group, versus, claim.at)
        return " · ".join(filter(None, (label, *place)))

    @property
    def short(self) -> str:
        """For a narrow column, where a full-precision float has no room."""
        written, claimed = self.claim.written, self.claim.claimed
        return written if len(written) <= 10 else self.number(claimed, 4) + "…"

    @property
    def digits(self) -> str:
        decimals, words = self.claim.decimals, self.lookup.words
        if decimals is None:
            return words("exact") if self.claim.kind == "exact" else ""
        if self.claim.kind == "real" and decimals >= FULL_PRECISION:
            return words("all")
        return str(decimals)

    @property
    def python(self) -> str:
        return self._side(self.claim.python) if self.claim.basis else ""

    @property
    def r(self) -> str:
        if self.claim.basis == "python_alone":
            return ABSENT
        return self._side(self.claim.r) if self.claim.basis else ""

    def _side(self, value: Stored) -> str:
        """With enough digits that two numbers marked as different never look equal."""
        claim, digits = self.claim, 4
        if claim.in_words:
            return claim.in_words
        other = claim.r if claim.basis == "disputed" else claim.claimed
        if claim.status == "mismatch" and claim.python is not None and other is not None:
            kind: Any = claim.kind
            enough = numbers.digits_for(float(claim.python), float(other), kind, False, digits)
            digits = enough or (digits if claim.python == other else MOST_DIGITS)
        return self.number(value, digits)

    def number(self, value: Stored, digits: int = 4) -> str:
        kind: Any = self.claim.kind
        if self.claim.in_words:  # the only other value is the claimed one
            return self.claim.written
        if value is None:
            return self.lookup.words("undefined")
        return numbers.number(float(value), kind, digits)

    @property
    def remark(self) -> str:
        claim, words = self.claim, self.lookup.words
        if claim.nearest:
            return words("Nearest known names: {names}.", names=", ".join(claim.nearest))
        if claim.status == "unrecognised":
            return words(claim.notes[-1]) if claim.notes else ""
        if claim.basis == "disputed":
            return words("Python and R differ on this value, so no claim of it can pass.")
        if claim.status == "match":
            return words("Too few digits to say much.") if claim.coarse else ""
        if not claim.explanations:
            return words("unexplained")
        first, *others = claim.explanations
        title = _title(self.lookup, first)
        if not others:
            return words("{number}. {title}", number=first.rank, title=title)
        ranks = ", ".join(str(each.rank) for each in others)
        return words(
            "{number}. {title} (also fits: {others})", number=first.rank, title=title, others=ranks
        )


def _title(lookup: Lookup, explanation: Explanation) -> str:
    return " + ".join(lookup.words(CAUSES[cause].title) for cause in explanation.causes)


@dataclass(frozen=True)
class Mistake:
    """One mistake, with all the claims that it reproduces."""

    lookup: Lookup
    fits: list[tuple[ClaimRow, Explanation]]

    @property
    def explanation(self) -> Explanation:
        return self.fits[0][1]

    @property
    def title(self) -> str:
        return _title(self.lookup, self.explanation)

    @property
    def causes(self) -> list[Cause]:
        return [CAUSES[cause] for cause in self.explanation.causes]

    @property
    def leads(self) -> bool:
        """Whether it is the best explanation of any claim."""
        return any(row.claim.explanations[0] is explanation for row, explanation in self.fits)

    @property
    def strength(self) -> str:
        words = self.lookup.words
        if not self.leads:
            return words("Also fits")
        return {
            "near_certain": words("Near-certain cause"),
            "likely": words("Likely cause"),
            "possible": words("Possible cause"),
        }[self.explanation.strength]

    @property
    def headline(self) -> str:
        line = self.lookup.words("{strength}: {title}.", strength=self.strength, title=self.title)
        return " ".join([line, *self.details]) if len(self.details) == 1 else line

    @property
    def named(self) -> list[tuple[ClaimRow, Explanation]]:
        return self.fits[:MOST_CLAIMS_NAMED]

    @property
    def details(self) -> list[str]:
        found = (self.lookup.words(each.detail) for _, each in self.fits if each.detail)
        return list(dict.fromkeys(found))


class ClaimsView:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        claims = lookup.results.claims
        self.rows = [ClaimRow(lookup, claim) for claim in claims if claim.status != "ignored"]

    @cached_property
    def ignored(self) -> dict[str, list[Claim]]:
        """By the reason for which they were not judged."""
        found = defaultdict(list)
        for claim in self.lookup.results.claims:
            if claim.status == "ignored":
                found[self.lookup.words(claim.notes[-1])].append(claim)
        return dict(found)

    @cached_property
    def counts(self) -> Counter[str]:
        """Of each status and basis, and of claims that are coarse or unexplained."""
        found: Counter[str] = Counter()
        for claim in self.lookup.results.claims:
            found.update([claim.status, claim.basis or "no_basis"])
            found["coarse"] += claim.coarse
            found["elsewhere"] += (claim.at or "").startswith("threshold=")
            differs = claim.status == "mismatch" and claim.basis != "disputed"
            found["differing"] += differs
            found["unexplained"] += differs and not claim.causes
        return found

    @property
    def verdict(self) -> Verdict:
        return self.lookup.results.claims_verdict or "incomplete"

    @property
    def word(self) -> str:
        words = self.lookup.words
        return {
            "pass": words("PASS"),
            "fail": words("FAIL"),
            "incomplete": words("INCOMPLETE"),
        }[self.verdict]

    @property
    def headline(self) -> str:
        words, total = self.lookup.words, f"{len(self.rows):,}"
        if self.verdict == "fail":
            failed = f"{len(self.rows) - self.counts['match']:,}"
            return words("Claims that do not hold: {count} of {total}.", count=failed, total=total)
        if self.verdict == "incomplete":
            return words("Claims that match Python: {total} of {total}.", total=total)
        return words("Claims that match Python and R: {total} of {total}.", total=total)

    @property
    def qualifications(self) -> list[str]:
        words, counts = self.lookup.words, self.counts
        lines = {
            "unexplained": words("Unexplained: {count}.", count=counts["unexplained"]),
            "unrecognised": words("Not recognised: {count}.", count=counts["unrecognised"]),
            "disputed": words(
                "On values where Python and R differ: {count}.", count=counts["disputed"]
            ),
            "python_alone": words(
                "Not checked by R, and held against Python alone: {count}.",
                count=counts["python_alone"],
            ),
            "coarse": words("Matching only to one decimal: {count}.", count=counts["coarse"]),
            "elsewhere": words("At a threshold of their own: {count}.", count=counts["elsewhere"]),
            "ignored": words("Ignored: {count}.", count=counts["ignored"]),
        }
        return [line for name, line in lines.items() if counts[name]]

    @cached_property
    def findings(self) -> list[Mistake]:
        by_rank = defaultdict(list)
        for row in self.rows:
            for explanation in row.claim.explanations:
                by_rank[explanation.rank].append((row, explanation))
        return [Mistake(self.lookup, by_rank[rank]) for rank in sorted(by_rank)]

    @property
    def notes(self) -> list[str]:
        """How the input was read. An unrecognised claim's reason is beside it instead."""
        shown = {row.remark for row in self.rows if row.claim.status == "unrecognised"}
        found = (self.lookup.words(note) for row in self.rows for note in row.claim.notes)
        return [note for note in dict.fromkeys(found) if note not in shown]

    @cached_property
    def _failing_first(self) -> list[ClaimRow]:
        return sorted(self.rows, key=lambda row: row.claim.status == "match")

    @cached_property
    def _by_key(self) -> dict[Key, ClaimRow]:
        """Of several claims of one number, a failing one is shown."""
        found: dict[Key, ClaimRow] = {}
        for row in self._failing_first:
            claim = row.claim
            if claim.statistic and claim.model is not None:
                name = claim.statistic
                if name == "recall" or self.lookup.settings.prevalence is None:
                    name = SAME_NUMBER.get(name, name)
                key = Key(
                    name, claim.model, claim.class_, claim.group, claim.versus, At.read(claim.at)
                )
                found.setdefault(key, row)
        return found

    def of(self, check: Check) -> ClaimRow | None:
        row = self._by_key.get(check.key)
        # caret's PPV can be undefined where its precision is not.
        return row if row and (row.claim.python is None) == (check.python is None) else None

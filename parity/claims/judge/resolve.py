"""From the user's input to claims that are ready to be judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any

from parity.claims.judge import points
from parity.claims.judge.checks import Quantity, combined
from parity.claims.judge.meanings import Meanings
from parity.claims.judge.subjects import Parsed, name_all
from parity.claims.read.naming import Names, Subject
from parity.claims.read.records import from_node
from parity.claims.read.sources import from_file, from_source
from parity.claims.read.values import FEWEST_DECIMALS_OF_A_WHOLE, Written, with_decimal_comma
from parity.claims.recompute import Engine
from parity.compare.tolerances import ROUNDING
from parity.load.journal import listed
from parity.model.errors import InputError
from parity.model.message import Message, message
from parity.model.place import At, Key
from parity.model.sample import Sample
from parity.model.settings import Settings

VAGUE_SPREAD = message(
    "A ± does not say whether it is an SD, a standard error or half an interval."
)
SHARES = {
    "positives": message("Share of the true class"),
    "predicted_positives": message("Share of the predicted class"),
    "rows": message("Share of all rows"),
}


@dataclass(frozen=True)
class ReadClaim:
    name: str
    written: Written
    quantity: Quantity | None
    """None if the name is not recognised, or is ignored."""
    notes: tuple[Message, ...] = ()
    nearest: tuple[str, ...] = ()
    ignored: bool = False


def read_claims(source: Any, sample: Sample, settings: Settings) -> list[ReadClaim]:
    """What each claim is about. It needs no result, so bad input stops before R works."""
    if source is None and settings.claims is None:
        return []
    names = Names(sample, settings)
    node = from_file(str(settings.claims), names) if source is None else from_source(source, names)
    named = name_all(list(from_node((), node, names)), names)
    own = Engine(sample, settings)
    cuts = [points.possible_cuts(claim, own) for claim in named]
    resolver = Resolver(names, own, [cut for each in cuts for cut in each])
    if any(cuts):
        named = points.place_at_thresholds(named, cuts, resolver.meanings, resolver.fits)
    subjects = [claim.subject for claim in named if claim.subject]
    with_spread = {each._replace(part=None) for each in subjects if each.part == "spread"}
    readings = [resolver.reading(claim, claim.subject in with_spread) for claim in named]
    if all(reading.ignored for reading in readings):
        only = f" of a statistic, only {listed(each.name for each in readings)}" if readings else ""
        raise InputError(
            f"The claims hold no number{only}. Give names and values, such as recall = 0.73, or "
            "the printout of classification_report or confusionMatrix."
        )
    return _settle_digits(readings)


def wanted_by(readings: Sequence[ReadClaim]) -> list[Key]:
    """The checks that the claims are held against, so that the plan includes them."""
    return [key for each in readings if each.quantity for key in each.quantity.keys]


def with_claimed_points(settings: Settings, readings: Sequence[ReadClaim]) -> Settings:
    """So that both sides compute the operating points that the claims are about."""
    cuts = (reading.quantity.cut for reading in readings if reading.quantity)
    return points.with_points(settings, [cut for cut in cuts if cut is not None])


class Resolver:
    """The engine only chooses among a name's meanings here. The verdict comes from the checks."""

    def __init__(self, names: Names, own: Engine, cuts: list[float]) -> None:
        self.engine = Engine(own.sample, points.with_points(own.settings, cuts)) if cuts else own
        self.names, self.meanings, self.cuts = names, Meanings(self.engine), cuts
        self.read = self.engine.or_nan
        self.noise = own.sample.size * ROUNDING if own.settings.sampling_weights else 0

    def fits(self, claim: Parsed) -> bool:
        reading = self.reading(claim)
        quantity = reading.quantity
        return bool(quantity and reading.written.fits(quantity.value(self.read), quantity.kind))

    def reading(self, claim: Parsed, has_spread: bool = False) -> ReadClaim:
        stated, subject = claim.stated, claim.subject
        unknown = ReadClaim(stated.name, stated.written, None, claim.notes)
        if claim.ignored:
            return replace(unknown, notes=(claim.ignored,), ignored=True)
        if subject is None:
            return self._unrecognised(unknown, claim)
        options = self._meanings(claim, subject, has_spread)
        vague = subject.part == "spread" or (subject.part and isnan(stated.written.value))
        if vague and not options:
            return replace(unknown, notes=(VAGUE_SPREAD,), ignored=True)
        if not options:
            return replace(unknown, notes=(*claim.notes, self.meanings.why_absent(subject)))
        quantity, written = options[0], stated.written
        written = written if quantity.kind == "exact" else replace(written, noise=self.noise)
        if written.relation and quantity.kind != "p_value":
            why = message("Only a p-value may be claimed with < or >. Give the value itself.")
            return replace(unknown, notes=(*claim.notes, why))
        if not quantity.is_count:  # so 1,000 is no thousand
            written = with_decimal_comma(written)
            written = written.as_percent() if subject.scale else written
        if len(options) > 1:
            fitting = (each for each in options if written.fits(each.value(self.read), each.kind))
            quantity = next(fitting, quantity)
        notes = *claim.notes, *filter(None, [quantity.note])
        return ReadClaim(stated.name, written, quantity, notes)

    def _meanings(self, claim: Parsed, subject: Subject, has_spread: bool) -> list[Quantity]:
        found = self.meanings.of(subject)
        if has_spread and self.names.folds:
            found = self.meanings.of(subject._replace(mean="yes")) + found
        if subject.statistic in points.RULES and self.cuts:
            found += points.equally_good(subject, self.cuts, self.meanings, self.engine)
        if not (found and (whole := claim.stated.share_of) and claim.stated.cell):
            return found
        classes, (truth, call) = self.names.classes, claim.stated.cell
        rows = [truth] if whole == "positives" else classes
        columns = [call] if whole == "predicted_positives" else classes
        places = (subject._replace(class_=r, at=At("predicted", c)) for r in rows for c in columns)
        cells = [cell for place in places for cell in self.meanings.of(place)[:1]]
        key = found[0].key._replace(statistic="share")
        return [combined([found[0], *cells], _share, key=key, label=SHARES[whole], kind="real")]

    def _unrecognised(self, reading: ReadClaim, claim: Parsed) -> ReadClaim:
        names, stated = self.names, claim.stated
        why = message(
            "{name} is no model, class or subgroup of this audit, and may mean only some of its "
            "rows. Audit those with --by or --where, name the model with --model-name, or remove "
            "the words. The audit has {known}.",
            name=listed(claim.unknown or [stated.name]),
            known=listed([*names.models, *names.classes, *(g.name for g in names.shape.subgroups)]),
        )
        if claim.unknown or stated.cell:
            return replace(reading, notes=(*reading.notes, why))
        return replace(reading, nearest=names.nearest(stated.path))


def _share(cell: Any, *cells: Any) -> Any:
    """scikit-learn gives 0 for a class without rows."""
    return cell / (sum(cells) + (sum(cells) == 0))


def _settle_digits(readings: list[ReadClaim]) -> list[ReadClaim]:
    """Counts are exact. And a recall of "1" must not pass for 0.8 because 0.8 rounds to it."""
    shares = [each.written for each in readings if each.quantity and each.quantity.kind == "real"]
    finest = max([FEWEST_DECIMALS_OF_A_WHOLE, *(each.decimals or 0 for each in shares)])

    def settled(reading: ReadClaim) -> Written:
        if reading.quantity and reading.quantity.is_count:
            return replace(reading.written, decimals=None)
        written = reading.written
        return written.to_at_least(finest) if written.is_bare_whole else written

    return [replace(each, written=settled(each)) for each in readings]

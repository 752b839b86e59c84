"""Will it work at the next hospital?"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from parity.catalogue.pooling import POOLED
from parity.model.check import Check
from parity.report.content.blocks import fitted, forests
from parity.report.content.entries import BRIEF, Lookup, listed
from parity.report.content.measured import Measured, measured, quotable
from parity.report.content.tables import Grid, Heading, Row, classes, models
from parity.report.document import Block, FigureBlock, Section, lede, note
from parity.report.findings import Finding

FEW_EVENTS = 10
MOST_SITES_ON_PAGE_ONE = 8


def _pools(lookup: Lookup, model: str) -> Iterator[tuple[str, Measured]]:
    places = [{}] if lookup.binary else [each.place for each in classes(lookup)]
    for name, place in product(POOLED if lookup.results.layout.sites else (), places):
        if found := measured(lookup, f"{name}_pooled", model, **place):
            yield name, found


def _title(lookup: Lookup, name: str, pooled: Check) -> str:
    label = lookup.words(POOLED[name][0])
    return label if lookup.binary else f"{label} · {lookup.named(pooled.class_ or '')}"


def _new_site(lookup: Lookup, name: str, pooled: Measured, kind: str = "") -> Measured:
    interval = lookup.interval(pooled.check, f"{name}_new_site{kind}")
    return Measured(pooled.estimate, interval=interval)


def _left_out(lookup: Lookup, name: str, pooled: Check) -> dict[str, str]:
    """The sites that could not be pooled, with the reasons."""
    sites, found = lookup.results.layout.sites, {}
    for site in sites.groups if sites and pooled.python is not None else ():
        key = pooled.key._replace(statistic=f"{name}_site_weight", group=site.name)
        if (weight := lookup.by_key.get(key)) and weight.python is None and weight.reason:
            found[site.label] = lookup.words(weight.reason)
    return found


def _events(lookup: Lookup, pooled: Check, site: str | None) -> Measured | None:
    place = {"class_": pooled.class_, "group": site}
    found = (measured(lookup, name, pooled.model, **place) for name in ("events", "positives"))
    return None if lookup.settings.sampling_weights else next(filter(None, found), None)


def _forest(lookup: Lookup, name: str, pooled: Measured) -> list[FigureBlock]:
    words, sites, check = lookup.words, lookup.results.layout.sites, pooled.check
    assert sites
    left_out, rows, few = _left_out(lookup, name, check), [], []
    for site in sites.groups:
        own, weight = (
            measured(lookup, each, check.model, class_=check.class_, group=site.name)
            for each in (name, f"{name}_site_weight")
        )
        size = measured(lookup, "rows", check.model, group=site.name)
        events, label = _events(lookup, check, site.name), site.label
        if label in left_out:
            label, weight = words("{name} (not pooled)", name=label), None
        elif events and events.value < FEW_EVENTS:
            few.append(label)
        rows.append(Row(label, [size, events, weight if pooled.defined else None, own]))
    rows.append(Row(words("Pooled"), [None, None, None, pooled], strong=True, glyph="diamond"))
    said = [
        words("{name} is not pooled: {reason}", name=site, reason=reason)
        for site, reason in left_out.items()
    ]
    if few:
        said.append(
            words(
                "With fewer than {count} events, the weight of {names} is uncertain.",
                count=FEW_EVENTS,
                names=listed(few),
            )
        )
    for kind, label in (("", words("At a new site")), ("_cautious", words("The same, cautious"))):
        new = _new_site(lookup, name, pooled, kind)
        if new.bounds or new.status == "mismatch":
            rows.append(Row(label, [None, None, None, new], glyph="range"))
        elif not kind and new.interval and (why := new.interval.check.reason):
            said.append(words("There is no prediction interval. {reason}", reason=words(why)))
    style = next(each.style for each in models(lookup) if each.label == check.model)
    label = _title(lookup, name, check)
    columns = [*map(Heading, (words("Rows"), words("Events"), words("Weight")))]
    title = lookup.titled(words("{name} by {column}", name=label, column=sites.column), check.model)
    grid = Grid(lookup, title, sites.column, [*columns, Heading(label, style=style)], rows, said)
    grid = replace(grid, counted=False).tidied()
    file = "_".join(filter(None, ["site_forest", name, check.class_]))
    return forests(grid, file, None if name == "auc" else 1, log=name == "observed_expected")


def _heterogeneity(lookup: Lookup) -> Grid:
    words, rows = lookup.words, []
    for model in lookup.facts:
        for name, pooled in _pools(lookup, model):
            spread = (lookup.beside(pooled.check, f"{name}_{part}") for part in ("tau2", "i2"))
            cells = [pooled, *(Measured(lookup.entry(each, BRIEF)) for each in spread if each)]
            rows.append(Row(lookup.titled(_title(lookup, name, pooled.check), model), cells))
    columns = [Heading(words("Pooled")), Heading("τ²"), Heading("I²")]
    said = words("τ² is on the logit scale for the AUC, and the log scale for observed / expected.")
    return Grid(lookup, words("Heterogeneity"), words("Measure"), columns, rows, [said])


def section(lookup: Lookup) -> Section:
    words = lookup.words
    said = words(
        "The diamond is the mean over sites, and the bar below it is where the true value at one "
        "more site is expected. That usual interval takes the spread between sites as known, and "
        "is too short when they differ little. The cautious one allows for this."
    )
    blocks: list[Block] = [lede(said)]
    for model in lookup.facts:
        for name, pooled in _pools(lookup, model):
            if lookup.binary or not lookup.for_pdf:
                blocks += _forest(lookup, name, pooled)
    return Section(words("Sites"), [*blocks, *fitted(_heterogeneity(lookup))])


def lead(lookup: Lookup) -> list[FigureBlock]:
    sites, pooled = (
        lookup.results.layout.sites,
        measured(lookup, "auc_pooled", next(iter(lookup.facts))),
    )
    fits = sites and len(sites.labels) <= MOST_SITES_ON_PAGE_ONE
    return _forest(lookup, "auc", pooled) if pooled and fits else []


def headlines(lookup: Lookup, model: str) -> Iterator[Measured | None]:
    if lookup.binary:
        yield measured(lookup, "auc_pooled", model)


def facts(lookup: Lookup) -> Iterator[tuple[str, str]]:
    if sites := lookup.results.layout.sites:
        yield lookup.words("Sites"), f"{len(sites.labels):,} ({sites.column})"


def notices(lookup: Lookup) -> Iterator[Block]:
    words, lacking = lookup.words, dict[str, list[str]]()
    for model in lookup.facts:
        for name, pooled in _pools(lookup, model):
            for site in _left_out(lookup, name, pooled.check):
                lacking.setdefault(site, []).append(words.in_sentence(POOLED[name][0]))
    if lacking:
        named = [f"{site} ({words.series(names)})" for site, names in lacking.items()]
        yield note(words("Sites that could not be pooled: {names}.", names=listed(named)))


def conclusion(lookup: Lookup) -> Iterator[str]:
    words, sites = lookup.words, lookup.results.layout.sites
    pooled = quotable(lookup, "auc_pooled", next(iter(lookup.facts)))
    if not (sites and pooled):
        return
    new, total = _new_site(lookup, "auc", pooled), len(sites.labels)
    count = total - len(_left_out(lookup, "auc", pooled.check))
    values = {"count": count, "total": total, "value": pooled.quoted}
    first = (
        words("Pooled over the {count} sites, the AUC is {value}.", **values)
        if count == total
        else words("Pooled over only {count} of the {total} sites, the AUC is {value}.", **values)
    )
    second = ""
    if new.interval and new.bounds and new.status != "mismatch":
        second = words("At a new site it is expected to be {range}.", range=new.interval.python)
    elif not new.bounds:
        second = words("So few sites cannot say what it would be at a new one.")
    yield words.paragraph([first, second])


def methods(lookup: Lookup) -> Iterator[str]:
    if any(_pools(lookup, next(iter(lookup.facts)))):
        yield lookup.words(
            "The sites' values are pooled by random effects, with REML and Knapp and Hartung's "
            "interval: the AUC on the logit scale, and observed over expected on the log scale. "
            "All other values take the sites' rows together, and speak of these sites only."
        )


def sources(lookup: Lookup) -> Iterator[str]:
    if lookup.results.layout.sites:
        yield "Knapp and Hartung (2003), Stat Med 22:2693"


FINDING = Finding(
    order=55,
    section=section,
    rank=20,
    lead=lead,
    headlines=headlines,
    facts=facts,
    notices=notices,
    conclusion=conclusion,
    methods=methods,
    sources=sources,
)

"""The methods as a paragraph for a paper, made from the settings and the checks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from parity.model.place import APPARENT
from parity.report.content.contrasts import name_of_test
from parity.report.content.entries import Lookup
from parity.report.content.model import ModelView
from parity.report.content.page import Page
from parity.report.content.study import design
from parity.report.document import Paragraph, Section, note, text
from parity.report.findings import findings

# By the word that a catalogue row uses for its method or modifier, or by an R package's name.
SOURCES = {
    "wilson": "Wilson (1927), J Am Stat Assoc 22:209",
    "Wilson": "Wilson (1927), J Am Stat Assoc 22:209",
    "exact": "Clopper and Pearson (1934), Biometrika 26:404",
    "DeLong": "DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44:837",
    "Tango": "Tango (1998), Stat Med 17:891",
    "Korn–Graubard": "Korn and Graubard (1998), Survey Methodology",
    "Newcombe": "Newcombe (1998), Stat Med 17:873",
    "ratio_interval": "Simel, Samsa and Matchar (1991), J Clin Epidemiol 44:763",
    "posterior_interval": "Mercaldo, Lau and Zhou (2007), Stat Med 26:2170",
    "kappa_interval": "Fleiss, Cohen and Everitt (1969), Psychol Bull 72:323",
    "concordance": "Obuchowski (1997), Biometrics 53:567",
    "adjusted": "Holm (1979), Scand J Stat 6:65",
    "caret": "Kuhn (2008), J Stat Softw 28(5):1",
    "survey": "Lumley (2004), J Stat Softw 9(1):1",
    "pROC": "Robin et al. (2011), BMC Bioinformatics 12:77",
}
MOST_MEASURES_NAMED = 5


def section(page: Page) -> Section:
    words = page.words
    further = [line for finding in findings().values() for line in finding.methods(page)]
    parts = _study(page), _decisions(page, page.models), _intervals(page), _tests(page), further
    said = words.paragraph(line for part in (*parts, _software(page)) for line in part)
    blocks = [Paragraph(text(said), "prose")]
    if sources := "; ".join(_sources(page)):
        blocks.append(note(words("Sources: {names}.", names=sources)))
    return Section(words("Methods"), blocks, "methods")


def _sources(lookup: Lookup) -> list[str]:
    words = (word for row in lookup.rows.values() for word in (row.part, row.modifier))
    methods = (method.removeprefix("design-based ") for method in _methods(lookup))
    used = {*methods, *words, *_packages(lookup)}
    ours = [source for name, source in SOURCES.items() if name in used]
    further = [source for finding in findings().values() for source in finding.sources(lookup)]
    return list(dict.fromkeys([*ours, *further]))


def _study(lookup: Lookup) -> Iterator[str]:
    words, results = lookup.words, lookup.results
    names, study = words.series(lookup.facts), design(lookup)
    yield words("We evaluated {models} on {design}.", models=names, design=study)
    if excluded := results.source.rows_excluded:
        read, count = f"{results.source.rows_read:,}", f"{excluded:,}"
        yield words("Of {read} rows read, {count} were left out.", read=read, count=count)
    if lookup.binary:
        yield words("The positive class was {label}.", label=lookup.named(results.classes[0]))
    elif not results.layout.labels:
        count = f"{len(results.classes):,}"
        yield words("Each of the {count} classes was held against the rest.", count=count)
    if results.layout.ordered:
        yield words("The classes were taken as ordered grades.")
    if results.layout.equivocal:
        name = results.layout.equivocal_name
        yield words("Equivocal results ({label}) were counted as errors.", label=name)
    if lookup.settings.agreement:
        yield words("The comparator is no reference standard, so percent agreement is reported.")
    elif (stated := results.layout.prevalence) and lookup.binary:
        yield words("Predictive values are for a prevalence of {share}.", share=f"{stated[0]:g}")
        if any(
            check.key.at == results.layout.at_prevalence for check in results.checks if check.at
        ):
            yield words("Calibration, Brier score and net benefit were also reweighted to it.")
    elif stated:
        yield words("Predictive values are for the stated prevalences.")


def _decisions(lookup: Lookup, models: Sequence[ModelView]) -> Iterator[str]:
    words, rules = lookup.words, defaultdict(list)
    for model in (model for model in models if model.facts.labels_from != "none"):
        cut = model.facts.labels_from == "threshold"
        rules[model.decision[0].lower() + model.decision[1:], cut].append(model.name)
    for (rule, cut), some in rules.items():
        names = words.series(some)
        if cut:
            yield words(
                "For {models}, a row was called positive at {rule}.", models=names, rule=rule
            )
        else:
            yield words("For {models}, the prediction was {rule}.", models=names, rule=rule)

    if any(check.key.at == APPARENT for check in lookup.results.checks if check.at):
        yield words(
            "Measures at a threshold chosen on the data were estimated by tenfold "
            "cross-validation (seed {seed}).",
            seed=lookup.settings.seed,
        )


def _methods(lookup: Lookup) -> dict[str, tuple[str, list[str]]]:
    """For each method of an interval: its name, and those of the estimates that it served."""
    found: dict[str, tuple[str, list[str]]] = {}
    for check in {(c.family, c.statistic): c for c in lookup.results.checks}.values():
        entry = lookup.entry(check)
        printed = (check.family, check.statistic) in lookup.printed
        if printed and check.statistic == f"{entry.row.estimate}_lower":
            _, names = found.setdefault(entry.method_id, (entry.method, []))
            name = lookup.words.in_sentence(entry.row.label)
            names.append(lookup.words("proportions") if entry.row.method == "chosen" else name)
    return found


def _intervals(lookup: Lookup) -> Iterator[str]:
    words, settings = lookup.words, lookup.settings
    found = sorted(_methods(lookup).values(), key=lambda each: len(set(each[1])))
    served = [(method, words.series(names)) for method, names in found]
    if found and len(set(found[-1][1])) > MOST_MEASURES_NAMED:
        served[-1] = found[-1][0], words("all other measures")
    methods = "; ".join(words("{method} ({names})", method=m, names=n) for m, n in served)
    yield words(
        "Intervals are two-sided at {level}, by these methods: {methods}.",
        level=lookup.level,
        methods=methods,
    )
    if settings.cluster is not None:
        yield words("Variances allow for the dependence of rows within a cluster.")
    if any(lookup.entry(check).other_method for check in lookup.results.checks if check.method):
        yield words("Where a method gives no interval, another is marked and named in its table.")
    if any(lookup.entry(check).widened for check in lookup.results.checks if check.method):
        yield words(
            "Where few rows would leave an interval too narrow, it was widened, and is marked."
        )
    if any(row.resampled for row in lookup.rows.values()):
        count, seed = f"{settings.bootstrap:,}", settings.seed
        yield words(
            "Bootstrap intervals are percentiles of {count} replicates (seed {seed}).",
            count=count,
            seed=seed,
        )
        if settings.cluster is not None:
            yield words("Whole clusters were resampled.")
        elif settings.stratified and lookup.binary:
            yield words(
                "Rows were resampled within each class, except for measures that depend on "
                "prevalence."
            )


def _tests(lookup: Lookup) -> Iterator[str]:
    words = lookup.words

    def tests(between: str) -> list[str]:
        rows = (r for r in lookup.rows.values() if r.between == between and r.part == "p_value")
        return [name_of_test(lookup, row) or words("a Wald test of the difference") for row in rows]

    if found := tests("models"):
        yield words("Models were compared by {tests}.", tests=words.series(found))
    if found := tests("groups"):
        columns = words.series(each.column for each in lookup.results.groupings)
        yield words(
            "Subgroups of {columns} were compared by {tests}.",
            columns=columns,
            tests=words.series(found),
        )
    if any(row.part == "adjusted" for row in lookup.rows.values()):
        yield words("These tests are two-sided, and are given with Holm's adjustment too.")
    if any(row.id == "grade_p_value" for row in lookup.rows.values()):
        yield words("Each grade had one-sided exact binomial tests, without adjustment.")


def _packages(lookup: Lookup) -> list[str]:
    """The R packages that gave a number here."""
    checked = [check for check in lookup.results.checks if check.status != "unchecked"]
    called = " ".join({lookup.r_function(check) for check in checked})
    return [name for name in lookup.results.provenance.r if f"{name}::" in called]


def _software(lookup: Lookup) -> Iterator[str]:
    words, results = lookup.words, lookup.results
    python, r = results.provenance.python, results.provenance.r
    versions = ", ".join(f"{name} {version}" for name, version in python.items())
    yield words("The statistics were computed with {versions}.", versions=versions)
    counted, total = results.tally, f"{results.tally.checks:,}"
    if counted.unchecked == counted.checks:
        yield words("R did not check them.")
        return
    versions = ", ".join(f"{name} {r[name]}" for name in ("R", *_packages(lookup)) if name in r)
    yield words("They were computed again in {versions}.", versions=versions)
    if results.verdict == "pass":
        yield words("The two agreed, within fixed tolerances, on all {total} checks.", total=total)
    if counted.mismatch:
        count = f"{counted.mismatch:,}"
        yield words("Python and R differ on {count} of {total} checks.", count=count, total=total)
    if counted.unchecked:
        count = f"{counted.unchecked:,}"
        yield words("R did not check {count} of {total} numbers.", count=count, total=total)

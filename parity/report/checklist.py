"""The items of a reporting guideline, each with the sections of this report that bear on it.

The wording is ours and much shorter than the guideline's. No item is ever said to be met.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from parity.model.message import Message, message
from parity.model.results import Results
from parity.report.content.entries import Lookup
from parity.report.document import Section, Span, TableBlock, TableColumn, TableRow, lede, text


class Item(NamedTuple):
    number: str
    about: Message
    sections: str = ""
    """The ids of the sections that bear on it, where the report has them."""
    partly: bool = False
    """Whether the author has more to say than the data can show."""
    only_if: Callable[[Results], object] = lambda results: True


class Guideline(NamedTuple):
    name: str
    source: str
    items: Sequence[Item]


def _has_table(results: Results) -> bool:
    return any(check.statistic == "true_positives" for check in results.checks)


def _has_threshold(results: Results) -> bool:
    return any(model.threshold is not None for model in results.layout.models)


PERFORMANCE = "summary discrimination decision calibration follow_up labels readers"
VARIATION = "subgroups sites readers"

# fmt: off
STARD = Guideline("STARD 2015", "Bossuyt et al., BMJ 2015;351:h5527", (
    Item("1", message("Named as a study of diagnostic accuracy")),
    Item("2", message("Structured abstract")),
    Item("3", message("Background, and the test's intended use")),
    Item("4", message("Objectives and hypotheses"), "criteria", partly=True),
    Item("5", message("Prospective or retrospective")),
    Item("6", message("Who was eligible")),
    Item("7", message("How participants were found")),
    Item("8", message("Setting, place and dates")),
    Item("9", message("Consecutive, random or convenience series")),
    Item("10a", message("The index test, so that it can be repeated")),
    Item("10b", message("The reference standard, so that it can be repeated")),
    Item("11", message("Why this reference standard")),
    Item("12a", message("The index test's cut-offs, and when they were set"), "summary methods",
        partly=True, only_if=_has_threshold),
    Item("12b", message("The reference standard's cut-offs, and when they were set")),
    Item("13a", message("What the readers of the index test knew")),
    Item("13b", message("What the assessors of the reference standard knew")),
    Item("14", message("How accuracy was estimated and compared"), "methods"),
    Item("15", message("Handling of indeterminate results"), "rows methods", partly=True,
        only_if=lambda results: results.layout.equivocal),
    Item("16", message("Handling of missing data"), "rows", partly=True),
    Item("17", message("Analyses of variation in accuracy, and which were planned"), VARIATION,
        partly=True),
    Item("18", message("The intended sample size, and its basis"), "sample_size", partly=True),
    Item("19", message("Flow of participants"), "rows", partly=True),
    Item("20", message("Characteristics of the participants")),
    Item("21a", message("Severity of disease in those who have it")),
    Item("21b", message("Other diagnoses in those who do not")),
    Item("22", message("Time and treatment between test and reference standard")),
    Item("23", message("Test results against the reference standard"), "summary rows",
        only_if=_has_table),
    Item("24", message("Accuracy, with its precision"), "summary discrimination decision readers"),
    Item("25", message("Adverse events")),
    Item("26", message("Limitations")),
    Item("27", message("Implications for practice")),
    Item("28", message("Registration")),
    Item("29", message("Where the protocol is")),
    Item("30", message("Funding")),
))

TRIPOD_AI = Guideline("TRIPOD+AI", "Collins et al., BMJ 2024;385:e078378", (
    Item("1", message("Named as a study of a prediction model")),
    Item("2", message("Structured abstract")),
    Item("3a", message("Context and rationale")),
    Item("3b", message("Target population, purpose and users")),
    Item("3c", message("Known health inequalities")),
    Item("4", message("Objectives and hypotheses"), "criteria", partly=True),
    Item("5a", message("Sources of the data")),
    Item("5b", message("Dates of the data")),
    Item("6a", message("Setting and centres"), "sites", partly=True),
    Item("6b", message("Who was eligible")),
    Item("6c", message("Treatments received")),
    Item("7", message("Preparation and checking of the data"), "rows", partly=True),
    Item("8a", message("The outcome and its time horizon"), "follow_up", partly=True),
    Item("8b", message("Who assessed the outcome")),
    Item("8c", message("Blinding of that assessment")),
    Item("9a", message("Choice of predictors")),
    Item("9b", message("Definition and measurement of the predictors")),
    Item("9c", message("Who assessed the predictors")),
    Item("10", message("The intended sample size, and its basis"), "sample_size", partly=True),
    Item("11", message("Handling of missing data"), "rows", partly=True),
    Item("12a", message("How the data were used and split")),
    Item("12b", message("Handling of the predictors")),
    Item("12c", message("The model's type, tuning and internal validation")),
    Item("12d", message("How variation between centres was measured"), "sites"),
    Item("12e", message("The measures and plots of performance"), "methods", partly=True),
    Item("12f", message("Any updating of the model")),
    Item("12g", message("How the predictions were calculated")),
    Item("13", message("Handling of class imbalance")),
    Item("14", message("Approach to fairness"), "subgroups", partly=True),
    Item("15", message("The model's output, and its thresholds"), "summary methods", partly=True),
    Item("16", message("Differences between training and evaluation data")),
    Item("17", message("Ethical approval")),
    Item("18a", message("Funding")),
    Item("18b", message("Conflicts of interest")),
    Item("18c", message("Where the protocol is")),
    Item("18d", message("Registration")),
    Item("18e", message("Availability of the data")),
    Item("18f", message("Availability of the code")),
    Item("19", message("Involvement of patients and the public")),
    Item("20a", message("Flow of participants, and their outcomes"), "rows follow_up", partly=True),
    Item("20b", message("Characteristics of the participants")),
    Item("20c", message("Comparison with the development data")),
    Item("21", message("Participants and events in each analysis"), "rows", partly=True),
    Item("22", message("The full model")),
    Item("23a", message("Performance, with its precision"), f"{PERFORMANCE} subgroups comparisons"),
    Item("23b", message("Variation in performance between centres"), "sites"),
    Item("24", message("Results of any updating")),
    Item("25", message("Interpretation")),
    Item("26", message("Limitations")),
    Item("27a", message("Handling of poor or missing input in use")),
    Item("27b", message("What users must do and know")),
    Item("27c", message("Next steps")),
))
# fmt: on

GUIDELINES = {"stard": STARD, "tripod-ai": TRIPOD_AI}


def sections(lookup: Lookup, built: Sequence[Section]) -> Iterator[Section]:
    words, results = lookup.words, lookup.results
    titles = {each.id: each.title or words("Summary") for each in built if each.blocks}

    def row(item: Item) -> TableRow:
        ids = [id for id in item.sections.split() if id in titles and item.only_if(results)]
        links = [Span(titles[id] + ("" if id == ids[-1] else ","), link=id) for id in ids]
        left = words("The rest is for the author") if links else words("For the author")
        open_part = Span(left, "quiet", below=bool(links)) if item.partly or not links else None
        return TableRow([text(item.number), text(words(item.about)), text(*links, open_part)])

    heads = (words("Item"), 8), (words("What it asks"), 50), (words("Where"), 42)
    columns = [TableColumn(head, width=width) for head, width in heads]
    for option in dict.fromkeys(results.settings.checklist):
        guideline = GUIDELINES[option]
        title = words("Checklist: {name}", name=guideline.name)
        said = words(
            "The items of {name} ({source}), in our own short words. A section bears on an item; "
            "whether the item is met is for the author to say, by the guideline's own text.",
            name=guideline.name,
            source=guideline.source,
        )
        table = TableBlock(title, columns, [*map(row, guideline.items)], kind="listing")
        yield Section(title, [lede(said), table], f"checklist_{option.replace('-', '_')}")

"""Every setting of an audit, declared once for the command line and for Python."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from parity.model import values as read
from parity.model.errors import InputError, suggestion
from parity.model.place import At

LARGEST_R_INTEGER = 2**31 - 1


class Option(NamedTuple):
    section: str
    reader: read.Reader
    metavar: str
    help: str
    repeatable: bool = False
    """Whether the flag may be given several times although its default is one value."""

    @property
    def is_path(self) -> bool:
        return self.metavar in ("FILE", "DIR")


def option(default: Any, section: str, reader: read.Reader, metavar: str, help: str) -> Any:
    return field(default=default, metadata={"option": Option(section, reader, metavar, help)})


def choice(default: str | None, section: str, choices: str, help: str) -> Any:
    return option(default, section, read.one_of(*choices.split("|")), choices, help)


def for_each_model(
    default: str | None, reader: read.Reader, metavar: str, help: str, section: str = "Decision"
) -> Any:
    declared = Option(section, read.for_each_model(reader), f"[MODEL=]{metavar}", help, True)
    return field(default=default, metadata={"option": declared})


def flag_name(name: str) -> str:
    return "--" + name.replace("_", "-")


COLUMNS, DECISION, STATISTICS = "Columns", "Decision", "Statistics"
SLOW, FILE, REPORT = "Slow methods", "Reading the file", "Report"
DESIGN, VERDICTS = "Study design", "Further verdicts"
NAMES = read.several(read.text)
COLUMN_OPTIONS = (
    *("truth", "pred", "comparator", "score", "by", "fold", "grade", "cluster", "weight"),
    *("carry", "time", "site", "reader"),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    # fmt: off
    truth: str | None = option(None, COLUMNS, read.text, "COL",
        "Column of true labels. With a star, as in 'has_*', a column for each label.")
    pred: tuple[str, ...] = option((), COLUMNS, NAMES, "COL",
        "Column of predicted labels, one a model. Given as often as --score, they pair up.")
    score: tuple[str, ...] = option((), COLUMNS, NAMES, "COL",
        "Column of scores for two classes, one a model.")
    proba: tuple[str, ...] = option((), COLUMNS, NAMES, "PREFIX",
        "Class probabilities in the columns PREFIX + class.")
    by: tuple[str, ...] = option((), COLUMNS, NAMES, "COL", "Column of subgroups.")
    comparator: tuple[str, ...] = option((), COLUMNS, NAMES, "COL",
        "Column of labels of a further model that has no scores, such as a clinician's call.")
    grade: str | None = option(None, COLUMNS, read.text, "COL",
        "Column of rating grades or risk bands: observed against predicted in each.")
    carry: tuple[str, ...] = option((), COLUMNS, NAMES, "COL",
        "Column to copy into the handoff's data.csv, such as a case id.")
    separator: str | None = option(None, COLUMNS, read.text, "CHAR",
        "A cell holds a set of labels, with this between them.")
    where: tuple[str, ...] = option((), COLUMNS, read.pairs, "COL=VALUE",
        "Audit only the rows that have this value. COL!=VALUE leaves those rows out.")
    matrix: str | None = option(None, COLUMNS, read.text, "FILE",
        "A confusion matrix of counts, in place of rows.")
    rows: str | None = choice(None, COLUMNS, "truth|prediction", "What the matrix's rows are.")

    cluster: str | None = option(None, DESIGN, read.text, "COL",
        "Rows with one value are dependent: eyes of a patient, loans of a customer.")
    weight: str | None = option(None, DESIGN, read.text, "COL", "Column of the rows' weights.")
    weight_type: str | None = choice(None, DESIGN, "sampling|frequency",
        "sampling: a row stands for others that were not observed. frequency: it was observed "
        "so often.")
    fold: str | None = option(None, DESIGN, read.text, "COL",
        "Column of cross-validation folds: each fold's value, and their mean and SD.")
    baseline: tuple[str, ...] = option((), DESIGN, read.pairs, "COL=VALUE",
        "The subgroup that the others of that --by column are compared with.")
    site: str | None = option(None, DESIGN, read.text, "COL",
        "Column of hospitals or countries: each one's value, pooled by random effects.")
    reader: str | None = option(None, DESIGN, read.text, "COL",
        "Column of readers, who are taken as random. --cluster names the case, --by the modality.")
    time: str | None = option(None, DESIGN, read.text, "COL",
        "Column of follow-up times. --truth is then the status, and a score the risk by --horizon.")
    horizon: float | tuple[str, ...] | None = for_each_model(None, read.number, "T",
        "The time by which the risk is predicted. An event at or before it is a case.", DESIGN)
    censored: str | None = option(None, DESIGN, read.label, "LABEL",
        "The status of a censored row; 0 by default. Every other status is a competing event.")
    assume: tuple[str, ...] = option((), DESIGN, NAMES, "WORD",
        "Settle the doubt that names this word. Page 1 prints it as your statement.")

    positive: str | None = option(None, DECISION, read.text, "LABEL",
        "The positive class. Inferred only for plain pairs such as 0/1 and no/yes.")
    direction: str | tuple[str, ...] = for_each_model("higher", read.one_of("higher", "lower"),
        "higher|lower", "Which scores mean positive.")
    threshold: float | str | tuple[str, ...] | None = for_each_model(None, read.threshold,
        "X|youden|closest-topleft|none",
        "A score equal to X is positive. none audits no decision. Default: 0.5 for scores within 0 "
        "to 1, else youden.")
    equivocal: tuple[str, ...] = option((), DECISION, read.several(read.label), "LABEL",
        "A prediction that is neither positive nor negative.")
    ordered: tuple[str, ...] | None = option(None, DECISION, read.labels_in_order, "A,B,C",
        "The classes are grades in this order.")
    name: tuple[str, ...] = option((), DECISION, read.pairs, "LABEL=TEXT",
        "A class's name for readers. Criteria and claims take the label or the name.")
    background: str | None = option(None, DECISION, read.label, "LABEL",
        "Leave this class out of the micro and macro averages, as O in tagging.")
    softmax: bool = option(False, DECISION, read.switch, "",
        "The columns of --proba hold logits: turn each row into probabilities.")

    level: float = option(0.95, STATISTICS, read.open_share, "P", "Level of every interval.")
    interval: str = choice("wilson", STATISTICS, "wilson|exact",
        "Interval for sensitivity, specificity, PPV and NPV.")
    prevalence: float | dict[str, float] | None = option(None, STATISTICS, read.prevalence, "P",
        "Prevalence for PPV and NPV. With many classes: a=0.2,b=0.3,c=0.5.")
    partial_auc: tuple[float, float] | None = option(None, STATISTICS, read.share_range, "LO,HI",
        "Partial AUC over this range of specificity.")
    at_specificity: tuple[float, ...] = option((), STATISTICS, read.several(read.share), "P",
        "Add the sensitivity at this specificity.")
    at_sensitivity: tuple[float, ...] = option((), STATISTICS, read.several(read.share), "P",
        "Add the specificity at this sensitivity.")
    at_threshold: tuple[float, ...] = option((), STATISTICS, read.several(read.number), "X",
        "Add the operating point at this threshold.")
    probabilities: str = choice("auto", STATISTICS, "auto|yes|no",
        "Whether the scores are probabilities. auto: when all lie within 0 to 1.")
    agreement: bool = option(False, STATISTICS, read.switch, "",
        "The truth is no reference standard: report percent agreement, no predictive values.")

    bootstrap: int = option(0, SLOW, read.whole(0, 1_000_000), "N", "Bootstrap replicates.")
    stratified: bool = option(True, SLOW, read.switch, "", "Resample within each class.")
    seed: int = option(1, SLOW, read.whole(-LARGEST_R_INTEGER, LARGEST_R_INTEGER), "N",
        "What R's set.seed gets before each random call.")
    venkatraman: int = option(0, SLOW, read.whole(0, 1_000_000), "N",
        "Permutations for Venkatraman's test between the models' curves.")
    smooth: bool = option(False, SLOW, read.switch, "", "Add the binormal smoothed curve.")
    power: float | None = option(None, SLOW, read.open_share, "P",
        "Add the power against an AUC of 0.5, and the sample size that gives power P.")
    width: float | None = option(None, SLOW, read.open_share, "W",
        "Add the rows needed for intervals of the headline measures no wider than W.")
    margin: float | None = option(None, SLOW, read.share, "M",
        "With --power and two models: add the rows needed to show non-inferiority by this margin.")

    join: str | None = option(None, FILE, read.text, "FILE",
        "A second file, such as the truth beside the predictions, to match to the data by an id.")
    on: tuple[str, ...] = option((), FILE, NAMES, "ID",
        "Column of the id for --join. Write ID=OTHER if the second file calls it otherwise.")
    by_line: bool = option(False, FILE, read.switch, "",
        "Pair the rows of --join with the data's by position. Their numbers must be equal.")
    unmatched: str = choice("stop", FILE, "stop|drop",
        "What to do with rows whose id only one of the two files has.")
    missing: str = choice("stop", FILE, "stop|drop", "What to do with rows that lack a value.")
    missing_value: tuple[str, ...] = option((), FILE, NAMES, "TEXT",
        "Text that means missing, in place of NA, NaN and #N/A. An empty cell always does.")
    missing_group: str | None = option(None, FILE, read.label, "LABEL",
        "Name of the group of rows that lack a --by or --grade value.")
    label_case: str | None = choice(None, FILE, "fold|keep",
        "Whether labels that differ only in letter case are one class or two.")
    format: str | None = option(None, FILE, read.text, "NAME",
        "File format, such as csv or parquet. Default: from the file.")
    sheet: str | None = option(None, FILE, read.text, "NAME", "Sheet of a workbook.")
    delimiter: str | None = option(None, FILE, read.text, "CHAR",
        "Column separator: a character, tab or space.")
    decimal: str | None = choice(None, FILE, "point|comma", "Decimal mark.")
    encoding: str | None = option(None, FILE, read.text, "NAME", "Text encoding, such as gbk.")
    header_row: int | None = option(None, FILE, read.whole(1, 1_000_000), "N",
        "Row that holds the column names, counted from 1.")
    header: bool = option(True, FILE, read.switch, "",
        "Whether a row holds the column names. Without one, the columns are called 1, 2, ...")

    title: str | None = option(None, REPORT, read.text, "TEXT", "Title of the report.")
    model_name: str | None = option(None, REPORT, read.text, "TEXT", "Name of the audited model.")
    model_version: str | None = option(None, REPORT, read.text, "TEXT", "Its version.")
    intended_use: str | None = option(None, REPORT, read.text, "TEXT",
        "What the model is for, and for whom.")
    data_description: str | None = option(None, REPORT, read.text, "TEXT",
        "What the data are, and their source.")
    preparer: str | None = option(None, REPORT, read.text, "NAME", "Who signs as the preparer.")
    reviewer: str | None = option(None, REPORT, read.text, "NAME", "Who signs as the reviewer.")
    lang: str = choice("en", REPORT, "en|zh", "Language of the report.")
    page_size: str = choice("A4", REPORT, "A4|Letter|Legal|A3", "Page size of the PDF.")
    logo: str | None = option(None, REPORT, read.text, "FILE", "Logo for page 1: PNG, JPEG or SVG.")
    css: str | None = option(None, REPORT, read.text, "FILE", "Style sheet to add to ours.")
    templates: str | None = option(None, REPORT, read.text, "DIR",
        "Folder whose templates replace ours of the same name.")
    checklist: tuple[str, ...] = option((), REPORT, read.several(read.one_of("stard", "tripod-ai")),
        "stard|tripod-ai", "Add the map from that guideline's items to this report.")
    previous: str | None = option(None, REPORT, read.text, "FILE",
        "The results.json of an earlier audit, to show the change in each headline measure.")

    claims: str | None = option(None, VERDICTS, read.text, "FILE",
        "Your own numbers, to be judged beside Python's and R's.")
    require: tuple[str, ...] = option((), VERDICTS, NAMES, "EXPR",
        'An acceptance criterion, in quotes: "auc_lower>=0.7", "recall[group=*]>=0.8".')
    watch: tuple[str, ...] = option((), VERDICTS, NAMES, "EXPR",
        "As --require, and shown in amber when missed. It leaves the exit status alone.")
    # fmt: on

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """Settings from what a user typed or passed. None means the default."""
        known = cls.options()
        parsed = {}
        for name, value in options.items():
            if name not in known:
                raise InputError(f"There is no option {name!r}.{suggestion(name, known)}")
            if value is None:
                continue
            try:
                parsed[name] = known[name].reader(value)
            except ValueError as expected:
                raise InputError(f"{flag_name(name)} takes {expected}; got {value!r}.") from None
        return cls(**{name: value for name, value in parsed.items() if value is not None})

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {item.name: item.metadata["option"] for item in fields(cls)}

    @property
    def paths(self) -> dict[str, str]:
        """The files and folders that are named, by option."""
        named = (name for name, option in self.options().items() if option.is_path)
        return {name: path for name in named if (path := getattr(self, name)) is not None}

    @property
    def sampling_weights(self) -> bool:
        return self.weight is not None and self.weight_type != "frequency"

    @property
    def designed(self) -> bool:
        """Whether the rows cannot be taken as independent and equal."""
        return self.sampling_weights or self.cluster is not None

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """The columns that are named, by flag."""
        named = {name: getattr(self, name) for name in COLUMN_OPTIONS}
        return {flag_name(n): (c,) if isinstance(c, str) else c or () for n, c in named.items()}

    def direction_of(self, model: str | None) -> str:
        """None asks for that of a model that has none of its own."""
        stated = dict(read.by_model(self.direction))
        return stated.get(model) or stated.get(None) or "higher"

    def threshold_of(self, model: str | None) -> float | str | None:
        """As stated, without the default that the loader chooses from the scores."""
        stated = dict(read.by_model(self.threshold))
        cut = stated.get(model) or stated.get(None)
        return None if cut is None else read.threshold(cut)

    def horizon_of(self, model: str | None) -> float | None:
        stated = dict(read.by_model(self.horizon))
        horizon = stated.get(model) or stated.get(None)
        return None if horizon is None else float(horizon)

    @property
    def operating_points(self) -> tuple[At, ...]:
        return self.points_of(None)

    def points_of(self, model: str | None) -> tuple[At, ...]:
        thresholds, cut = self.at_threshold, self.threshold_of(model)
        if isinstance(cut, float) and len(self.pred) == len(self.score + self.proba):
            # The given labels make the table, so the threshold is shown beside them.
            thresholds = (cut, *thresholds)
        points = [
            *(At(rule) for rule in read.THRESHOLD_RULES),
            *(At("threshold", value) for value in thresholds),
            *(At("specificity", value) for value in self.at_specificity),
            *(At("sensitivity", value) for value in self.at_sensitivity),
        ]
        return tuple(dict.fromkeys(points))

"""What the report's words mean to a reader."""

from collections import Counter
from functools import partial

from parity.compare.worse import worse as find_worse


class Rounded(float):
    """A value that may be printed as a whole number."""


# The id that a heading stands for, where it is not the catalogue's label.
ALSO_CALLED = {
    "AUC, from labels": "auc",
    "Threshold": None,
    "p, too many": "grade_p_value",
    "p, too few": "grade_fewer_p_value",
}
BEST_THRESHOLDS = {"youden": "Youden threshold", "closest-topleft": "Closest-top-left threshold"}
POINTS = {
    r"(?:^|· )Youden \(apparent\)$|· youden": "youden",
    r"Closest top left \(apparent\)|· closest-topleft": "closest-topleft",
    r"(?:^|· )Specificity (0\.\d+)": r"specificity=\1",
    r"· (\w+=[\d.]+|(?:predicted|equivocal)=\w+)": r"\1",
    r"^As (positive|negative)$": r"equivocal=\1",
    r"^Left out$": "equivocal=excluded",
}
STATUSES = {
    "match": "match",
    "both undefined": "both_undefined",
    "MISMATCH": "mismatch",
    "not checked": "unchecked",
    "met": "met",
    "MISSED": "missed",
    "R DISAGREES": "disputed",
}
AGREEMENT = {"R agrees.": "match", "R DIFFERS": "mismatch", "Not checked by R.": "unchecked"}
OPERATORS = {"at least": ">=", "above": ">", "at most": "<=", "below": "<", "equal to": "=="}
EVIDENCE = ("package", "derived", "withheld")
NOT_NUMBERS = (
    "the measures of page 1",
    "Treating none has a net benefit of 0.",
    "Ideally the intercept is 0, and the slope and observed/expected are 1.",
    "has 10 bins of equal width",
    "has 10 groups of equal count",
    "--bootstrap 5 is a trial",
    "A rate of 0 is drawn",
    "where the ideal is 1",
)
# By the titles of the axes: what the key's numbers are, and the points of each curve's rows.
CURVES = {
    ("1 − Specificity", "Sensitivity"): ("AUC", {"roc_curve": lambda sp, se: [(1 - sp, se)]}),
    ("Recall", "Precision"): ("Average precision", {"pr_curve": lambda r, p: [(r, p)]}),
    ("Share of rows", "Share of positives found"): (None, {"gains": lambda x, y, *_: [(x, y)]}),
    ("Predicted probability", "Observed share"): (
        None,
        {
            "calibration_lowess": lambda x, y, *_: [(x, y)],
            "calibration_curve": lambda x, y, *_: [(x, y)],
        },
    ),
    ("Probability of the top label", "Accuracy"): (
        None,
        {"reliability_curve": lambda x, y, _: [(x, y)]},
    ),
    ("Threshold probability", "Net benefit"): (
        None,
        {"net_benefit": lambda t, benefit, *_: [(t, benefit)] * (benefit > 0)},
    ),
}


def sentences(proof):
    """Each # is a number. Where they can be, the values are counted here and not looked up."""
    return (
        _verdicts(proof)
        | _claims(proof.results)
        | _criteria(proof)
        | _study(proof)
        | _conclusion(proof)
    )


def _verdicts(proof):
    checks = proof.results.checks
    status = Counter(check.status for check in checks)
    differences = [check.difference for check in checks if check.difference is not None]
    listed = sum(len(t.rows) for t in proof.reading.tables if t.headings[0] == "Disagreements")
    return {
        "on all # checks": [len(checks)],
        "differ on # of # checks": [status["mismatch"], len(checks)],
        "did not check # of # numbers": [status["unchecked"], len(checks)],
        "Not checked: #": [status["unchecked"]],
        "Undefined on both sides: #": [status["both_undefined"]],
        "largest difference is #": [max(differences, default=None)],
        "# from a package, # derived by our R code, # withheld": [
            sum(check.evidence == kind for check in checks) for kind in EVIDENCE
        ],
        "# more are in": [status["mismatch"] - listed],
        "^Sources: .*": [],
    }


def _claims(results):
    claims = results.claims
    failing = [claim for claim in claims if claim.status != "match"]
    causes = {each.rank: each for claim in claims for each in claim.explanations}
    rules = {
        "Claims that do not hold: # of #": [len(failing), len(claims)],
        "Claims that match Python(?: and R)?: # of #": [len(claims) - len(failing), len(claims)],
        "Python alone: #": [sum(claim.basis == "python_alone" for claim in claims)],
        "Unexplained: #": [sum(not claim.causes for claim in failing)],
    }
    if causes:
        (cause,) = causes.values()
        rules |= {
            r"^#\. (?=[A-Z])": [cause.rank],
            "reproduces # of the # that differ": [cause.explains, len(failing)],
            "would have changed: #": [cause.contradicts],
        }
        for claim in failing:
            rules |= {f"{claim.name} #": [each.value] for each in claim.explanations}
    return rules


def _criteria(proof):
    criteria = proof.results.criteria
    rules = {
        "criteria not met: # of #": [sum(c.status != "met" for c in criteria), len(criteria)],
        "criteria met: # of #": [sum(c.status == "met" for c in criteria), len(criteria)],
    }
    for criterion in criteria:
        (limit,) = criterion.limits
        missed = [each for each in criterion.outcomes if each.status not in ("met", "unchecked")]
        values = sorted(
            proof.by_key[criterion.key(each)].python for each in missed or criterion.outcomes
        )
        values = values[: 6 if missed else 1]
        listed = r" \([^)]+\); ".join("#" * len(values))
        rules[rf"at least (?={limit.value}0?:)#: {listed}"] = [limit.value, *values]
    return rules


def _study(proof):
    results, value = proof.results, proof.value
    source, design, counts = results.source, results.layout.design, results.row_counts
    analysed = source.rows_read - source.rows_excluded
    rules = {
        "Rows read(?::| n =) #": [source.rows_read],
        "(?:Excluded:|Left out n =) #": [source.rows_excluded],
        "Of # rows read, # were": [source.rows_read, source.rows_excluded],
        "Analysed(?::| n =) #": [analysed],
        "# rows, taken as independent": [analysed],
        "# rows in # clusters": [analysed, design.clusters],
        "in # clusters": [design.clusters],
        "effective size #": lambda _: [value("effective_size")],
        "# folds": lambda _: [len(results.layout.folds.labels)],
        "(?:Classes: |Each of the )#": [len(results.classes)],
        "Events: #": [counts.by_class[0]],
        "(?:[Pp]revalence:|prevalence of) #": lambda _: [value("prevalence")],
        r"(?:For \w+, a row was called positive at s|S)core ≥ #": lambda place: [
            value("threshold", place.get("model"))
        ],
        "positive at score ≥ #": lambda _: [value("threshold")],
        r"of # replicates \(seed #\)": [results.settings.bootstrap, results.settings.seed],
        "on # rows of": lambda _: [results.previous.rows_analysed],
    }
    for label, count in zip(results.classes, counts.by_class, strict=True):
        rules[rf"^Analysed: {label}(?: \(\w+\))? n = #"] = [count]
    if len(results.classes) == 2:
        rules |= _branches(proof)
    for model, absent in counts.absent.items():
        pairs = [(label, n) for label, n in zip(results.classes, absent, strict=True) if n]
        named = ", ".join(f"{label} #" for label, _ in pairs)
        rules[rf"# lack {model} \({named}\)"] = [sum(absent), *(n for _, n in pairs)]
    by_outcome = source.incomplete_by_class
    rules["by outcome: " + ", ".join(f"{label} #" for label in by_outcome)] = by_outcome.values()
    rules |= {f"# lack {column}": [count] for column, count in counts.lacking.items()}
    return rules | {f"# equivocal by {name}": [count] for name, count in counts.equivocal.items()}


def _branches(proof):
    """Each result of the first model, and under it each truth."""
    results, rules = proof.results, {}
    calls = {"Test positive": results.classes[0], "Test negative": results.classes[1]}
    cells = {
        (c.at, c.class_): c.python
        for c in results.checks
        if (c.statistic, c.model) == ("count", proof.models[0])
    }
    counts = {
        name: [cells[f"predicted={call}", truth] for truth in results.classes]
        for name, call in calls.items()
    }
    counts["No result"] = results.row_counts.absent.get(proof.models[0], (0, 0))
    for name, by_truth in counts.items():
        rules[f"^Analysed: {name} n = #"] = [sum(by_truth)]
        for truth, count in zip(results.classes, by_truth, strict=True):
            rules[rf"^{name}: {truth} \(\w+\) n = #"] = [count]
    return rules


def _conclusion(proof):
    """Of the first model. Shares of 100 are given as a hundredth of what is printed."""
    checks, results = proof.results.checks, proof.results
    at = str(results.layout.at_prevalence) if results.layout.prevalence else None

    def three(statistic, **place):
        place = {"model": proof.models[0], "group": None, "at": None} | place
        own = {
            c.statistic: c.python
            for c in checks
            if all(getattr(c, k) == v for k, v in place.items())
        }
        return [own[statistic + end] for end in ("", "_lower", "_upper")]

    def of_100(statistic, **place):
        return lambda _: [Rounded(100 * value) for value in three(statistic, **place)]

    def difference(name, meaning):
        sides = {"group": meaning["group"]} if meaning.get("group") else {"model": meaning["model"]}
        return three(f"{name}_difference", versus=meaning["versus"], **sides)

    def lowest(_):
        rates = [three("sensitivity", class_=label) for label in results.classes]
        return [Rounded(100 * value) for value in min(rates)]

    def worse(meaning):
        name = proof.by_label[meaning["statistic"]][0].statistic
        one, other = meaning["model"], meaning["versus"]
        values = {(c.statistic, c.model): c.python for c in checks if not (c.group or c.at)}
        first, second = sorted((one, other), key=proof.models.index)
        shared = {
            first: values.get((f"{name}_shared", first)),
            second: values.get((f"{name}_shared_versus", first)),
        }
        test = "delong" if name == "auc" else f"{name}_difference"
        return [
            *(shared[m] or values[name, m] for m in (one, other)),
            values[f"{test}_p_holm", first],
        ]

    share, interval = r"# of 100 \(# to #\)", r"# \(# to #\)"
    excess = lambda _: [Rounded(100 * abs(1 / three("observed_expected", at=at)[0] - 1))]  # noqa: E731
    unmet = sum(each.status not in ("met", "unchecked") for each in results.criteria)
    return {
        "In # of 100 pairs": lambda _: [Rounded(100 * three("auc")[0])],
        f"the AUC is {interval}": lambda _: three("auc"),
        f"probabilities lie {interval}": lambda _: three("ici", at=at),
        f"top label lies {interval}": lambda _: three("ece", at=at),
        "At a threshold of #": lambda _: [proof.value("threshold")],
        f"finds {share}": of_100("sensitivity"),
        f"clears {share}": of_100("specificity"),
        f"(?:positive calls,|stated prevalence,) {share}": of_100("ppv"),
        f"right class in {share}": of_100("accuracy"),
        rf"less often than \w+, in {share}": lowest,
        "would be right in # of 100": lambda _: [Rounded(100 * proof.value("no_information_rate"))],
        "With # positive cases, the interval of the sensitivity is # points": lambda _: [
            proof.value("positives"),
            Rounded(100 * (three("sensitivity")[2] - three("sensitivity")[1])),
        ],
        "predict #% (?:more|fewer)": excess,
        f"expected(?: at the stated prevalence)? is {interval}": lambda _: three(
            "observed_expected", at=at
        ),
        **{
            rf"(?:The|in) {name} (?:of|between) “[^:]+: [a-z ]+ is {interval}": partial(
                difference, name.lower()
            )
            for name in ("AUC", "accuracy", "sensitivity")
        },
        r"cross-validation \(seed #\)": [results.settings.seed],
        r"^[\w ]+: \w+ is worse than \w+, # against # \(Holm-adjusted p (?:= )?#": worse,
        "Also worse, # more": lambda _: [len(find_worse(results)) - 3],
        "not met: # of # failed": [unmet, len(results.criteria)],
        r"(?:Of|any of the) # grades,[\w ,]+ below #": lambda _: [
            len(results.layout.grades.labels),
            0.05,
        ],
        f"was {interval} at the earlier audit, and is now {interval}": lambda _: [
            *next(
                (c.before, c.lower_before, c.upper_before)
                for c in results.previous.changes
                if c.statistic == "accuracy"
            ),
            *three("accuracy"),
        ],
    }

"""The design and the verdicts in a line each, for a terminal or a notebook. English only."""

from parity.model.results import Results
from parity.report.text import numbers


def size(results: Results) -> str:
    rows, layout = f"{results.rows_analysed:,} rows", results.layout
    if layout.labels:
        return f"{rows}, {len(layout.labels):,} labels"
    if layout.follow_up:
        horizons = ", ".join(dict.fromkeys(f"{each.horizon:g}" for each in layout.models))
        return f"{rows}; event: {layout.follow_up.event}; horizon: {horizons}"
    positive = f"; positive: {results.classes[0]}" if len(results.classes) == 2 else ""
    return f"{rows}, {len(results.classes)} classes{positive}"


def design(results: Results) -> str:
    stated, parts = results.layout.design, ["rows taken as independent"]
    if stated.clusters is not None:
        parts = [f"{stated.clusters:,} clusters by '{stated.cluster_column}'"]
    if stated.weight_type:
        parts.append(f"{stated.weight_type} weights in '{stated.weight_column}'")
    if stated.rows_before_repeating is not None:
        parts[-1] += f", which repeat {stated.rows_before_repeating:,} rows of the input"
    sizes = (c.python for c in results.checks if (c.statistic, c.group) == ("effective_size", None))
    if effective := next(sizes, None):
        # With clusters it comes from a model's accuracy.
        whose = f" for {results.models[0].name}" if stated.clusters and results.models[1:] else ""
        parts.append(f"effective size {effective:,.0f}{whose}")
    if folds := results.layout.folds:
        parts.append(f"{len(folds.labels):,} folds by '{folds.column}', pooled")
    if sites := results.layout.sites:
        parts.append(f"{len(sites.labels):,} sites by '{sites.column}', pooled by random effects")
    if readers := results.layout.readers:
        parts.append(f"{len(readers.labels):,} readers by '{readers.column}', taken as random")
    return "; ".join(parts)


def verdict(results: Results) -> tuple[str, str]:
    """A word, and a sentence."""
    counted = results.tally
    if results.verdict == "pass":
        largest = numbers.difference(counted.largest_difference or 0)
        text = f"Python agrees with R on all {counted.checks:,} checks"
        return "PASS", f"{text} (largest difference {largest})."
    if results.verdict == "fail":
        return "FAIL", f"Python and R differ on {counted.mismatch:,} of {counted.checks:,} checks."
    word = "INCOMPLETE" if counted.unchecked < counted.checks else "NOT CHECKED"
    return word, f"R did not check {counted.unchecked:,} of {counted.checks:,} numbers."


def evidence(results: Results) -> str | None:
    """None without R, and for results from before it was recorded."""
    if not (counts := results.evidence):
        return None
    return (
        f"R's values: {counts['package']:,} from a package, {counts['derived']:,} derived by our "
        f"own R code, {counts['withheld']:,} withheld."
    )


def criteria(results: Results) -> tuple[str, str]:
    total = len(results.criteria)
    if results.criteria_verdict == "pass":
        return "MET", f"Acceptance criteria met: {total} of {total}."
    if results.criteria_verdict == "incomplete":
        return "NOT CHECKED", "The acceptance criteria hold in Python alone."
    unmet = sum(each.status not in ("met", "unchecked") for each in results.criteria)
    return "NOT MET", f"Acceptance criteria not met: {unmet} of {total}."

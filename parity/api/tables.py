"""An audit's numbers as pandas frames. Nothing here computes a statistic."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from parity.api import lookup
from parity.api.mistakes import class_names, deciding
from parity.catalogue import FAMILIES, STATISTICS, headline
from parity.model.results import Results
from parity.model.run import Run
from parity.model.values import THRESHOLD_RULES
from parity.report.export import summary
from parity.store import checks_table

TABLES = {
    "checks": (checks_table.COLUMNS, checks_table.rows),
    "claims": (checks_table.CLAIMS_COLUMNS, checks_table.claims_rows),
    "criteria": (checks_table.CRITERIA_COLUMNS, checks_table.criteria_rows),
    "watched": (
        checks_table.CRITERIA_COLUMNS,
        lambda results: checks_table.criteria_rows(replace(results, criteria=results.watched)),
    ),
}
NUMERIC = {
    **dict.fromkeys(("claimed", "python", "r", "r_raw", "difference"), "float"),
    **dict.fromkeys(("estimate", "lower", "upper", "boot_lower", "boot_upper"), "float"),
    **dict.fromkeys(("numerator", "denominator"), "float"),
    "points": "Int64",
}
NO_MEASURES = (
    *("accuracy_p_value", "mcnemar_p_value", "auc_variance"),
    *("youden_ties", "closest_topleft_ties"),
)
# Each curve's check, and what the columns of its points are.
CURVES = {
    "roc": ("roc_curve", "specificity sensitivity"),
    "pr": ("pr_curve", "recall precision"),
    "calibration": ("calibration_curve", "predicted observed lower upper"),
    "net_benefit": ("net_benefit", "threshold net_benefit treat_all"),
    "gains": ("gains", "share_of_rows share_of_positives lift lift_within"),
    "calibration_smooth": ("calibration_smooth", "predicted observed lower upper"),
    "calibration_lowess": ("calibration_lowess", "predicted observed lower upper"),
    "reliability": ("reliability_curve", "confidence accuracy share_of_rows"),
    "risk_groups": ("risk_groups", "rows events least greatest predicted observed lower upper"),
    "incidence": (
        "incidence_curves",
        "time risk_1 at_risk_1 risk_2 at_risk_2 risk_3 at_risk_3 risk_4 at_risk_4",
    ),
    "histogram": ("probability_histogram", "lower_edge positives negatives"),
    "roc_band": ("roc_band", "specificity lower upper"),
    "smooth_roc": ("smooth_roc_curve", "specificity sensitivity"),
}


def frame(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    made = pd.DataFrame(list(rows), columns=list(columns))
    return made.astype({name: NUMERIC[name] for name in columns if name in NUMERIC})


def table(results: Results, name: str) -> pd.DataFrame:
    if name not in TABLES:
        raise ValueError(f"There is no table {name!r}. Give one of {', '.join(TABLES)}.")
    columns, rows = TABLES[name]
    return frame(columns, rows(results))


def measures(results: Results) -> pd.DataFrame:
    """The headline first. What R's packages add unasked, and is no measure, stays in the checks."""
    found = frame(summary.COLUMNS, summary.rows(results))
    no_measures = [*NO_MEASURES, *(row.id for row in FAMILIES["original"].statistics)]
    unasked = found["at"].isin(THRESHOLD_RULES) | found["statistic"].isin(no_measures)
    macro = {id for (_, id), row in STATISTICS.items() if row.average == "macro"}
    if found["estimate"][found["statistic"].isin(macro)].notna().all():
        unasked |= found["statistic"].isin(
            [row.id for row in FAMILIES["undefined_classes"].statistics]
        )
    places = {
        "part": found["group"].notna() + 2 * found["versus"].notna(),
        "rank": found["statistic"].map({name: at for at, name in enumerate(headline(results))}),
    }
    order = pd.DataFrame(places)[~unasked].sort_values(["part", "rank"], kind="stable")
    found = found.loc[order.index]
    return found.set_index("statistic", drop=False).rename_axis(None)


def matrix(run: Run, model: str, label: str | None) -> pd.DataFrame:
    found = [rows for rows, _ in deciding(run, model) if label in (None, rows.sample.target.label)]
    if len(found) != 1:
        raise KeyError(
            f"Each label has a matrix. Name one, as in class_={run.results.classes[0]!r}."
            if run.results.layout.labels
            else "The matrix holds all classes. Remove class_=."
        )
    [rows] = found
    counts, truths = rows.table, list(class_names(rows.sample))
    predictions = list(truths)
    if rows.model.equivocal:  # the engine's table counts them as errors
        unclear = rows.sums(np.where(rows.equivocal, rows.truth, 2), 3)[:2]
        counts = np.column_stack([counts - np.fliplr(np.diag(unclear)), unclear])
        predictions.append(run.results.layout.equivocal_name)
    return pd.DataFrame(
        counts if run.results.settings.sampling_weights else counts.astype(np.int64),
        pd.Index(truths, name="truth"),
        pd.Index(predictions, name="prediction"),
        copy=True,
    )


def curve(run: Run, name: str, model: object, class_: object, at: str | None) -> pd.DataFrame:
    results = run.results
    have = {check.statistic for check in results.checks}
    names = [each for each, (statistic, _) in CURVES.items() if statistic in have]
    name = next((each for each in names if CURVES[each][0] == name), name)
    if name == "calibration_smooth" and name not in names and "calibration_lowess" in names:
        name = "calibration_lowess"  # it takes the moving window's place wherever it can be had
    statistic, columns = CURVES[lookup.one_of("curve", name, names)]
    model, label = lookup.model_named(results, model), lookup.class_named(results, class_)
    checks = [check for check in results.checks if check.statistic == statistic and not check.group]
    if at is not None:
        lookup.one_of("at", at, {check.at for check in checks if check.at})
    chosen = [
        check
        for check in checks
        if model in (None, check.model)
        and label in (None, check.class_ or results.classes[0])
        and check.at == at
    ]
    parts = []
    for check in (check for check in chosen if check.key in run.curves):
        points = run.curves[check.key]  # tied risks can make fewer risk groups
        part = pd.DataFrame(points, columns=columns.split()[: points.shape[1]], copy=True)
        cuts = run.curves.get(check.key._replace(statistic="roc_thresholds"))
        if cuts is not None and name in ("roc", "pr"):
            # Precision needs a predicted positive, so its curve lacks the last threshold.
            part.insert(0, "threshold", cuts[:, 0] if name == "roc" else cuts[-2::-1, 0])
        part.insert(0, "class", check.class_ or results.classes[0])
        part.insert(0, "model", check.model)
        parts.append(part)
    if not parts:
        why = next((f" {check.reason}" for check in chosen if check.reason), "")
        raise KeyError(f"This audit has no {name!r} curve for that model and class.{why}")
    return pd.concat(parts, ignore_index=True)

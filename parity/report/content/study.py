"""The study's design, and the rows of each class."""

from parity.report.content.entries import Lookup


def design(lookup: Lookup) -> str:
    """Said even when it is the plain one, since every interval depends on it."""
    words, results = lookup.words, lookup.results
    stated, rows = results.layout.design, f"{results.rows_analysed:,}"
    parts = [words("{rows} rows, taken as independent", rows=rows)]
    if stated.cluster_column is not None:
        clusters, column = f"{stated.clusters or 0:,}", stated.cluster_column
        parts = [
            words(
                "{rows} rows in {count} clusters ({column})",
                rows=rows,
                count=clusters,
                column=column,
            )
        ]
    if stated.weight_type == "sampling":
        parts.append(words("sampling weights ({column})", column=stated.weight_column))
    if stated.weight_type == "frequency":
        before, column = f"{stated.rows_before_repeating or 0:,}", stated.weight_column or ""
        parts.append(
            words(
                "repeated from {rows} by frequency weights ({column})", rows=before, column=column
            )
        )
    if size := lookup.find("effective_size", results.models[0].name):
        parts.append(words("effective size {size}", size=lookup.entry(size).python))
    if folds := results.layout.folds:
        count = f"{len(folds.labels):,}"
        parts.append(words("{count} folds ({column})", count=count, column=folds.column))
    return "; ".join(parts)


def class_rows(lookup: Lookup) -> list[str]:
    """Results of an earlier release have no weights, so there the checks count rows."""
    results = lookup.results
    if results.row_counts:
        return [f"{count:,}" for count in results.row_counts.by_class]
    places = [("positives", label) for label in results.classes]
    if lookup.binary:
        places[1] = "negatives", results.classes[0]
    found = (lookup.find(name, results.models[0].name, class_=label) for name, label in places)
    return [lookup.entry(check).python if check else "" for check in found]

"""Prints docs/catalogue.md."""

from parity.catalogue import FAMILIES
from parity.catalogue.row import Statistic, Valid

HEAD = """\
# Catalogue of statistics

Every statistic, by the id that `results.json`, `checks.csv`, `--require` and `Audit.value` use.
`make docs` writes this page from `parity/catalogue/`. [Statistics](statistics.md) says when each
is computed, and explains the kinds of tolerance. The R functions are the usual ones for independent
rows; each check names its own. A statistic that our R code derives has an oracle.

Ids that follow by rule are not listed: each measure's [interval](statistics.md#intervals),
[differences](statistics.md#comparisons), `X_boot_lower` and `X_boot_upper`, and for the headline
measures `X_fold_mean` and `X_fold_sd`."""
DESIGNS = {Valid.CLUSTERS: "clusters", Valid.WEIGHTS: "weights", Valid.READERS: "readers"}


def line(row: Statistic) -> str:
    ids = f"`{row.id}`, `_upper`" if row.bound else f"`{row.id}`"
    source = f"derived from {row.r_function}" if row.derived else row.r_function
    source += f"; oracle: {row.oracle}" if row.derived and row.oracle else ""
    designs = ", ".join(name for design, name in DESIGNS.items() if design in row.valid)
    return f"| {ids} | {row.definition} | {source} | {designs} | {row.kind} |"


def page() -> str:
    lines = [HEAD]
    for family in FAMILIES.values():
        rows = [row for row in family.statistics if not row.generic and row.bound != "upper"]
        if rows := [row for row in rows if row.valid or family.id == "original"]:
            heads = "| id | definition | R | also under | tolerance |", "|---" * 5 + "|"
            lines += [f"\n## {family.title}\n", *heads, *map(line, rows)]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page())

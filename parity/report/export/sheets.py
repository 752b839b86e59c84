"""Each table of findings as it is printed, for a sheet of its own."""

import re

from parity.model.results import Results
from parity.report.document import FigureBlock, TableBlock, plain, walk
from parity.report.sections import document

LONGEST_NAME = 27
"""Excel allows 31 characters, and each sheet's name starts with its number."""
NO_FINDINGS = ("signatures", "checklist_stard", "checklist_tripod_ai", "appendix")


def as_printed(results: Results) -> dict[str, tuple[list[str], list[list[str]]]]:
    """The heading and the rows of each. The caption and the note stand under the table."""
    sections = [each for each in document(results, "export").sections if each.id not in NO_FINDINGS]
    blocks = (block.table if isinstance(block, FigureBlock) else block for block in walk(sections))
    tables = [block for block in blocks if isinstance(block, TableBlock) and block.kind != "record"]
    distinct = {(each.caption, repr(each.rows)): each for each in tables}
    sheets = {}
    for number, table in enumerate(distinct.values(), 1):
        name = re.sub(r"[\s\[\]:*?/\\'\x00-\x1f]+", " ", table.caption)[:LONGEST_NAME].strip()
        heading = [" · ".join(filter(None, (each.over, each.label))) for each in table.columns]
        rows = [[plain(cell) for cell in row.cells] for row in table.rows]
        rows += [
            [line, *[""] * (len(heading) - 1)] for line in ("", table.caption, plain(table.note))
        ]
        sheets[f"{number} {name}"] = heading, rows
    return sheets

"""Reads each kind of table by its headings, and brings its numbers to the proof."""

import re
from collections import Counter

from printed import NUMBER
from printed_figures import hold_whiskers
from printed_wording import AGREEMENT, OPERATORS, STATUSES

from parity.catalogue import FAMILIES

VALUES = re.compile(rf"(R:)|([\[(])?({NUMBER})(?:(/| to )({NUMBER}))?( points)?")
SEVERITY = {"both_undefined": 0, "match": 0, "unchecked": 1, "mismatch": 2}
OF_DIFFERENCES = {
    "p": "{}_difference_p_value",
    "p, Holm": "{}_difference_p_holm",
    "First, on shared rows": "{}_shared",
    "Second, on shared rows": "{}_shared_versus",
}
OF_FOLDS = {"Mean of the folds": "{}_fold_mean", "SD of the folds": "{}_fold_sd"}


def hold_table(proof, table):
    columns = {text for cell in table.rows[0] for text in cell.above}
    kinds = {"Claim": _claim, "Family": _family, "Kind of number": _tolerance, "Tenth": _gains}
    kinds |= {"Before": _change, "Total": _matrix}
    if "Criterion" in columns:
        _criteria(proof, table)
    elif hold_row := next((kinds[name] for name in kinds if name in columns), None):
        for row in table.rows:
            hold_row(proof, row, table)
    elif columns and table.headings[0] != "Signatures":
        seen, block = [], ""
        for row in table.rows:
            # Such a row heads those below it.
            block = row[0].text if row[0].text.endswith(", all rows") else block
            seen += _row(proof, row, table, block)
        for words, status in AGREEMENT.items():
            if table.after.strip().startswith(words):
                _hold_status(proof, status, seen, table.headings)


def _hold_status(proof, status, checks, where):
    if SEVERITY[status] != max(SEVERITY[check.status] for check in checks):
        proof.faults.append(f"{where}: called {status}")


def _values(proof, line, labels, estimates, side):
    """Holds the numbers of one line of a cell, and returns their checks."""
    seen, resampled = [], any("bootstrap" in label for label in labels[:2])
    for of_r, bracket, first, joint, second, points in VALUES.findall(line):
        parts = [(first, estimates)]
        stem = "{}_boot" if bracket == "[" or resampled else "{}"
        stem = "{}_delong" if labels[-1] == "delong" else stem
        if of_r:
            side, parts = "r", []
        elif points:
            proof.hold(first, estimates[0].curve.size, labels)
            seen, parts = seen + estimates, []
        elif joint:
            names = proof.row(estimates[0]).counts if joint == "/" else None
            forms = names or (f"{stem}_lower", f"{stem}_upper")
            parts = zip((first, second), (proof.beside(estimates, f) for f in forms), strict=True)
        elif bracket or labels[0].endswith(" interval"):
            parts = [(first, proof.beside(estimates, f"{stem}_lower"))]
        for text, found in parts:
            seen += proof.hold_checks(text, found, side, labels)
    return seen


def _row(proof, row, table, block):
    beside, seen, drawn = row[0].lines[:2], [], []
    method = "".join(cell.text for cell in row if cell.above[0] == "Method")
    for cell in (cell for cell in row[1:] if re.match(rf"(?:{NUMBER}|—)", cell.text)):
        # A bootstrap interval that stands alone is named in the column of methods.
        labels = (
            cell.above[0],
            method,
            *cell.above[1:],
            *beside,
            block,
            *row[0].above,
            *table.headings,
        )
        found = proof.checks(proof.meaning(labels))
        if found and (form := OF_DIFFERENCES.get(cell.above[0])) and found[0].versus:
            measure = found[0].statistic.removesuffix("_difference")
            found = proof.beside(
                found, form.format(measure).replace("auc_difference_p", "delong_p")
            )
        if found and "pROC's interval" in beside[0]:
            labels = (*labels, "delong")
        found = proof.beside(found, OF_FOLDS[beside[0]]) if beside[0] in OF_FOLDS else found
        if cell.above[0] == "Claimed":
            _claimed(proof, cell.text, found)
        elif cell.above[0] == "Difference" and row[0].above[0] == "Statistic":
            proof.hold(cell.text, seen[0].difference, beside)
        elif not found:
            proof.faults.append(f"{labels}: {cell.text} belongs to no check")
        else:
            for line in cell.lines:
                side = "r" if cell.above[0] == "R" else "python"
                if line.startswith("R returned "):
                    line, side = line.removeprefix("R returned "), "r_raw"
                seen += _values(proof, line, labels, found, side)
            drawn += [] if "delong" in labels else [(cell, found[0])]
    hold_whiskers(proof, row, table, drawn)
    printed = " ".join(cell.text for cell in row)
    both_sides = "R: " in printed or any(cell.above[0] == "R" for cell in row)
    if not both_sides and any(check.status == "mismatch" for check in seen):
        proof.faults.append(f"{beside} under {table.headings}: R's other value is not shown")
    for status in (STATUSES[cell.text] for cell in row if cell.text in STATUSES):
        covered = seen
        if table.headings[0] == "All models":
            covered = [check for check in proof.results.checks if check.model == row[0].text]
        elif any(cell.above[0] == "Method" for cell in row):
            covered = (
                seen + proof.beside(seen, "{}_boot_lower") + proof.beside(seen, "{}_boot_upper")
            )
        if covered:
            _hold_status(proof, status, covered, (beside, table.headings))
    return seen


def _matrix(proof, row, table):
    classes, weighted = proof.results.classes, proof.results.settings.sampling_weights
    for cell in (cell for cell in row[1:] if cell.lines):
        axes = {row[0].above[0]: row[0].text, cell.above[1]: cell.above[0]}
        truth, predicted = (axes.get(axis, "Total") for axis in ("Truth", "Predicted"))
        name, place = "total_weight" if weighted else "rows", {}
        if "Total" not in (truth, predicted):
            name, place = "count", {"class_": truth, "at": f"predicted={predicted}"}
        elif truth != predicted:
            place = {"class_": predicted if truth == "Total" else truth}
            name = "negatives" if (place["class_"],) == classes[1:] else "positives"
            name = f"predicted_{name}" if truth == "Total" else name
        model = proof.meaning(table.headings)["model"]
        found = proof.checks({"statistic": proof.labels[name], "model": model, **place})
        for line in cell.lines:
            side = "r" if line.startswith("R: ") else "python"
            proof.hold_checks(line.removeprefix("R: "), found, side, axes)
        if found[0].status == "mismatch" and len(cell.lines) < 2:
            proof.faults.append(f"{axes}: R's other count is not shown")


def _gains(proof, row, table):
    name, _, model = row[0].text.partition(" · ")
    column = ["Share of positives found", "Lift", "Lift within the tenth"].index(name) + 1
    (check,) = proof.checks({"statistic": proof.labels["gains"], "model": model or proof.models[0]})
    for cell in row[1:]:
        proof.hold(cell.lines[0], check.curve.python[int(cell.above[0]) - 1][column], row[0].text)


def _change(proof, row, table):
    (now,) = proof.checks(proof.meaning((row[0].text, *table.headings[:1])))
    (change,) = (each for each in proof.results.previous.changes if each.key == now.key)
    expected = {
        "Before": [change.before, change.lower_before, change.upper_before],
        "Change": [now.python - change.before],
    }
    for cell in row[1:]:
        if cell.above[0] == "Now":
            _values(proof, cell.text, cell.above, [now], "python")
        elif cell.text:
            for text, value in zip(
                re.findall(NUMBER, cell.text), expected[cell.above[0]], strict=False
            ):
                proof.hold(text, value, (row[0].text, cell.above))


def _words(claim):
    if claim.status != "match":
        return "FAILS", "MISMATCH", "UNRECOGNISED"
    return ("holds", "match") if claim.basis == "python_and_r" else ("Python only",)


def _claimed(proof, text, checks):
    written, _, word = text.partition(" ")
    fitting = [claim for claim in proof.results.claims if claim.written == written]
    if not any(claim.python == checks[0].python and word in _words(claim) for claim in fitting):
        proof.faults.append(f"{checks[0].key}: nobody claimed {text}")


def _claim(proof, row, table):
    cells = {cell.above[0].partition(" ")[0]: cell for cell in row}
    (claim,) = (each for each in proof.results.claims if each.name == cells["Claim"].lines[0])
    printed = {"Python": claim.python, "R": claim.r, "Claimed": claim.claimed}
    for column, value in (printed | {"Decimals": claim.decimals}).items():
        if re.match(NUMBER, cells[column].text):
            proof.hold(cells[column].text, value, f"claim {claim.name}, {column}")
    if cells["Status"].lines[0] not in _words(claim):
        proof.faults.append(f"claim {claim.name}: called {cells['Status'].text}")


def _criteria(proof, table):
    """A sentence must say what its criterion does, and each value must be the one that it names."""
    for row in table.rows:
        cells = {cell.above[0]: cell for cell in row}
        if row[0].lines:
            sentence, text = row[0].lines
            (criterion,) = (each for each in proof.results.criteria if each.text == text)
            limits = re.findall(rf"({'|'.join(OPERATORS)}) ({NUMBER})", sentence)
            said = [(OPERATORS[words], float(x.replace("−", "-"))) for words, x in limits]
            if said != [(limit.operator, limit.value) for limit in criterion.limits]:
                proof.faults.append(f"{text} reads: {sentence}")
        if not cells["Python"].text:
            continue
        subject = re.sub("(?<=bound of the ).", lambda first: first[0].upper(), sentence)
        place = proof.meaning((cells["Applies to"].lines[0], subject))
        (check,) = proof.checks(place)
        (outcome,) = (each for each in criterion.outcomes if criterion.key(each) == check.key)
        for column in ("Python", "R"):
            if cells[column].text != "—":
                proof.hold_checks(cells[column].text, [check], column.lower(), text)
        if STATUSES[cells["Status"].text] != outcome.status:
            proof.faults.append(f"{text}: called {cells['Status'].text}")


def _family(proof, row, table):
    checks = [c for c in proof.results.checks if FAMILIES[c.family].title == row[0].text]
    counted = Counter(each for check in checks for each in (check.status, check.evidence))
    expected = dict(counted) | {word.lower(): counted[status] for word, status in STATUSES.items()}
    expected["checks"] = len(checks)
    expected["largest difference"] = max(check.difference or 0 for check in checks)
    for cell in (cell for cell in row[1:] if cell.text):
        value = expected.get(cell.above[0].lower(), 0)
        proof.hold(cell.text, value, (row[0].text, cell.above))


def _tolerance(proof, row, table):
    (kind,) = (each for each in proof.results.tolerances.values() if each.applies_to == row[0].text)
    for cell in row[1:]:
        proof.hold(cell.text, getattr(kind, cell.above[0].lower()), row[0].text)

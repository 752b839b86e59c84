"""Holds what is drawn against the checks, by the axes' own labels and the key's colours."""

import re
from itertools import pairwise, zip_longest
from math import inf, log

from drawn import POINT
from printed import NUMBER
from printed_wording import CURVES


def scale(ticks):
    (low, start), *_, (high, end) = ((float(v.replace("−", "-")), float(p)) for v, p in ticks)
    return lambda value: start + (min(max(value, -9e9), 9e9) - low) * (end - start) / (high - low)


def hold_chart(proof, figure):
    picture = figure.picture
    ticks = [word for word in picture.words if re.fullmatch(NUMBER, word.text)]
    titles = [word for word in picture.words if word.anchor == "middle" and word not in ticks]
    across, up = sorted(titles, key=lambda title: title.turned)
    in_key, curves = CURVES[across.text, up.text]
    x = scale([(t.text, t.x) for t in ticks if t.anchor == "middle"])
    y = scale([(t.text, t.y - 2.5) for t in ticks if t.anchor == "end"])
    last = max(float(t.text) for t in ticks if t.anchor == "middle")
    highest = max(float(t.text.replace("−", "-")) for t in ticks if t.anchor == "end")
    assert picture.key
    for colour, name in (entry for entry in picture.key if proof.names.search(entry[1])):
        # Page 1 is about the first model.
        meaning = {"model": proof.models[0]} | proof.meaning((name, figure.headings[0]))
        for side, text in zip(("python", "r"), re.findall(NUMBER, name), strict=False):
            proof.hold_checks(text, proof.checks(meaning | {"statistic": in_key}), side, name)
        drawn = picture.points(colour)
        found = [
            (proof.checks(meaning | {"statistic": proof.labels.get(id)}), curves[id])
            for id in curves
        ]
        found = [(checks[0], points) for checks, points in found if checks]
        # Where several share a chart, there is room for only one curve of each.
        for check, points in found[: 1 if len(picture.key) > 1 else None]:
            for a, b in (point for row in check.curve.python for point in points(*row)):
                if (
                    None not in (a, b)
                    and a <= last
                    and 0 <= b <= highest
                    and not any(abs(x(a) - u) + abs(y(b) - v) < 0.5 for u, v in drawn)
                ):
                    proof.faults.append(f"{figure.headings[0]}: {name} misses {a}, {b}")
        assert found, (figure.headings, name)
        if up.text == "Observed share" and len(picture.key) == 1:
            histogram = {"statistic": proof.labels["probability_histogram"], "at": None}
            _hold_bars(proof, figure, x, *proof.checks(meaning | histogram))


def _hold_bars(proof, figure, x, check):
    """Positives stand up from one line and negatives hang from it, on one scale."""
    bars = [each for each in figure.picture.paths if each[0].get("fill-opacity") == "0.8"]
    heights, counts = [], []
    for outline, shift, _ in bars:
        points = [(shift + float(a), float(b)) for a, b in re.findall(POINT, outline.get("d"))]
        base = points[0][1]
        for (left, end), (right, same) in pairwise(points):
            if end == same != base and left < right:
                (row,) = (row for row in check.curve.python if abs(x(row[0]) - left) < 0.3)
                heights.append(abs(end - base))
                counts.append(row[1] if end < base else row[2])
    unit = max(heights) / max(counts)
    if any(abs(height - count * unit) > 0.7 for height, count in zip(heights, counts, strict=True)):
        proof.faults.append(f"{figure.headings[0]}: bars of {heights} for {counts}")


def hold_whiskers(proof, row, table, cells):
    """Each square and bar of a row must stand where the scale under the plot puts its numbers."""
    if not table.plot:
        return
    whiskers, ticks, first = table.plot
    values = [float(text.replace("−", "-")) for text, _ in ticks]
    steps = {round(b - a, 9) for a, b in pairwise(values)}
    along = float if len(steps) == 1 else lambda value: log(max(value, 1e-300))
    x = scale([(str(along(value)), place) for value, (_, place) in zip(values, ticks, strict=True)])
    after = [(cell, check) for cell, check in cells if row.index(cell) >= first]
    keyed = [(cell, check) for cell, check in after if cell.colour] or after[:1]
    keyed = [(cell, check) for cell, check in keyed if check.python is not None]
    for (cell, check), (colour, places) in zip(keyed, whiskers[table.rows.index(row)], strict=True):
        ends = [
            proof.beside([check], f"{{}}{kind}_{end}")
            for kind in ("", "_boot")
            for end in ("lower", "upper")
        ]
        values = [check.python, *[found[0].python for found in ends if found][:2]]
        wanted = [x(along(value)) for value in (values[:1] if None in values else values)]
        # A log scale has 0 at its left end.
        pairs = zip_longest(places, wanted, fillvalue=inf)
        wrong = any(abs(a - b) > 0.4 and b > 0 for a, b in pairs)
        if wrong or cell.colour not in (None, colour):
            proof.faults.append(f"{table.headings[0]}: {check.key} is drawn at {places}")

"""An audit in a notebook: the verdicts and the headline measures, then the report, folded."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

from parity.catalogue import headline
from parity.model.lists import first_few
from parity.model.results import Results
from parity.report import digest
from parity.report.export import summary
from parity.report.text import brief, numbers

MOST_MODELS = 6
MOST_FAILURES = 3
# Mid tones, which read on a light theme and on a dark one.
COLOURS = {"pass": "#2e9150", "fail": "#dc3d33", "incomplete": "#b07c00"}
UNCONFIRMED = {"mismatch": "R DISAGREES", "unchecked": "not checked"}


def display(results: Results, report: str) -> str:
    """A frame keeps the report's styles out of the notebook's, and runs no script."""
    # Without a base of its own, a link within the report would load the notebook into the frame.
    framed = report.replace("<head>", '<head><base href="about:srcdoc">', 1)
    facts = f"{brief.size(results)}. Design: {brief.design(results)}."
    said = [f"Assumed: {each.statement}" for each in results.assumed]
    said += map(str, (*results.cautions, *(results.previous.no_psi if results.previous else ())))
    # Dollar signs in users' labels are no formulas.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        + "".join(_verdicts(results))
        + f"<p>{escape(facts)}</p>"
        + _table(results)
        + "".join(_changes(*each) for each in digest.change_tables(results))
        + (f"<p><b>Notes</b></p>{_list(said)}" if said else "")
        + '<details><summary style="cursor:pointer;display:list-item">The whole report</summary>'
        f'<iframe title="parity report" sandbox srcdoc="{escape(framed)}" '
        'style="width:100%;height:56em;border:0;background:#fff"></iframe></details></div>'
    )


def _list(lines: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return f"<ul>{items}</ul>" if items else ""


def _verdict(verdict: str, word: str, text: str, details: Iterable[str] = ()) -> str:
    heading = f'<b style="color:{COLOURS[verdict]}">{escape(word)}</b>'
    return f"<p>{heading} {escape(text)}</p>{_list(details)}"


def _verdicts(results: Results) -> Iterator[str]:
    if lost := digest.worse_lines(results):
        yield _verdict("incomplete", "WORSE", "These differences are significant:", lost)
    word, text = brief.verdict(results)
    yield _verdict(results.verdict, word, f"{text} {brief.evidence(results) or ''}".strip())
    for failure in results.r_failures[:MOST_FAILURES]:
        yield _verdict("incomplete", failure.source, failure.text)
    if claims := results.claims_verdict:
        failed = [each.name for each in results.claims if each.status not in ("match", "ignored")]
        named = first_few(failed, 8) or "none of them is a statistic"
        word, text = {
            "pass": ("PASS", "The claims hold."),
            "fail": ("FAIL", f"Claims that do not hold: {named}."),
            "incomplete": ("NOT CHECKED", "The claims hold in Python alone."),
        }[claims]
        yield _verdict(claims, word, text)
    if criteria := results.criteria_verdict:
        details = digest.criteria_lines(results, results.criteria)
        yield _verdict(criteria, *brief.criteria(results), details)
    if watch := digest.watch_verdict(results):
        yield _verdict(*watch, digest.criteria_lines(results, results.watched))


def _changes(title: str, lines: Sequence[tuple[str, ...]]) -> str:
    rows = (_row(first, rest, "td" if at else "th") for at, (first, *rest) in enumerate(lines))
    return f"<p><b>{escape(title)}</b></p><table>{''.join(rows)}</table>"


def _table(results: Results) -> str:
    measures = headline(results)
    models = [model.name for model in results.models][:MOST_MODELS]
    lines: dict[tuple[int, str], dict[str, str]] = {}
    for values in summary.rows(results):
        row: dict[str, Any] = dict(zip(summary.COLUMNS, values, strict=True))
        whole = row["class"] is None or (len(results.classes) == 2 and not results.layout.labels)
        if row["statistic"] in measures and whole and not (row["group"] or row["at"]):
            line = lines.setdefault((measures.index(row["statistic"]), row["label"]), {})
            line[row["model"]] = _cell(row)
    heading = f"Estimate ({results.settings.level * 100:g}% interval)"
    rows = [_row(heading, models, "th")]
    rows += (
        _row(key[1], [lines[key].get(name, "") for name in models], "td") for key in sorted(lines)
    )
    more = len(results.models) - len(models)
    rest = f"<p>The report has {more} more.</p>" if more else ""
    return f"<table>{''.join(rows)}</table>{rest}"


def _cell(row: dict[str, Any]) -> str:
    estimate, lower, upper = (
        "undefined" if row[name] is None else numbers.number(row[name], digits=3)
        for name in ("estimate", "lower", "upper")
    )
    text = estimate if row["lower"] is None else f"{estimate} ({lower} to {upper})"
    return f"{text}, {UNCONFIRMED[row['status']]}" if row["status"] in UNCONFIRMED else text


def _row(label: str, cells: list[str], tag: str) -> str:
    left = 'style="text-align:left;padding:.2em .7em"'
    others = "".join(f"<{tag} {left}><bdi>{escape(cell)}</bdi></{tag}>" for cell in cells)
    return f"<tr><{tag} {left}>{escape(label)}</{tag}>{others}</tr>"

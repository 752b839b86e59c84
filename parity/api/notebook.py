"""An audit in a notebook: the verdicts and the headline measures, then the report, folded."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from parity.model.lists import first_few
from parity.model.results import Results
from parity.report import digest
from parity.report.content.measured import Measured
from parity.report.content.page import Page
from parity.report.text import brief
from parity.report.text.language import Words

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
    page = Page(results, Words(results.settings))
    models, lines = page.models[:MOST_MODELS], dict[str, dict[str, str]]()
    for model in models:
        for line in digest.headlines(page, model):
            lines.setdefault(line.label, {})[model.name] = _cell(line)
    names = [model.name for model in models]
    rows = [_row(f"Estimate ({page.level} interval)", names, "th")]
    rows += (_row(label, [at.get(name, "") for name in names], "td") for label, at in lines.items())
    more = len(page.models) - len(models)
    rest = f"<p>The report has {more} more.</p>" if more else ""
    return f"<table>{''.join(rows)}</table>{rest}"


def _cell(line: Measured) -> str:
    text = line.estimate.python + (f" ({line.interval.python})" if line.interval else "")
    return f"{text}, {UNCONFIRMED[line.status]}" if line.status in UNCONFIRMED else text


def _row(label: str, cells: list[str], tag: str) -> str:
    left = 'style="text-align:left;padding:.2em .7em"'
    others = "".join(f"<{tag} {left}><bdi>{escape(cell)}</bdi></{tag}>" for cell in cells)
    return f"<tr><{tag} {left}>{escape(label)}</{tag}>{others}</tr>"

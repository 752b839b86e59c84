"""Putting a simulation's table in its place in docs/coverage.md."""

import sys
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "coverage.md"
STUDIES = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1000)


def publish(name: str, table: str) -> None:
    """Prints it. With --write, it also replaces what stands between the page's two markers."""
    print(table, flush=True)
    if "--write" in sys.argv:
        before, marker, rest = PAGE.read_text("utf-8").partition(f"<!-- {name} -->\n")
        PAGE.write_text(before + marker + table + rest[rest.index("<!-- end -->") :], "utf-8")


def markdown(heading: list[str], rows: list[list[str]]) -> str:
    lines = [heading, ["---", *["--:"] * (len(heading) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)

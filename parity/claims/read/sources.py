"""Whatever people have at hand: a file, text, a mapping, a frame or an array."""

import json
import os
import pathlib
import re
import tomllib
from itertools import zip_longest
from typing import Any

from parity.claims.read.naming import Names
from parity.claims.read.nodes import Fields, Node
from parity.claims.read.objects import TOO_DEEP, Pairs, from_object, parse_literal
from parity.claims.read.pasted import KNITR_PREFIX, LONGEST_TITLE, NO_TITLE, from_lines
from parity.claims.read.qualifiers import narrows, qualifier
from parity.claims.read.values import WRAPPERS
from parity.load.journal import Journal, quoted
from parity.load.to_table import dialect, files
from parity.model.errors import InputError
from parity.model.settings import Settings

MOST_BYTES = 5_000_000
COMMENT = re.compile(r"(?m)(?:^|(?<=\d )) *#+ *(.*\w)\W*$")
FRONT_MATTER = re.compile(r"\s*---\r?\n(\w[\w-]*:.*?\n)---\r?\n", re.DOTALL)
MARKS = str.maketrans('"|', "'/")
PLAIN = Settings()
"""The options for reading the data file say nothing of the claims' file."""


def from_source(source: Any, names: Names) -> Node:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
        return from_file(os.fspath(source), names)
    if isinstance(source, str):
        return _from_text(source, names)
    node = from_object(source, names, _from_text)
    if isinstance(node, str):
        kind = type(source).__name__
        raise InputError(f"claims= takes a mapping, pasted text, a path or a matrix; got {kind}.")
    return node


def _is_path(text: str) -> bool:
    if "\n" in text or text.lstrip().startswith(("{", "[")):
        return False
    holds_number = re.search(r"[:：=,;\s]\s*[-<(\[]?(\.?\d|NA|nan|[\w.]+\()", text)
    has_suffix = re.search(r"\.[A-Za-z]{2,5}$", text)
    return not holds_number or bool(has_suffix) or os.access(text, os.F_OK)


def from_file(name: str, names: Names) -> Node:
    path = pathlib.Path(name).expanduser()
    try:
        size = path.stat().st_size
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read the claims file {quoted(name)}: {getattr(error, 'strerror', error)}. "
            "Name a JSON, TOML, CSV or text file of your numbers."
        ) from None
    if size > MOST_BYTES:
        raise InputError(f"{quoted(name)} is too large for claims. Give the metrics, not the rows.")
    if not size and path.is_file():
        return Fields()
    file, journal = files.read_file(str(path), PLAIN)
    if file.format in ("csv", "json"):
        return _from_text(file.data.decode().lstrip("\ufeff"), names, path.suffix.casefold())
    return _from_sheet(files.grid(file, PLAIN, journal), names)


def _from_sheet(rows: list[list[str]], names: Names) -> Node:
    """As if it had been copied and pasted: a sheet may hold titles and several tables."""
    used = [at for at, column in enumerate(zip_longest(*rows)) if any(column)]
    plain = [[" ".join(cell.translate(MARKS).split()) for cell in row] for row in rows]
    cells = ([row[at] for at in used if at < len(row)] for row in plain)
    return from_lines("\n".join(map("\t".join, cells)), names)


def _from_text(text: str, names: Names, suffix: str = "") -> Node:
    text = WRAPPERS.sub(lambda found: found[1] or found[2], text)
    data = text.encode(errors="replace")
    if suffix in (".csv", ".tsv") or dialect.SEP_LINE.match(data):
        mark = dialect.find_dialect(data, PLAIN, Journal("The claims")).delimiter
        rows = list(dialect.records(data, mark, padded=True))
        if mark != " ":
            return _from_sheet(rows[bool(dialect.SEP_LINE.match(data)) :], names)
    card = FRONT_MATTER.match(text)
    if card or suffix == ".md":  # where a # starts a heading, and no comment
        start = card.end() if card else 0
        text = text[:start] + re.sub(r"(?m)^(?=#+ )", "#", text[start:])
    if card:
        parts = from_object(_yaml(card[1]), names), from_lines(text[card.end() :], names)
        return Fields([((), part) for part in parts])
    try:
        document = _yaml(text) if suffix in (".yaml", ".yml") else _document(text, suffix, names)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    if document is None:
        return from_lines(text, names)
    comments = [] if isinstance(document, list) else COMMENT.findall(text)
    titles = tuple(each for each in comments if _is_title(each, text, names))
    return Fields([(titles, from_object(document, names, _from_text))])


def _is_title(comment: str, text: str, names: Names) -> bool:
    """Whether a comment in TOML or YAML may say which rows or which model the numbers are of."""
    if re.search(r"[:=] *[\d.]", comment):  # a claim that was commented out
        return False
    said, short = qualifier(comment, names), len(comment.split()) <= LONGEST_TITLE
    heads = short and re.search(rf"(?m)^#+ *{re.escape(comment)}:?$", text)
    is_title = said.stated if said else heads and not NO_TITLE.match(comment)
    return bool(is_title) or narrows(comment, names)


def _document(text: str, suffix: str, names: Names) -> Any:
    """JSON or TOML, with every number still as text. None for other text."""
    try:
        if suffix == ".json" or re.match(r"\s*(\[\s*)?\{", text):
            as_text: dict[str, Any] = {"parse_float": str, "parse_constant": str}
            return json.loads(text, object_pairs_hook=Pairs, **as_text)
        if suffix != ".toml" and KNITR_PREFIX.search(text):  # TOML would take it for comments
            return None
        return tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
    except json.JSONDecodeError as error:
        # A printed dict, or one on each line, is read as a paste.
        if any(parse_literal(each.strip()) for each in (text, text.strip().split("\n")[0])):
            return None
        raise InputError(f"The claims are not valid JSON: {error}. Mend it.") from None
    except tomllib.TOMLDecodeError as error:
        if suffix == ".toml":
            raise InputError(f"The claims are not valid TOML: {error}. Mend it.") from None
        return None


def _yaml(text: str) -> Any:
    import yaml

    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.BaseLoader)):
            raise InputError("The claims use YAML aliases. Write each value out.")
        return yaml.load(text, yaml.BaseLoader) or {}  # it builds only text, lists and dicts
    except yaml.YAMLError as error:
        why = " ".join(str(error).split())
        raise InputError(f"The claims are not valid YAML: {why}. Mend it.") from None

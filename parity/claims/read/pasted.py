"""Claims in lines of text. A line that holds a number is read, listed or refused, never skipped."""

import re
from collections import deque
from itertools import chain, islice

from parity.catalogue.names import words
from parity.claims.read import columns, matrices, printouts
from parity.claims.read.grids import from_grid
from parity.claims.read.naming import Names, Subject
from parity.claims.read.nodes import Comment, Fields, Items, Node, Path
from parity.claims.read.objects import from_object, parse_literal
from parity.claims.read.outline import Header, Outline, heading_levels
from parity.claims.read.qualifiers import TRAINED_ON, narrows, qualifier, remark, understand
from parity.claims.read.records import REPORT_COLUMNS
from parity.claims.read.sentences import named_values, rows_picked, take_counts
from parity.claims.read.values import bare
from parity.claims.read.vocabulary import among_settings, has_word, mentions_statistic, role_of
from parity.load.journal import quoted
from parity.model.errors import InputError

LONGEST_LINE = 5000
LONGEST_TITLE = 8
KNITR_PREFIX = re.compile(r"^[ \t]*(##+|#>) ?", re.MULTILINE)
BOX = str.maketrans("│┃┆║\xa0", "|||| ")
COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]|\x08")
_TYPE = r"(?:<\w+>|str|[fiu]\d\d?|bool|cat)"
CODE = re.compile(r"(?m)^[ \t]*(?:>>> |In \[\d*|> (?=.*(?:\w\(|<-)|[\w.$]+[ \t]*$))(.*)\n?")
# A fence, a rule, and what frames print about themselves.
NO_OUTPUT = re.compile(
    r"\s*(?:```|\\(?:\w+rule|hline|begin|end)|"
    rf"[-=_*|:+,;\s─-╿]*$|(?:[|\s]*{_TYPE})+[|\s]*$|(?:Name: .*, )?dtype: |shape: \(|"
    r"# A tibble|\[\d+ rows x|attr\(,|[\w :]*\d%\|.*\| \d+/\d+ \[)"
)
# What stands before the content: a bullet, a log's stamp, a progress bar, a caption's number.
PREFIX = re.compile(
    r"\s*(?:[-*•]\s+(?=[^\d\s])|\d+[.)]\s+(?=[^\d\s.-])|\[1\]\s+|Out ?\[\d+\]:|wandb:|"
    r"\[?\d{4}-\d\d-\d\d[ T][\d:.,]+\]?(?:[\s|:-]*\[?(?:INFO|DEBUG|root|__main__)\]?)*[\s|:-]*|"
    r"INFO[\w.]*:(?:\w+:)?|\d+/\d+ [\[━=>.\] ]*(?:[- ]*[\d.]+[mu]?s(?:/\w+)?)+[- ]*|"
    r"(?i:table|figure) \d+(?:[.:]\s+|$)|, , +(?=\S))"
)
EPOCH = re.compile(r"(?i)\s*(?:\[?epoch[ :]*\[?(\d+)(?:/\d+)?\]?(?![\d.])|\[(\d+)\]\t)[\s,:|-]*")
# pandas prints the name of a Series below it.
SERIES = re.compile(r"(?m)^((?:\S.*  +\S+\n){1,200})Name: (.+), dtype: .*")
END_COMMENT = re.compile(r"(?m)^(.*[\d%)]) +# (.*)")
LEVEL = re.compile(r"\d\d ?% ?(?=CI|conf)")
NO_TITLE = re.compile(r"(?i)(?:\S+ ){3}.*\.$|.*(?:warn|loading|saving|\btrained )")
LITERAL = re.compile(
    r"(?P<name>[^\[{]{0,200}?)(?<![\d%] )(?<![\d%])[:=]?\s*"
    r"(?P<rest>(?:\{|\[\s*[-\[{\d.]|\((?=\[|[\d.]+(?:, \d+){4}\))).*)"
)


def from_lines(text: str, names: Names) -> Fields:
    """R's tests are taken out first, since they alone must be read as a whole."""
    paste, at = Paste(names, heading_levels(text)), 0
    text = printouts.CALL.sub("", KNITR_PREFIX.sub("", text.replace("\r\n", "\n")))
    text = SERIES.sub(_as_table, text) if "dtype: " in text else text
    for test in printouts.TEST.finditer(text):
        paste.read(text[at : test.start()])
        paste.add_block((), printouts.roc_test(test, names))
        at = test.end()
    paste.read(text[at:])
    return paste.finish()


def _as_table(series: re.Match[str]) -> str:
    return f"\t{series[2]}\n" + re.sub(r"  +(?=\S+\n)", "\t", series[1])


class Paste:
    def __init__(self, names: Names, levels: dict[str, int]) -> None:
        self.names, self.found, self.roc = names, Fields(), printouts.RocLines(names)
        self.lines: deque[str] = deque()
        self.outline = Outline(names, levels)
        self._under: Path = ()
        """The headings above the open record."""
        self.title = ""
        self.epoch: float | None = None
        self.open: Fields | None = None
        """Lines that follow each other are one record, until a name comes again."""
        self._named: set[Path] = set()
        self._section = 0
        """How many items had been found at the last title."""
        self._footnotes: list[tuple[Header, range]] = []
        """Text that narrows, with the items above it. It is about those if none follow it."""

    def read(self, text: str) -> None:
        text = "\n".join(COLOURS.sub("", text).translate(BOX).splitlines())
        text = CODE.sub(lambda code: "".join(rows_picked(code[1], self.names)), text)
        lines = map(_content, END_COMMENT.sub(self._heed, text).splitlines())
        self.lines.extend(line for line in lines if not NO_OUTPUT.match(line))
        while self.lines:
            line = self.lines[0]
            self.outline.reach(line)
            if epoch := EPOCH.match(line):
                self.epoch, self.open = float(epoch[1] or epoch[2]), None
                self._add([(("epoch",), epoch[1] or epoch[2])])
                rest = self.lines.popleft()[epoch.end() :]
                self.lines.extendleft([rest] if rest else [])
            elif self._heading(line):
                self.lines.popleft()
            elif line.lstrip().startswith("#"):
                self._comment(self.lines.popleft().strip("# "))
            elif (items := self.roc.read(line)) is not None:
                self.lines.popleft()
                self._add(items)
            elif self._states_arrangement(line):
                self._prose(bare(self.lines.popleft()))
            elif not (self._literal() or self._table()):
                self._line(self.lines.popleft())

    def _heed(self, line: re.Match[str]) -> str:
        """A comment at the end of a line is dropped, unless it may narrow the line."""
        return f"{line[2]}\n{line[1]}" if narrows(line[2], self.names) else line[1]

    def finish(self) -> Fields:
        for heading, above in self._footnotes:
            for at in above if heading.below is None else ():
                key, node = self.found.items[at]
                self.found.items[at] = (heading.text, *key), node
        return self.found

    def _heading(self, line: str) -> bool:
        """A line that is one place and nothing else. It must not be taken for a table's head."""
        text = bare(line).strip(" []:=-*#$")
        name, _, value = (part.strip() for part in text.replace("=", ":").partition(":"))
        place = (self.names.place(text) if not text.isdigit() else None) or Subject()
        said = place.stated.keys() - ({"cut"} if "at" not in words(text) else set())
        if re.search(r"(?i)[,;|\t]|(positive|negative)\W?.class ?[:=]|^[-+\d. ]+$", line.strip()):
            return False
        if role_of(name) == "model" and value and ":" not in value:
            self._entitle(remark(name, value, self.names) or "")
        elif among_settings([text]) or (said and said.isdisjoint(("bound", "part", "scale"))):
            self._entitle(text)
        else:
            return False
        return True

    def _states_arrangement(self, line: str) -> bool:
        holds_claims = columns.DECIMAL.search(line) or re.search(r"\{|\[\[", line)
        return not holds_claims and bool(matrices.stated_in(line, self.names))

    def _comment(self, text: str) -> None:
        """It may be code that was commented out, so its numbers are listed and not judged."""
        if self._states_arrangement(text) or (_may_claim(text) and mentions_statistic(text)):
            self._add([(("comment",), Comment(text, heeded=True))])
        else:
            self._title_or_prose(text)
        self.title = ""

    def _title_or_prose(self, text: str) -> None:
        is_title = len(words(text)) <= LONGEST_TITLE and not NO_TITLE.match(text)
        said = None if TRAINED_ON.search(text) else qualifier(text, self.names)
        if is_title or narrows(text, self.names) or (said and said.stated.keys() - {"alias"}):
            self._entitle(text)
        self.title, self.open = text, None

    def _prose(self, text: str) -> None:
        """Text that is listed as ignored, and yet may narrow the numbers near it."""
        self.add_block((), Fields([(("text",), Comment(text, heeded=True))]))
        if narrows(text, self.names):
            self._entitle(text)

    def _entitle(self, text: str) -> None:
        heading = self.outline.enter(text)
        if heading and heading.level is None and heading.kinds & {"unknown", "group", "cut"}:
            self._footnotes.append((heading, range(self._section, len(self.found.items))))
        self.title, self.open, self._section = text, None, len(self.found.items)

    def _table(self) -> bool:
        grid, used = columns.table_at_top(self.lines, self.names)
        if not used:
            return False
        corner = grid.pop(1)[0] if used > 2 and len(grid[1]) == 1 else ""
        self._drop(used)
        while self.lines and not grid[0][0]:  # a wide frame is printed in several pieces
            more, used = columns.aligned(self.lines, self.names)
            if [row[0] for row in more] != [row[0] for row in grid] or {*more[0][1:]} & {*grid[0]}:
                break
            grid = [row + piece[1:] for row, piece in zip(grid, more, strict=True)]
            self._drop(used)
        while grid[1:] and {*grid[0][1:]} == {""} and not self.names.is_statistic(grid[0][0]):
            self._line(grid.pop(0)[0])  # a spreadsheet's title
        axes = (corner, grid[0][0]) if corner else ("", self.title)
        grid[0][0] = grid[0][0] or corner
        node = from_grid(grid, self.names, axes)
        if isinstance(node, Fields):
            node.padded = grid[0][1:] == list(REPORT_COLUMNS)
        self.add_block((), node)
        return True

    def _literal(self) -> bool:
        """A printed dict, list or array, which may run over many lines."""
        start = LITERAL.fullmatch(self.lines[0].strip())
        if not start:
            return False
        text, depth = "", 0
        for used, line in enumerate(chain([start["rest"]], islice(self.lines, 1, None)), 1):
            for bracket in re.finditer(r"[\[\]{}()]", line):
                depth += 1 if bracket[0] in "[{(" else -1
                if not depth:
                    literal = parse_literal(text + line[: bracket.end()])
                    if literal is None:
                        return False
                    self._drop(used)
                    after = line[bracket.end() :].strip(" ,;")
                    self.lines.extendleft([after] if after else [])
                    name = start["name"].strip(" :=") or self._named_title()
                    self.add_block((name,) if name else (), from_object(literal, self.names))
                    return True
            text += line + "\n"
        return False

    def _line(self, line: str) -> None:
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"The claims' line {quoted(line)} is too long to read. Give each claim a line."
            )
        name, _, text = map(str.strip, re.sub(r"(?<![!<>])=|：", ":", bare(line)).partition(":"))
        subject = self.names.subject((name,)) or Subject()
        items: Items = list(named_values(line, self.names))
        rest, counts = take_counts(bare(line), self.names.sample)
        if counts:
            if rest and not self._heading(rest):
                self._line(rest)
            self._add(counts)
        elif text and subject.statistic in ("direction", "positive"):
            self._add([((name,), text)])
        elif items and self._are_claims(items, line):
            self._add([(path or (self._named_title(),), value) for path, value in items])
        elif not text and not re.search(r"(?<![^\W\d])\d", LEVEL.sub("", line)):
            self._title_or_prose(name.strip("$= "))
        elif subject.statistic or _may_claim(line):
            raise InputError(
                f"The claims' line {quoted(line.strip())} cannot be read. Write a name and a "
                "number, such as 'recall: 0.73', or remove the line."
            )
        elif not text:
            logged = len(name.split()) == 2 and has_word(name, "bookkeeping")  # as 'val_loss 0.48'
            (self._prose if logged or NO_TITLE.match(name) else self._title_or_prose)(name)
        elif key := remark(name, text, self.names):
            self._entitle(key)
        else:
            self._add([((name,), Comment(text, heeded=True))])

    def _are_claims(self, items: Items, line: str) -> bool:
        """Not so a bare number, a title that ends in a year, or a sentence."""
        for path, value in items:
            after_another = self.open and re.search("CI|confidence|[(–]", str(value))
            if not path and not (self._named_title() or after_another):
                return False
            subject, unknown = understand(path, self.names)
            if subject and path[-1] in unknown:  # as in "recall: at least 0.8"
                return False
            named = not path or subject or re.search("[:=：]", line)
            if not named and (len(words(path[-1])) > 4 or not _may_claim(line)):
                return False
        return True

    def _named_title(self) -> str:
        named = mentions_statistic(self.title) or self.names.is_statistic(self.title)
        return self.title if named else ""

    def _add(self, items: Items) -> None:
        keys = [path if any(path) else ("CI",) for path, _ in items]
        self.outline.pass_claims(keys)
        moved = self._under != self.outline.path
        if self.open is None or moved or len(keys) > 1 or self._named.intersection(keys):
            self.add_block((), record := Fields())
            self.open, self._named, self._under = record, set(), self.outline.path
        self.open.items += zip(keys, (node for _, node in items), strict=True)
        self._named.update(key for key in keys if self.names.subject(key))
        self.title = ""

    def add_block(self, path: Path, node: Node) -> None:
        if isinstance(node, Fields):
            node.epoch = self.epoch
        self.outline.pass_claims([])
        self.found.items.append(((*self.outline.path, *path), node))
        self.open, self.title = None, ""

    def _drop(self, count: int) -> None:
        for _ in range(count):
            self.lines.popleft()


def _content(line: str) -> str:
    while prefix := PREFIX.match(line):
        line = line[prefix.end() :].strip('"')
    line = re.sub(r"^\s*(?:=+ *(\w.*?)[ =]*|\\caption\{(.*)\})$", r"\1\2", line)
    line = re.sub(r"(?i)\b(fold \d+) ?(?:/|of) ?\d+\b", r"\1", line)
    line = re.sub(r"(?i)^the (positive (?:class|label)) is (.+?)\.?$", r"\1: \2", line)
    return line.rstrip(" \\")


def _may_claim(line: str) -> bool:
    """Whether a line that could not be read looks like a claim, and so must not be passed over."""
    if mentions_statistic(line) and re.search(r"(?<![\w.])\d", line):
        return True
    share = re.search(r"(?<![\w.])(0?[.,]\d|\d+(\.\d+)? ?%)|^\W*\d[\W\d]*$", line)
    return bool(share) and not has_word(line, "bookkeeping")

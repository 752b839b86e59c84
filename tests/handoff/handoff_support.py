"""What the tests of the handoff share."""

import hashlib
import zipfile

import numpy as np
from click.testing import CliRunner

from parity.cli import cli

FORMULA = '=HYPERLINK("x", `y`)'
MARKUP = "<script>alert('1')</script>\n&amp;\\\""
# Each is a label that some reader would take for something else.
AWKWARD = [
    "NA",
    "01",
    "T",
    "阳性",
    "a",
    "A",
    FORMULA,
    MARKUP,
    "'quoted",
    "<r>x</r>",
    "two\r\nlines",
]
KEEP_LABELS = {"missing_value": "", "label_case": "keep"}


def command(*arguments):
    """The command line in this process, where R stays warm."""
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert "a fault in parity itself" not in done.output, done.output
    return done


def scored(rows=40, seed=3):
    random = np.random.default_rng(seed)
    event = np.arange(rows) % 2 == 0
    return {
        "truth": np.where(event, "yes", "no"),
        "risk": 1 / (1 + np.exp(-random.normal(2 * event - 1))),
        "marker": random.normal(event * 10, 12),
        "site": np.where(np.arange(rows) % 4 < 2, "North", "South"),
    }


def multiclass(labels, rows_each=4):
    random = np.random.default_rng(5)
    codes = np.tile(np.arange(len(labels)), rows_each)
    weights = random.random((len(codes), len(labels))) + 0.7 * np.eye(len(labels))[codes]
    shares = weights / weights.sum(axis=1, keepdims=True)
    columns = {f"p_{label}": shares[:, at] for at, label in enumerate(labels)}
    return {"truth": [labels[code] for code in codes], **columns}


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unpack(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return folder


def edit(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def reseal(folder):
    """What someone would do to hide a change: write the manifest again."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "SHA256SUMS"]
    lines = (
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder).as_posix()}\n"
        for path in files
    )
    (folder / "SHA256SUMS").write_text("".join(lines))

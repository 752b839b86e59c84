"""What the tests of the handoff share."""

import hashlib
import json
import zipfile
from dataclasses import replace

import msgspec
import numpy as np
from support import FORMULA, MARKUP, command

from parity.model.delivery import Delivery
from parity.model.progress import Announcer
from parity.outputs import Writer
from parity.pipeline import report_id
from parity.store import results_file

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


# The invented patients repeat, and a quick bootstrap has few replicates.
ASSUMED = {"assume": ["independent", "few-replicates:bootstrap", "few-replicates:venkatraman"]}
NEW_KINDS = {
    "own rows": {"truth": "truth", "score": ["risk", "gappy"], "missing": "drop", "by": "site"},
    "no decision": {"truth": "truth", "score": ["risk", "marker"], "threshold": "none"}
    | {"direction": {"marker": "lower"}, "where": "fold!=2", "watch": "auc>=0.9"},
    "chosen": {"truth": "truth", "score": "risk", "threshold": "youden", "name": {"yes": "ill"}},
    "follow-up": {"truth": "status", "positive": "1", "time": "months", "horizon": 20}
    | {"score": ["risk", "gappy"], "missing": "drop"},
    "sites": {"truth": "truth", "score": "risk", "site": "hospital"},
    "labels": {"truth": "has_*", "score": "p_*", "threshold": 0.4, "cluster": "patient"},
    "sets": {"truth": "tags", "pred": "guess", "separator": ";"},
    "one-hot": {"truth": "is_*", "proba": "p_", "background": "low"},
}


def readings():
    """Four readers see each of 30 cases in two ways."""
    random = np.random.default_rng(2)
    case, reader, way = (each.ravel() for each in np.indices((30, 4, 2)))
    rating = random.normal(size=30)[case] + (case % 2) * (1 + way / 2) + random.normal(size=240)
    rows = {"case": case, "reader": reader, "way": way, "truth": case % 2, "rating": rating}
    options = {"truth": "truth", "score": "rating", "reader": "reader", "cluster": "case"}
    return rows, options | {"by": "way", "threshold": 0.5}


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


def study(rows=90):
    """Columns for every design, of 30 patients with three rows each."""
    random = np.random.default_rng(11)
    patient = np.arange(rows) // 3
    event = random.random(rows) < 0.45
    signal = 1.5 * event + random.normal(size=rows // 3)[patient] + random.normal(size=rows)
    risk = 1 / (1 + np.exp(0.8 - 0.7 * signal))
    stage = random.integers(0, 3, rows)
    shares = random.random((rows, 3)) + 0.4 * np.eye(3)[stage]
    stages = np.array(["low", "mid", "high"])
    call = np.where(random.random(rows) < 0.8, event, ~event)
    return {
        "patient": [f"secret-{97 - number}" for number in patient],
        "case": [f"{number:04}" for number in range(rows)],
        "truth": np.where(event, "yes", "no"),
        "risk": risk,
        "marker": random.normal(-10 * event, 12).round(1),
        "call": np.where(call, "yes", "no"),
        "reading": np.where(random.random(rows) < 0.15, "unsure", np.where(call, "yes", "no")),
        "site": np.where(patient % 3 == 0, "North", "South"),
        "fold": patient % 4 + 1,
        "band": np.array(["A", "B", "C"])[np.digitize(risk, [0.3, 0.55])],
        "sampled": random.uniform(0.5, 4, rows),
        "times": random.integers(1, 4, rows),
        "stage": stages[stage],
        "gappy": np.where(np.arange(rows) % 7 == 3, np.nan, shares[:, 0] / 3 + risk / 2),
        "months": np.round(1 + 30 * shares[:, 1], 1),
        "status": np.where(event, 1, np.where(stage == 2, 2, 0)),
        "hospital": np.array(list("ABCD"))[np.arange(rows) % 4],
        "tags": [";".join(stages[row > 0.6]) for row in shares],
        "guess": [";".join(stages[row > 0.5]) for row in shares * (0.5 + risk[:, None])],
        **{f"has_{name}": 1 * (shares[:, at] + risk > 1.1) for at, name in enumerate(stages)},
        **{f"is_{name}": 1 * (stage == at) for at, name in enumerate(stages)},
        **{f"p_{name}": shares[:, at] / shares.sum(axis=1) for at, name in enumerate(stages)},
    }


def assert_verify(path, status, *told, more=()):
    done = command("verify", path, *more)
    assert done.exit_code == status, done.output
    output = " ".join(done.output.split())
    assert all(text in output for text in told), done.output
    assert ("VERIFIED" in done.output) == (status == 0)
    return output


def forge(audit, out, change, *, pdf=False):
    """A thorough forger's bundle: changed results, with a new id and every document made anew."""
    document = json.loads(results_file.encode(audit._run.results))
    change(document)
    results = results_file.decode(json.dumps(document).encode(), "forged")
    results = msgspec.structs.replace(results, id=report_id(results))
    writer = Writer(out, Delivery(pdf=pdf, handoff=True), Announcer())
    assert writer.write_run(replace(audit._run, results=results))[1] is None
    return out / "handoff.zip"

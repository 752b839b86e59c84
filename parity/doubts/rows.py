"""Rows that do not belong in the audit: those that the model was fitted on, and summaries."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parity.doubts import names
from parity.doubts.evidence import Evidence, doubt, option, ranks, spread
from parity.load.column import is_text, take, to_mask
from parity.load.journal import listed, quoted
from parity.load.spelling import as_number
from parity.load.table import TOTAL_WORDS, folded
from parity.model.doubt import Doubt
from parity.model.message import message
from parity.model.sample import Codes, Flags, Integers

MOST_PARTS = 8
_KIND = "is|in|for|internal|external|temporal|final"
_PART = f"^(({_KIND}) )?" + r"({})( ?(set|data|sample|cohort|fold|flag|[0-9]+))?$"
FITTED = re.compile(
    _PART.format(
        "train|training|trn|tr|fit|learn|learning|derivation|development|discovery|analysis"
        "|in sample|trainingsdaten|lernen|entra[iî]nement|apprentissage|entrenamiento"
        "|treino|treinamento|seen|build|addestramento|обучение|训练集?|訓練集?|学習|학습"
    )
)
TUNED = re.compile(
    _PART.format("val|valid|validation|dev|tune|tuning|calibration|validierung|验证集?")
)
HELD_OUT = re.compile(
    _PART.format(
        "test|testing|tst|te|hold ?out|held ?out|eval|evaluation|assessment|external|oo[stb]"
        "|out of (time|sample)|testdaten"
        "|unseen|prueba|teste|тест|测试集?|測試集?|テスト|評価|테스트"
    )
)
YES, NO = {"1", "true", "t", "yes", "y"}, {"0", "false", "f", "no", "n"}

TOTALS = "|".join(sorted(TOTAL_WORDS - {"all"})) + "|sub-? ?totals?|zwischensumme|sous-total|"
TOTALS += "ergebnis|gesamtergebnis|итого|小计|小計|汇总|集計"
STATISTICS = "mean|average|avg|count|median|min|max|minimum|maximum|std|sd|stdev|mittelwert|平均值?"
# Spreadsheets put the group's name beside the word: "North Total", "Total (n = 200)".
SUMMARY = rf"(?i)^\s*((.+\s)?({TOTALS}|{STATISTICS})|({TOTALS})[\s:(].*)[\s:：]*$"
USUAL_CLASS_SIZE = 3
MOST_COLUMNS_SEARCHED = 20


def training_rows(seen: Evidence) -> Iterator[Doubt]:
    settings = seen.settings
    chosen = {folded(each.partition("=")[0]) for each in settings.where}
    parts = [
        (c.name, c.few_levels(MOST_PARTS), c.levels[1])
        for c in seen.unused
        if c.few_levels(MOST_PARTS)
    ]
    # As subgroups the parts are shown apart, but a criterion on all rows would still pool them.
    parts += [
        (by.column, list(by.labels), by.codes)
        for by in seen.sample.groupings
        if any(by.column not in each and "group" not in each for each in settings.require)
    ]
    for name, levels, codes in parts:
        if folded(name) in chosen or not (
            best := _held_out_level(name, levels) or _worst_part(name, levels, codes, seen)
        ):
            continue
        sizes = np.bincount(codes + 1)[1:]
        counted = ", ".join(f"{n:,} {quoted(each)}" for each, n in zip(levels, sizes, strict=True))
        yield doubt(
            "held-out",
            name,
            f"{name} divides the rows into {counted}. "
            "Rows that the model was fitted or tuned on flatter it.",
            [(option("--where", f"{name}{best}"), "audit the held-out rows alone")],
            "the model has seen none of these rows",
            message(
                "The model has seen none of the rows, whatever {column} says.", column=quoted(name)
            ),
        )


def _held_out_level(name: str, levels: list[str]) -> str | None:
    """As '=test' or '!=train', if the levels are parts of a study."""
    if len(levels) < 2:
        return None
    fitted, tuned, held_out = (
        [level for level in levels if names.says(part, level)] for part in (FITTED, TUNED, HELD_OUT)
    )
    if (fitted and (held_out or tuned)) or (tuned and held_out):
        return f"={(held_out or tuned)[0]}"
    if 0 < len(held_out) < len(levels) and names.says(names.SURE_SPLIT, name):
        return f"={held_out[0]}"
    if 0 < len(fitted) < len(levels) and (names.says(names.SPLIT, name)):
        return f"!={fitted[0]}"
    yes, no = ([level for level in levels if level.lower() in each] for each in (YES, NO))
    # A bare `test` or `sample` may be a laboratory's.
    if yes and no and names.words(name) not in ("test", "sample", "tr", "te", "fit", "val"):
        if names.says(FITTED, name):
            return f"={no[0]}"
        if names.says(HELD_OUT, name) or names.says(TUNED, name):
            return f"={yes[0]}"
    return None


def _worst_part(name: str, levels: list[str], codes: Codes, seen: Evidence) -> str | None:
    """A `split` of unknown words may be folds, unless the model does far better in one part."""
    if not names.says(names.SURE_SPLIT, name) or not 2 <= len(levels) <= 3:
        return None
    model, fit = seen.sample.models[0], seen.output
    if model.score is not None:
        fit = np.where(seen.truth == 0, 1, -1) * (ranks(fit) - 0.5)
    elif model.proba is None:
        fit = (fit == seen.truth).astype(float)
    fit = fit - (np.bincount(seen.truth, fit) / np.maximum(np.bincount(seen.truth), 1))[seen.truth]
    sizes = np.bincount(codes + 1)[1:]
    means = np.bincount(codes + 1, fit)[1:] / sizes
    best, worst = means.argmax(), means.argmin()
    error = fit.std() * (1 / sizes[best] + 1 / sizes[worst]) ** 0.5
    return f"={levels[worst]}" if means[best] - means[worst] > 3 * error + 1e-9 else None


def summary_rows(seen: Evidence) -> Iterator[Doubt]:
    """A summary word, in a row that is unlike the cases in some other way too.

    A word alone proves nothing: 'Total' may be a kind of surgery, and MAX is a gene.
    """
    columns = [each for each in seen.unused if is_text(each.column)][:MOST_COLUMNS_SEARCHED]
    truth = seen.truth
    rows = _likely_summaries(truth if columns else truth[:0])
    for column in columns:
        texts = pc.utf8_trim_whitespace(take(column.column, rows))
        worded = to_mask(pc.match_substring_regex(texts, SUMMARY))
        if not 0 < worded.mean() < 0.5:
            continue
        words = take(texts, worded).to_pylist()
        odd = ~np.isin(truth[rows[worded]], truth[rows[~worded]])
        odd |= _unlike_ids(words, take(texts, ~worded)) | _sum_up(rows[worded], seen)
        # A word that ordinary cases have too is a category.
        ordinary = {word for word, is_odd in zip(words, odd, strict=True) if not is_odd}
        if found := [word for word in dict.fromkeys(words) if word not in ordinary]:
            yield _no_case(column.name, found, rows[worded][np.isin(words, found)], seen)
            return
    if seen.sample.target.label is None and not seen.settings.time:
        yield from _lone_labels(seen)


def _likely_summaries(truth: Codes) -> Integers:
    """The rows that are searched."""
    size = len(truth)
    rare = np.flatnonzero(np.bincount(truth)[truth] < USUAL_CLASS_SIZE)[:2000]
    turns = np.flatnonzero(np.diff(truth))[:500]  # Subtotals end the blocks of a sorted table.
    ends = np.r_[0 : min(size, 50), max(size - 50, 0) : size]
    return np.unique(np.r_[spread(size, 5000), rare, turns, turns + 1, ends])


def _unlike_ids(words: list[str], others: pa.Array) -> Flags:
    """Among numbers or codes any such word is. Among 'Firm 7', 'Max' may be a name."""
    ids = [text for text in others[:200].to_pylist() if text]
    numbered = len(set(ids)) >= 5 and all(re.search("[0-9]", text) for text in ids)
    are_codes = all(map(str.isdigit, ids)) or (len(set(map(len, ids))) == 1 and " " not in ids[0])
    plain = rf"(?i)([0-9]+ )?({TOTALS}|mean|average|avg|median|mittelwert)\s*([:：(].*)?"
    sure = r"(?i)sub-? ?total|grand total|zwischensumme"
    return np.array(
        [
            bool(re.fullmatch(sure, word) and len(set(ids)) > len(ids) / 2)
            or (numbered and (are_codes or bool(re.fullmatch(plain, word))))
            for word in words
        ]
    )


def _sum_up(rows: Integers, seen: Evidence) -> Flags:
    """Whether a score that no case has is the mean or the sum of all the cases, or of a class."""
    score, truth = np.delete(seen.output, rows), np.delete(seen.truth, rows)
    sums, sizes = np.bincount(truth, score), np.maximum(np.bincount(truth), 1)
    summaries = np.r_[sums, sums / sizes, score.sum(), score.mean()]
    own = seen.output[rows]
    return np.asarray(np.isclose(own[:, None], summaries, 1e-6, 0).any(1) & ~np.isin(own, score))


def _lone_labels(seen: Evidence) -> Iterator[Doubt]:
    """A true label that one row has, among well-filled classes, and that is unlike them."""
    sample, truth = seen.sample, seen.truth
    sizes = np.bincount(truth, minlength=len(sample.classes))
    usual = [label for label, n in zip(sample.classes, sizes, strict=True) if n >= USUAL_CLASS_SIZE]
    if len(usual) < 2 or not 0 < (sizes == 1).sum() <= 2:
        return
    numbers = [float(number) for label in usual if (number := as_number(label)) is not None]
    predicted = [m.predicted[seen.rows] for m in sample.models if m.predicted is not None]
    for row in np.flatnonzero(sizes[truth] == 1):
        label = sample.classes[truth[row]]
        is_total = bool(re.fullmatch(rf"(?i)(.+\s)?({TOTALS})\b.*", label))
        if len(numbers) == len(usual) and (number := as_number(label)) is not None:
            is_total = number > 2 * max(numbers) + 2 and len(usual) <= 5
        elif len(numbers) == len(usual):
            is_total = bool(re.match(SUMMARY, label))
        # A case's prediction is its own class, or one that other cases have.
        calls = [each[row] for each in predicted if each[row] < len(sizes)]
        is_note = label[0] in "([#*" or all(c != truth[row] and not sizes[c] for c in calls)
        if is_total or (is_note and calls and row in (0, len(truth) - 1)):
            yield _no_case(str(sample.truth_column), [label], np.array([row]), seen)


def _no_case(name: str, words: list[str], rows: Integers, seen: Evidence) -> Doubt:
    where = listed(seen.row_numbers[rows], 5)
    without = " ".join(option("--where", f"{name}!={word}") for word in words[:20])
    return doubt(
        "cases",
        name,
        f"{name} holds {listed(words, 3)} in row {where}, which looks like a summary or a note.",
        [(without, "leave those rows out")],
        "they are cases like the others",
        message("The rows with {labels} are cases.", labels=listed(words, 3)),
    )

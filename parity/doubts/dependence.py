"""Rows that are not independent cases: a repeated id, copies, several readers or models."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pyarrow.compute as pc

from parity.doubts import names
from parity.doubts.alikeness import FEWEST_VALUES, are_copies, depend, first_rows
from parity.doubts.evidence import Evidence, Unused, doubt, option, ranks
from parity.load.column import is_text, to_mask, to_numpy
from parity.load.journal import listed, quoted
from parity.model.doubt import Doubt
from parity.model.message import message
from parity.model.sample import Codes, Floats

FEWEST_SUBJECTS = 5
FEWEST_IDS = 15
MOST_ROWS_OF_AN_ID = 50
MOST_ROWS_OF_A_WORD = 10
MOST_READERS = 60
STEM = r"^(.*[0-9].*)[-_/\\][^-_/\\]+$"
CODE = r"^([A-Za-z]+[-_ ]?[0-9]{3,}|[0-9a-f]{8}[0-9a-f-]*)$"


def dependent_rows(seen: Evidence) -> Iterator[Doubt]:
    ids, size = _repeated_ids(seen), len(seen.truth)
    remedies = [(option("--cluster", each.name), "take them as dependent") for each in ids[:3]]
    if ids:
        name = ids[0].name
        evidence = f"{name} repeats: {size:,} rows, {len(ids[0].levels[0]):,} values."
        if cluster := seen.sample.design.cluster_column:
            evidence += f" It joins rows that --cluster {cluster} holds apart."
        evidence += " Rows of one case are not independent."
        said = message("Rows with the same {column} are independent cases.", column=quoted(name))
        yield doubt("independent", name, evidence, remedies, "they are different cases", said)
    elif seen.sample.clusters is None and seen.settings.weight is None:
        yield from islice(chain(_copies(seen), _shared_stems(seen)), 1)
    yield from _crossed_columns(seen, ids)


def _copies(seen: Evidence) -> Iterator[Doubt]:
    model = seen.sample.models[0]
    keys = [(c.name, c.numbers) for c in seen.unused if not model.has_scores and c.is_measurement]
    if model.has_scores:
        score = model.score if model.score is not None else np.asarray(model.proba)[:, 0]
        score = score if model.present is None else np.where(model.present, score, np.nan)
        keys = [(model.score_columns[0], score)]
    for name, key in keys[:3]:
        for by in filter(None, (*seen.sample.groupings, seen.sample.sites)):
            key = np.where(
                np.isnan(key), np.nan, ranks(key) + by.codes
            )  # no copy changes its group
        if are_copies(key, seen.truth):
            first = first_rows(key)
            again = (first != np.arange(len(key))) & (seen.truth == seen.truth[first])
            rows = listed(seen.row_numbers[again], 3)
            yield doubt(
                "independent",
                name,
                f"Rows repeat more often than chance explains: {again.sum():,} of {len(key):,} "
                f"have the truth and {name} of an earlier row (rows {rows}). "
                "Copies make every interval too narrow: remove them.",
                [(option("--cluster", name), "take the rows with one value as one case")],
                "they are different cases",
                message("Rows with the same {column} are independent cases.", column=quoted(name)),
            )
            return


def _shared_stems(seen: Evidence) -> Iterator[Doubt]:
    """Ids such as P012_3 or case7/slice2.png differ in every row, and start with the case's."""
    for column in seen.unused:
        has_parts = to_mask(pc.match_substring_regex(column.glance, STEM))
        if column.is_numeric or len(has_parts) < 2 * FEWEST_IDS or not has_parts.all():
            continue
        if not is_text(column.column) or column.named(names.CATEGORY):
            continue
        stems = Unused("", pc.replace_substring_regex(column.column, STEM, r"\1"))
        if _is_repeated_id(stems, seen, by_form=False):
            yield doubt(
                "independent",
                column.name,
                f"{column.name} starts alike in rows that are alike: {len(seen.truth):,} rows, "
                f"{len(stems.levels[0]):,} beginnings such as {quoted(stems.glance[0].as_py())}. "
                "If those are the cases, give them a column, and name it with --cluster.",
                [],
                "they are different cases",
                message("Each {column} is an independent case.", column=quoted(column.name)),
            )


def _repeated_ids(seen: Evidence) -> list[Unused]:
    """Those that are named like a person first, and then the coarsest."""
    found = [each for each in seen.unused if _is_repeated_id(each, seen)]
    if seen.sample.clusters is not None:
        clusters = seen.sample.clusters[seen.rows]
        found = [each for each in found if _joins(each, clusters, seen.truth)]
    return sorted(found, key=lambda each: (not each.named(names.SUBJECT), len(each.levels[0])))


def _is_repeated_id(column: Unused, seen: Evidence, by_form: bool = True) -> bool:
    is_subject = column.named(names.SUBJECT)
    if len(column.glance) < FEWEST_SUBJECTS or (column.is_measurement and not is_subject):
        return False
    texts, codes = column.levels
    sizes = np.bincount(codes + 1)[1:]
    if sizes.max() == 1:
        return False
    if is_subject and (len(sizes) >= 10 or not column.is_numeric or np.ptp(sizes) == 0):
        return True
    fewest = FEWEST_IDS if sizes.mean() > MOST_ROWS_OF_AN_ID else FEWEST_VALUES
    if len(sizes) < fewest or column.named(names.READER):
        return False
    is_category, rows_each = column.named(names.CATEGORY), sizes.mean()
    # Ids have about as many rows each, where a few diagnoses or postcodes have most of the rows.
    is_even = by_form and sizes.var() <= rows_each
    are_codes = (
        is_even
        and len(sizes) >= FEWEST_IDS
        and to_mask(pc.match_substring_regex(column.glance, CODE)).mean() > 0.9
    )
    if (
        not is_category
        and rows_each <= MOST_ROWS_OF_AN_ID
        and (column.named(names.ID) or are_codes)
    ):
        return True
    are_words = to_mask(pc.match_substring_regex(column.glance, r"\d")).mean() < 0.9
    one_truth = _is_constant_within(seen.truth, codes)
    if is_category and not (one_truth and rows_each <= MOST_ROWS_OF_A_WORD):
        return False
    if are_words and not (one_truth or rows_each <= MOST_ROWS_OF_A_WORD):
        return False
    # In a file that is sorted by its truth, only the even blocks show the cases.
    in_blocks = np.count_nonzero(np.diff(codes)) == len(sizes) - 1 and sizes.min() > 1
    if in_blocks and len(sizes) >= FEWEST_IDS and is_even and one_truth and not is_category:
        return True
    if column.is_numeric:
        return depend(column.numbers, seen.truth, seen.output)
    place = to_numpy(pc.rank(texts).cast("float64"), np.float64)
    return depend(np.append(place, np.nan)[codes], seen.truth, seen.output)


def _is_constant_within(values: Codes, groups: Codes) -> bool:
    some = np.zeros(groups.max() + 2, values.dtype)
    some[groups] = values
    return bool((some[groups] == values)[groups >= 0].all())


def _joins(column: Unused, clusters: Codes, truth: Codes) -> bool:
    """Whole clusters, as a patient joins two eyes; or across them, as a case joins its readers.

    Numbers that start again in each cluster cross them too, but their truth differs.
    """
    ids = column.levels[1]
    if not column.named(names.SUBJECT) or _is_constant_within(clusters, ids):
        return False
    return _is_constant_within(ids, clusters) or _is_constant_within(truth, ids)


def _crossed_columns(seen: Evidence, ids: list[Unused]) -> Iterator[Doubt]:
    """Each case stands once for each reader, or for each model that was tried."""
    if seen.sample.clusters is not None:
        cases, also = seen.sample.clusters[seen.rows], ""
    elif ids:
        cases, also = np.maximum(ids[0].levels[1], 0), option("--cluster", ids[0].name) + " "
    else:
        return
    if seen.settings.time or not _is_constant_within(seen.truth, cases):
        return
    variants = []
    for column in seen.unused:
        levels = column.few_levels(MOST_READERS)
        if len(levels) < 2 or _is_constant_within(codes := column.levels[1], cases):
            continue
        cells = np.unique(cases.astype(np.int64) * (len(levels) + 1) + codes).size
        is_crossed = cells >= 0.8 * len(levels) * (int(cases.max()) + 1)
        if column.named(names.READER):
            yield from _fixed_readers(column, levels, also, seen)
        elif is_crossed and column.named(names.VARIANT):
            variants.append((column.name, levels))
        elif is_crossed and _may_be_readers(column, levels) and _levels_differ(codes, cases, seen):
            yield from _fixed_readers(column, levels, also, seen)
    if variants:
        columns = [name for name, _ in variants]
        yield doubt(
            "one-model",
            columns[0],
            f"Each case stands once for each value of {', '.join(columns)} "
            f"({listed(variants[0][1], 5)}). The rows seem to pool several models.",
            [(_first_of(variants), "audit one of them: put in the values of yours")],
            "all rows come from the one audited model",
            message("All values of {column} belong to one model.", column=listed(columns)),
        )


def _may_be_readers(column: Unused, levels: list[str]) -> bool:
    """Two levels are more often eyes or views, and uneven numbers are doses or days."""
    if len(levels) < 3 or column.named(names.CATEGORY) or column.named(names.OCCASION):
        return False
    return not column.is_numeric or bool((np.diff(np.unique(column.numbers)) == 1).all())


def _first_of(variants: list[tuple[str, list[str]]]) -> str:
    return " ".join(option("--where", f"{name}={levels[0]}") for name, levels in variants)


def _fixed_readers(column: Unused, levels: list[str], also: str, seen: Evidence) -> Iterator[Doubt]:
    if seen.sample.readers:
        return
    yield doubt(
        "fixed-readers",
        column.name,
        f"The cases are read by {len(levels)} values of {column.name} ({listed(levels, 5)}). "
        "Intervals that ignore how readers differ hold for these readers only.",
        [
            (also + option("--reader", column.name), "take the readers as a sample too"),
            (_first_of([(column.name, levels)]), "audit one of them"),
        ],
        "the results are for these readers only",
        message("The results hold only for these values of {column}.", column=quoted(column.name)),
    )


def _levels_differ(codes: Codes, cases: Codes, seen: Evidence) -> bool:
    """Two-way analysis of variance within each true class: do the levels call cases differently?"""
    rank: Floats = ranks(seen.output)
    residual = rank - (np.bincount(cases, rank) / np.maximum(np.bincount(cases), 1))[cases]
    cell = (codes + 1) * 2 + np.minimum(seen.truth, 1)
    sizes = np.maximum(np.bincount(cell), 1)
    between, freedom = (np.bincount(cell, residual) ** 2 / sizes).sum(), 2 * int(codes.max())
    error = (residual @ residual - between) / max(len(cell) - int(cases.max()) - 1 - freedom, 1)
    return bool(between > error * (freedom + 5 * (2 * freedom) ** 0.5) + 1e-9)

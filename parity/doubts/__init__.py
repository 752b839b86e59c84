"""Questions about the input. Each stops the audit until an option settles it."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyarrow as pa

from parity.doubts import dependence, labels, options, rows, scores, weights
from parity.doubts.evidence import Evidence, worth_reading
from parity.doubts.follow_up import reversed_status, unused_follow_up
from parity.doubts.reading import of_reading
from parity.doubts.settling import WORDS, settle
from parity.load import read
from parity.load.ambiguities import Ambiguity
from parity.model.doubt import Doubt
from parity.model.errors import InputError
from parity.model.sample import Sample
from parity.model.settings import Settings

__all__ = ["RULES", "WORDS", "questioned", "settle"]

Rule = Callable[[Evidence], Iterable[Doubt]]

OF_ROWS: Sequence[Rule] = (
    rows.training_rows,
    rows.summary_rows,
    dependence.dependent_rows,
    weights.unused_weights,
    unused_follow_up,
    reversed_status,
    labels.labels_for_missing,
    labels.second_spellings,
    labels.second_spellings_of_groups,
    labels.sets_as_classes,
    scores.codes_among_scores,
    scores.nearly_probabilities,
    scores.threshold_off_scale,
    scores.confidence_as_score,
    scores.logits_as_probabilities,
    scores.labels_of_another_model,
    scores.reversed_scores,
    options.given_twice,
    options.too_few_replicates,
)
OF_A_MATRIX: Sequence[Rule] = (options.other_axis,)
RULES = (*OF_ROWS, *OF_A_MATRIX)


def questioned(data: object, settings: Settings, join: object = None) -> tuple[Sample, list[Doubt]]:
    """The sample in `data`, and every doubt about it."""
    noticed: list[Ambiguity] = []
    try:
        seen = Evidence(read(data, settings, join, worth_reading, noticed), settings)
    except InputError as error:
        try:
            settle(list(of_reading(noticed, settings)), settings)
        except InputError as asked:  # The other reading of the file may end the error.
            raise InputError(f"{error}\n\n{asked}", asked.doubts) from None
        raise
    rules = OF_ROWS if seen.sample.counts is None else OF_A_MATRIX
    with np.errstate(all="ignore"):  # An unused column may hold any number at all.
        found = [doubt for rule in rules for doubt in rule(seen)]
    pa.default_memory_pool().release_unused()  # or it would hold on to several times the file
    return seen.sample, [*of_reading(noticed, settings), *found]

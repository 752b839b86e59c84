"""Which worker gets which batch."""

import numpy as np

from parity.load import load
from parity.model.settings import Settings
from parity.pipeline import Plan
from parity.reference.batches import Queue, batches


def planned():
    random, settings = np.random.default_rng(1), Settings(truth="y", score=("p",))
    rows = {"y": random.integers(2, size=50), "p": random.random(50)}
    return batches(Plan(load(rows, settings), settings).tasks)


def test_one_worker_loads_yardstick_and_then_helps_with_the_longest():
    found = planned()
    queue = Queue(found)
    assert found[queue.take(first_worker=False)].calls("pROC::")
    taken = []
    while queue:
        taken.append(queue.take(first_worker=True))
    assert len({*taken}) == len(taken) == len(found) - 1
    loading = sum(found[number].calls("yardstick::") for number in taken)
    assert all(found[number].calls("yardstick::") for number in taken[:loading])
    assert found[taken[loading]].calls("stats::glm")
    assert found[taken[loading + 1]].calls("stats::lowess")

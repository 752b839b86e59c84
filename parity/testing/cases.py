"""Small seeded data sets: ordinary ones, and those on which metric code goes wrong."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from parity.model.sample import Floats, Integers

ORDINARY_SIZES = (12, 25, 40, 150)


@dataclass(frozen=True, eq=False)
class Example:
    name: str
    truth: Integers
    proba: Floats
    """A column for each class. The prediction is the likeliest class, or 1 of two that tie."""

    @property
    def classes(self) -> int:
        return int(self.proba.shape[1])

    @property
    def predicted(self) -> Integers:
        chosen = self.proba[:, 1] >= 0.5 if self.classes == 2 else self.proba.argmax(axis=1)
        return np.asarray(chosen, np.int64)

    @property
    def scores(self) -> Floats:
        return self.proba[:, 1] if self.classes == 2 else self.proba

    @property
    def shows_every_class(self) -> bool:
        """A function cannot know of a third class that is in neither of its arguments."""
        return self.classes == 2 or len({*self.truth, *self.predicted}) == self.classes

    def only(self, rows: Any) -> Self:
        return replace(self, truth=self.truth[rows], proba=self.proba[rows])


def cases(classes: int, seed: int, threshold: float | None) -> list[Example]:
    found = _cases(classes, np.random.default_rng(seed), threshold)
    return [case for case in found if case.shows_every_class]


def _cases(classes: int, random: np.random.Generator, threshold: float | None) -> Iterator[Example]:
    last = classes - 1
    everyone = np.arange(classes)

    def labels(sizes: Any) -> Integers:
        return random.permutation(np.repeat(everyone, sizes))

    def mixed(rows: int) -> Integers:
        return labels(2 + random.multinomial(rows, random.dirichlet(np.full(classes, 3))))

    def guessed(truth: Integers, skill: float = 0.6) -> Integers:
        return np.where(
            random.random(len(truth)) < skill, truth, random.choice(classes, len(truth))
        )

    def case(name: str, truth: Integers, predicted: Integers, parts: int = 1000) -> Example:
        """Probabilities are whole `parts`, none 0, with more than half on the prediction."""
        spare = parts - parts // 2 - classes
        shares = random.dirichlet(np.full(classes, 0.7), len(truth))
        counts = 1 + random.multinomial(spare, shares)
        counts[np.arange(len(truth)), predicted] += parts // 2
        return Example(name, truth, counts / parts)

    for rows in ORDINARY_SIZES:
        truth = mixed(rows)
        yield case("ordinary", truth, guessed(truth))
    truth = mixed(30)
    yield case("tied scores", truth, guessed(truth), parts=10 * (1 + classes // 4))
    yield Example("all scores equal", truth, np.full((len(truth), classes), 1 / classes))
    if classes == 2:
        cut = 0.5 if threshold is None else threshold
        truth = labels([9, 6])
        scores = np.where(np.arange(15) % 3, case("", truth, guessed(truth)).scores, cut)
        yield Example("scores on the threshold", truth, np.column_stack([1 - scores, scores]))
    truth = mixed(10)
    yield case("perfect", truth, truth)
    yield case("all wrong", truth, (truth + 1) % classes)
    yield case("worse than chance", truth, guessed((truth + 1) % classes))
    yield case("a class never predicted", truth, guessed(truth) % last)
    yield case("one class always predicted", truth, np.full_like(truth, last))
    never_found = np.where(truth == last, 0, truth)
    never_found[np.flatnonzero(truth == 0)[0]] = last
    yield case("a class never found", truth, never_found)
    yield case("a class never true", truth % last, np.r_[last, guessed(truth)[1:]])
    for name, sizes in (
        ("one case of a class", [*[6] * last, 1]),
        ("heavy imbalance", [300, *[4] * last]),
        ("heavy imbalance the other way", [*[4] * last, 300]),
    ):
        truth = labels(sizes)
        yield case(name, truth, guessed(truth, 0.8))
    yield case("one row of each class", everyone, everyone)
    yield case("one row", np.array([last]), np.array([last]))

"""R's default random stream, so that the engine draws R's resamples with no help from R.

R uses the Mersenne Twister, as NumPy does; only the seeding and the use of the words differ.
"""

import numpy as np
from numpy.typing import NDArray

from parity.model.sample import Floats

Words = NDArray[np.uint32]

STATE_WORDS = 624
SEEDING_STEPS_DISCARDED = 51
WORDS_AT_ONCE = 1 << 18


class RStream:
    """The stream after `set.seed(seed)` with R's default generator and rejection sampling."""

    def __init__(self, seed: int) -> None:
        steps, value = [], seed % 2**32
        for _ in range(SEEDING_STEPS_DISCARDED + STATE_WORDS):
            value = (69069 * value + 1) % 2**32
            steps.append(value)
        key = np.array(steps[SEEDING_STEPS_DISCARDED:], dtype=np.uint32)
        twister = np.random.MT19937(0)
        twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": STATE_WORDS}}
        self._generator = np.random.Generator(twister)
        self._unused: Words = np.empty(0, dtype=np.uint32)

    def _peek(self, count: int) -> Words:
        if len(self._unused) < count:
            fresh = self._generator.integers(2**32, size=max(count, WORDS_AT_ONCE), dtype=np.uint32)
            self._unused = np.concatenate([self._unused, fresh])
        return self._unused[:count]

    def uniforms(self, count: int) -> Floats:
        """`runif(count)`. R never returns 0, and gives half a step in its place."""
        words = self._peek(count)
        self._unused = self._unused[count:]
        return np.where(words == 0, 0.5 / (2**32 - 1), words / 2**32)

    def times_drawn(self, size: int) -> NDArray[np.intp]:
        """`tabulate(sample.int(size, size, replace = TRUE), size)`.

        R draws below a power of two, and again if that is too large. Counting every try and
        dropping the counts that are too high is quicker than picking out the accepted ones.
        """
        bits = (size - 1).bit_length()
        words_per_try, margin = bits // 16 + 1, 4 * int(2 ** (bits / 2)) + 16
        while True:
            halves = self._peek((2**bits + margin) * words_per_try) >> np.uint32(16)
            tries = halves if words_per_try == 1 else halves[::2] << 16 | halves[1::2]
            tries &= 2**bits - 1
            accepted, sure = tries < size, max(0, 2**bits - margin)
            lacking, later = size - np.count_nonzero(accepted[:sure]), accepted[sure:].nonzero()[0]
            if 0 < lacking <= len(later):
                used = sure + int(later[lacking - 1]) + 1
                self._unused = self._unused[used * words_per_try :]
                return np.bincount(tries[:used], minlength=size)[:size]
            margin *= 2

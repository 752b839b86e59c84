"""Cleveland's (1979) locally weighted regression, without its robustness steps.

The line is fitted at about a hundred anchors and interpolated between them. Rows are sorted by x.
"""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parity.model.sample import Floats

SPAN = 2 / 3
ANCHOR_STEP = 0.01
"""As a share of the range of x."""
RIM = 0.001
"""Cleveland gives full weight within this share of the radius, and none in as much at the rim."""
FLAT = 0.001
"""A neighbourhood narrower than this share of the range of x gets a mean in place of a line."""
NODES = np.cos(np.pi * (np.arange(12) + 0.5) / 12)
"""Enough for polynomials of degree 11: the tricube, of degree 9, times the square of a line."""


class Windows(NamedTuple):
    anchors: Floats
    radii: Floats
    """The distance from each anchor to the farthest of its neighbours."""

    @classmethod
    def of(cls, x: Floats, span: float = SPAN) -> "Windows":
        """Each anchor is the last row within a step of the one before, or else the next row."""
        anchors, step = [x[0]], ANCHOR_STEP * (x[-1] - x[0])
        while anchors[-1] < x[-1]:
            next_row, beyond = x.searchsorted([anchors[-1], anchors[-1] + step], "right")
            anchors.append(x[max(next_row, beyond - 1)])
        size = min(len(x), max(2, int(span * len(x) + 1e-7)))

        def radius(at: float) -> float:
            starts = range(len(x) - size)
            first = bisect_left(starts, True, key=lambda row: at - x[row] <= x[row + size] - at)
            return float(max(at - x[first], x[first + size - 1] - at))

        return cls(np.array(anchors), np.array([radius(at) for at in anchors]))

    def smoother(self, x: Floats, weights: Floats, loess: bool = False) -> Floats:
        """A row for each anchor: times the points' sums of weight × y, it gives the fit there.

        R's `loess` has the plain tricube, and fits a line wherever there is one.
        """
        offsets = x - self.anchors[:, None]
        radii, extent = self.radii[:, None], self.anchors[-1] - self.anchors[0]
        distances = np.abs(offsets)
        inside = distances <= (1 - RIM) * radii
        scaled = np.minimum(distances / np.where(radii > 0, radii, 1), 1)
        kernel = 1 - scaled * scaled * scaled
        kernel *= kernel * kernel
        if loess:
            kernel = np.where(radii > 0, kernel, inside)
        else:
            kernel = np.where(distances <= RIM * radii, 1, kernel * inside)
        kernel /= (kernel @ weights)[:, None]
        offsets /= extent or 1
        centres = (kernel * offsets) @ weights
        offsets -= centres[:, None]
        spreads = (kernel * offsets * offsets) @ weights
        if loess:
            reach = np.where(inside, x, -np.inf).max(1) - np.where(inside, x, np.inf).min(1)
            sloped = reach > FLAT * extent
        else:
            sloped = spreads > FLAT**2
        spreads = np.where(sloped, spreads, np.inf)
        return np.asarray(kernel * (1 - offsets * (centres / spreads)[:, None]))

    def fit(self, x: Floats, y: Floats, weights: Floats | None = None) -> Floats:
        """At the anchors: as R's `lowess(iter = 0)`, and with weights as its `loess`."""
        loess = weights is not None
        sums = np.stack([np.ones_like(x), y] if weights is None else [weights, weights * y])
        rims = (0, 1) if loess else (RIM, 1 - RIM)
        joints = [self.anchors + side * rim * self.radii for side in (-1, 1) for rim in rims]
        if len(x) > len(NODES) * 4 * len(self.anchors):
            x, sums = _condensed(x, sums, np.concatenate(joints))
        return np.asarray(self.smoother(x, sums[0], loess) @ sums[1])


def _condensed(x: Floats, sums: Floats, joints: Floats) -> tuple[Floats, Floats]:
    """A few points that give the same fits as all the rows, so that the cost stays linear.

    Between two joints, every anchor's kernel is one polynomial. The rows there can therefore be
    replaced by any points that have the same moments.
    """
    cuts = np.r_[0, x.searchsorted(joints), x.searchsorted(joints, "right"), len(x)]
    cuts = np.unique(np.r_[cuts, np.arange(0, len(x), 1 << 14)])  # short pieces stay in the cache
    middles, halves = (x[cuts[1:] - 1] + x[cuts[:-1]]) / 2, (x[cuts[1:] - 1] - x[cuts[:-1]]) / 2
    moments = np.zeros((len(middles), len(NODES), 2))
    for piece, (start, end) in enumerate(pairwise(cuts)):
        powers = np.ones((len(NODES), end - start))
        powers[1] = (x[start:end] - middles[piece]) / (halves[piece] or 1)
        for power in range(2, len(NODES)):
            np.multiply(powers[power - 1], powers[1], out=powers[power])
        moments[piece] = powers @ sums[:, start:end].T
    at_nodes = np.linalg.inv(np.vander(NODES, increasing=True).T) @ moments
    return (middles[:, None] + halves[:, None] * NODES).ravel(), at_nodes.reshape(-1, 2).T


def quadratic_loess(x: Floats, y: Floats, span: float) -> Floats:
    """The fitted values of R's `loess` by default (Cleveland and Grosse, 1991): parabolas at the
    corners of cells that are halved until they are small, and cubic curves between them."""
    from scipy.interpolate import CubicHermiteSpline  # slow to import, and seldom needed

    steps = np.flatnonzero(np.diff(x)) + 1

    def cuts(start: int, end: int) -> list[float]:
        inner = steps[(steps > start) & (steps < end)]
        if end - start <= int(len(x) * span * 0.2) or not len(inner):
            return []
        at = inner[np.abs(inner - (start + end + 1) // 2 - 0.25).argmin()]
        return [*cuts(start, at), x[at - 1], *cuts(at, end)]

    def parabola(at: float) -> Floats:
        distances = np.abs(x - at)
        radius = np.sort(distances)[max(int(len(x) * span + 1e-5), 1) - 1] or 1
        roots = (1 - np.minimum(distances / radius, 1) ** 3) ** 1.5
        terms = np.vander(x - at, 3, increasing=True) * roots[:, None]
        return np.asarray(np.linalg.lstsq(terms, y * roots, rcond=None)[0][:2])

    margin = 0.005 * max(x[-1] - x[0], 1e-10)
    corners = [x[0] - margin, *cuts(0, len(x)), x[-1] + margin]
    return np.asarray(CubicHermiteSpline(corners, *np.transpose([*map(parabola, corners)]))(x))

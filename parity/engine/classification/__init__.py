"""The measures: small pure functions of tallies, each known by its name."""

from parity.engine.classification import (  # noqa: F401 (importing a module registers its measures)
    by_class,
    calibration,
    calibration_curves,
    design,
    points,
    probabilities,
    roc,
    table,
)
from parity.engine.classification.averages import measure

__all__ = ["measure"]

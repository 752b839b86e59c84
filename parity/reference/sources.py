"""The R code. The bridge and the reviewer's script both run these files."""

from pathlib import Path

FOLDER = Path(__file__).parent / "r"
ROOMS = ("classification", "inference", "survival", "pooling")
# These define what the other files call while they are read.
FIRST = ("audit.R", "tasks.R", "classification/table.R", "classification/roc.R")
STATISTICS = tuple(
    dict.fromkeys(
        [FOLDER / name for name in FIRST]
        + [path for room in ROOMS for path in sorted((FOLDER / room).glob("*.R"))]
    )
)
BRIDGE = FOLDER / "bridge.R"
ORIGINAL = FOLDER / "original.R"

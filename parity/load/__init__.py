"""Files and frames in, a checked Sample out."""

from parity.load.entry import load

__all__ = ["load"]

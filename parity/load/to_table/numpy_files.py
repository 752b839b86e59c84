"""NumPy's .npy and .npz files. Pickled objects are never loaded, since they can run code."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from parity.load.journal import Journal
from parity.load.table import Table
from parity.load.to_table import frames
from parity.load.to_table.damaged_files import refusing_damage
from parity.load.to_table.header import numbered
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings


def numpy_table(data: bytes, settings: Settings, journal: Journal) -> Table:
    saved = numpy_arrays(data, journal)
    if not isinstance(saved, np.ndarray):

        def named_array(position: int) -> Any:
            with _reading(journal):
                return saved[saved.files[position]]

        return frames.table_of(saved.files, named_array, settings)
    if saved.dtype.names:
        return frames.table(saved, settings)
    if saved.ndim not in (1, 2):
        raise InputError(
            f"{journal.name} holds an array of shape {saved.shape}, which has no columns. Save a "
            "row for each case with numpy.column_stack, or named arrays with numpy.savez."
        )
    columns = np.atleast_2d(saved.T)
    names = numbered(len(columns))
    if settings.header:
        journal.step(message("The array's columns were named by position, counted from 0."))
        names = [str(position) for position in range(len(columns))]
    return frames.table_of(names, columns.__getitem__, settings, len(saved))


def numpy_arrays(data: bytes, journal: Journal) -> Any:
    """The only array of the file, or else the archive of all."""
    with _reading(journal):
        saved = np.load(io.BytesIO(data), allow_pickle=False)
        return saved if isinstance(saved, np.ndarray) or len(saved) > 1 else saved[saved.files[0]]


@contextmanager
def _reading(journal: Journal) -> Iterator[None]:
    with refusing_damage("NumPy data", journal):
        try:
            yield
        except ValueError as error:
            if "Object arrays" not in str(error):
                raise
            raise InputError(
                f"{journal.name} holds Python objects, which are not read because loading them "
                "can run code. Save text with .astype(str), or save the data as CSV."
            ) from None

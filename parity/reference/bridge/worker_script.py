"""The process in which rpy2 and R run. A standalone script: it imports nothing from parity.

A frame, in either direction, is the length of a JSON header, the header, and raw vectors. In the
header's body, {"$vector": i} stands for the i-th vector.
"""

import ctypes
import json
import os
import queue
import shutil
import signal
import struct
import sys
import threading
import traceback
from pathlib import Path
from typing import IO, Any

LENGTH = struct.Struct("<Q")
Frame = tuple[Any, list[bytes]]


def read_frame(stream: IO[bytes]) -> Frame:
    def exactly(size: int) -> bytes:
        data = stream.read(size)
        if len(data) < size:
            raise EOFError
        return data

    header = json.loads(exactly(LENGTH.unpack(exactly(LENGTH.size))[0]))
    return header["body"], [exactly(size) for size in header["sizes"]]


def write_frame(stream: IO[bytes], body: Any, vectors: list[memoryview]) -> None:
    header = json.dumps({"body": body, "sizes": [each.nbytes for each in vectors]}).encode()
    stream.write(LENGTH.pack(len(header)) + header)
    for vector in vectors:
        stream.write(vector)
    stream.flush()


def listen(pipe: IO[bytes], requests: "queue.SimpleQueue[Frame]", scratch: Path) -> None:
    """The pipe closes when the parent ends, however it ends. R must not outlive it."""
    try:
        while True:
            requests.put(read_frame(pipe))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        if sys.platform != "win32" and os.getpgid(0) == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(0)


def to_r(r: Any, value: Any, vectors: list[bytes]) -> Any:
    if isinstance(value, dict) and "$vector" in value:
        kind = {"i": r.IntSexpVector, "d": r.FloatSexpVector}[value["type"]]
        view = memoryview(vectors[value["$vector"]]).cast(value["type"])
        vector = kind.from_memoryview(view) if len(view) else kind([])
        if len(value["shape"]) > 1:
            vector.do_slot_assign("dim", r.IntSexpVector(value["shape"]))
        return vector
    if isinstance(value, dict):
        items = {name: to_r(r, item, vectors) for name, item in value.items() if item is not None}
        return r.baseenv["list"](**items)
    items_in_order = value if isinstance(value, list) else [value]
    for python_type, kind in (
        (bool, r.BoolSexpVector),
        (int, r.IntSexpVector),
        (float, r.FloatSexpVector),
        (str, r.StrSexpVector),
    ):
        if items_in_order and all(isinstance(item, python_type) for item in items_in_order):
            return kind(items_in_order)
    return r.baseenv["list"](*(to_r(r, item, vectors) for item in items_in_order))


def bytes_of(doubles: Any) -> memoryview:
    """Not by rpy2's memoryview(): each call drops a reference to None, and Python 3.11 dies."""
    if not len(doubles):
        return memoryview(b"")
    address = ctypes.addressof(ctypes.c_double.from_buffer(doubles.__array_interface__["data"]))
    return memoryview((ctypes.c_char * (8 * len(doubles))).from_address(address))


def from_r(r: Any, value: Any, vectors: list[memoryview]) -> Any:
    if isinstance(value, r.FloatSexpVector):
        vectors.append(bytes_of(value))
        return {"$vector": len(vectors) - 1}
    if isinstance(value, r.StrSexpVector):
        return [None if item is r.NA_Character else item for item in value]
    items = [from_r(r, item, vectors) for item in value]
    return items if value.names is r.NULL else dict(zip(value.names, items, strict=True))


def main() -> None:
    start = json.loads(sys.argv[1])
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever R prints must stay out of the replies
    pipe = os.fdopen(os.dup(0), "rb")
    # On Windows, loading a Fortran library waits for any thread that is reading standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: queue.SimpleQueue[Frame] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(pipe, requests, Path.cwd()), daemon=True).start()

    from importlib.metadata import version

    from rpy2 import situation

    # rpy2 would start a further R to ask for a path that it never uses.
    situation.r_ld_library_path_from_subprocess = lambda _: ""

    from rpy2 import rinterface as r
    from rpy2.rinterface_lib import embedded

    embedded.set_initoptions(("parity", "--quiet", "--no-save", *start["options"]))
    r.initr(interactive=False)
    for source in start["sources"]:
        r.evalr(Path(source).read_text(encoding="utf-8"))
    call = r.globalenv["bridge_call"]
    write_frame(replies, {"result": {"rpy2": version("rpy2")}}, [])
    while True:
        body, received = requests.get()
        arguments = to_r(r, body["arguments"], received)
        del received
        result = call(body["name"], arguments)
        vectors: list[memoryview] = []
        write_frame(replies, from_r(r, result, vectors), vectors)
        del arguments, result, vectors


if __name__ == "__main__":
    try:
        main()
    except BaseException:
        traceback.print_exc(limit=-2)
        os._exit(1)  # an orderly exit would wait for the thread that reads the pipe

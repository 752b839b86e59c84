"""Warm R workers, kept between audits. An audit has its workers to itself."""

import atexit
import os
import threading

from parity.reference.bridge.worker import Worker
from parity.reference.runtime import Runtime

MOST_IDLE = 4

_lock = threading.Lock()
_idle: list[Worker] = []
_started: set[Worker] = set()


def take(runtime: Runtime, *, first: bool = True) -> Worker:
    """An audit's first worker loads yardstick, so it is one that has done so, if there is one."""
    with _lock:
        fitting = [worker for worker in _idle if worker.runtime == runtime and worker.alive]
        if fitting:
            worker = max(fitting, key=lambda each: each.has_loaded == first)
            _idle.remove(worker)
            return worker
        worker = Worker(runtime)
        _started.add(worker)
        return worker


def give_back(worker: Worker) -> None:
    with _lock:
        _idle.append(worker)
        spare = [each for each in _idle if not each.alive] or _idle[:-MOST_IDLE]
        for each in spare:
            _idle.remove(each)
            _started.discard(each)
    for each in spare:
        each.close()


@atexit.register
def shut_down() -> None:
    with _lock:
        workers = list(_started)
        _started.clear()
        _idle.clear()
    for worker in workers:
        worker.kill()


def _forget_after_fork() -> None:
    """A forked child must neither talk to its parent's workers nor keep their pipes open."""
    global _lock
    _lock = threading.Lock()
    with open(os.devnull, "rb+") as nowhere:  # noqa: PTH123
        for worker in _started:
            if worker.process.stdin and not worker.process.stdin.closed:
                os.dup2(nowhere.fileno(), worker.process.stdin.fileno())
    _started.clear()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_after_fork)

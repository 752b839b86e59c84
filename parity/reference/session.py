"""One audit's work in R, shared out among workers while Python does its own."""

import os
import threading
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from parity.model.machine import Machine
from parity.model.package import Package
from parity.model.progress import Progress
from parity.reference.bridge import pool
from parity.reference.bridge.worker import RError, Worker
from parity.reference.install import add_on, choice
from parity.reference.runtime import Runtime, Unavailable

# R starts before NumPy is imported and the file is read, so the rest is imported on use.
if TYPE_CHECKING:
    from parity.model.readings import Readings
    from parity.model.sample import Sample
    from parity.model.settings import Settings
    from parity.model.task import Task
    from parity.reference.batches import Batch, Queue

# Work is counted in rows times batches. Above this, a further worker repays its start.
WORK_FOR_A_WORKER = 400_000
WORK_OF_ANY_BATCH = 2000
BYTES_PER_ROW, BYTES_PER_WORKER = 400, 800_000_000
MOST_WORKERS = 8
MOST_RESTARTS = 2
SECONDS_BETWEEN_LOOKS = 0.25

Answer = dict[str, Any]


class Session:
    """Enter it as early as possible, `begin` once the rows are read, then `finish`."""

    def __init__(self, machine: Machine, progress: Progress) -> None:
        self._machine, self._progress = machine, progress
        self._runtime: Runtime | None = None
        self._unavailable: str | None = None
        self._threads: list[threading.Thread] = []
        self._busy: set[Worker] = set()
        self._lock = threading.Lock()
        self._begun = threading.Event()
        self._audit: dict[str, Any] | None = None
        self._batches: list[Batch] = []
        self._waiting: Queue | None = None
        self._question: tuple[str, dict[str, Any]] | None = None
        self._answer: Answer | None = None
        self._add_on: list[str] = []
        self._outcomes: dict[int, dict[str, Any]] = {}
        self._versions: dict[str, str] = {}
        self._packages: tuple[Package, ...] = ()
        self._session_info = ""
        self._losses: list[str] = []
        self._running: dict[Worker, tuple[int, int]] = {}

    def __enter__(self) -> Self:
        try:
            self._runtime = choice.at_hand(self._machine)
            if self._runtime:
                self._add_worker(self._runtime)
        except Unavailable as why:
            self._unavailable = str(why)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        with self._lock:
            interrupted = self._audit is not None or isinstance(error, KeyboardInterrupt)
            self._audit = self._waiting = None
            # After bad input the worker has seen no rows, and may stay warm for the next try.
            for worker in self._busy if interrupted else ():
                worker.kill()
        self._begun.set()

    def begin(self, sample: "Sample", settings: "Settings", tasks: "list[Task]") -> None:
        from parity.model.layout import Layout
        from parity.reference.batches import Queue, batches, r_audit

        self._batches, self._layout = batches(tasks), Layout.of(sample)
        self._waiting = Queue(self._batches)
        self._add_on = add_on.called_by(task.r_function for task in tasks)
        try:
            if not self._unavailable:
                self._runtime = self._runtime or choice.obtain(self._machine, self._progress)
                if self._add_on:
                    add_on.provide(self._runtime, self._machine.offline, self._progress)
                self._audit = r_audit(sample, settings)
                for _ in range(len(self._threads), self._worker_count(sample, settings)):
                    self._add_worker(self._runtime)
        except Unavailable as why:
            self._unavailable = str(why)
        self._begun.set()

    def finish(self) -> "Readings":
        from parity.reference.outcomes import gather

        with self._progress.step("Computing in R", sum(b.ticks for b in self._batches)) as advance:
            shown = 0
            for thread in self._threads:
                while thread.is_alive():
                    thread.join(SECONDS_BETWEEN_LOOKS)
                    advance((done := max(shown, self._ticks_done())) - shown)
                    shown = done
        versions = self._versions | ({"runtime": self._runtime.kind} if self._runtime else {})
        readings = gather(self._batches, self._outcomes, [self._unavailable, *self._losses])
        readings.versions = {name: found for name, found in versions.items() if found}
        readings.session_info, readings.packages = self._session_info, self._packages
        return readings

    def ask(self, function: str, **arguments: Any) -> Callable[[], Answer | None]:
        """One more call, put before `begin`. Collect its answer after `finish`, if R has one."""
        self._question = function, arguments
        return lambda: self._answer if self._outcomes else None

    def _ticks_done(self) -> int:
        with self._lock:
            finished = sum(self._batches[index].ticks for index in self._outcomes)
            return finished + sum(
                min(worker.ticks - before, self._batches[index].ticks)
                for worker, (index, before) in self._running.items()
            )

    def _worker_count(self, sample: "Sample", settings: "Settings") -> int:
        resamples = max(1, settings.bootstrap, settings.venkatraman)
        passes = sum(resamples if batch.ticks > 1 else 1 for batch in self._batches)
        work = (sample.size + WORK_OF_ANY_BATCH) * passes
        if work < 2 * WORK_FOR_A_WORKER:
            return 1
        import psutil

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        columns = len(sample.models) * (1 if sample.binary else len(sample.classes))
        each = BYTES_PER_WORKER + sample.size * (BYTES_PER_ROW + 24 * columns)
        fitting = psutil.virtual_memory().available // 3 // each
        return max(1, min(cores or 1, fitting, work // WORK_FOR_A_WORKER, MOST_WORKERS))

    def _add_worker(self, runtime: Runtime) -> None:
        first = not self._threads
        worker = pool.take(runtime, first=first)
        self._busy.add(worker)
        thread = threading.Thread(target=self._work, args=(worker, first), daemon=True)
        self._threads.append(thread)
        thread.start()

    def _work(self, worker: Worker, first: bool) -> None:
        """A batch that takes R down is not tried again, but a new R does the batches after it."""
        for restarts_left in range(MOST_RESTARTS, -1, -1):
            if not self._serve(worker, first) or not restarts_left:
                return
            self._begun.wait()
            with self._lock:
                if not self._waiting:
                    return
                try:
                    worker = pool.take(worker.runtime, first=first)
                except Unavailable:
                    return
                self._busy.add(worker)

    def _serve(self, worker: Worker, first: bool) -> bool:
        """Whether R was lost after it had shown that it can start."""
        timeout, index, was_warm = self._machine.timeout, None, worker.started
        try:
            self._versions = self._versions | worker.versions(timeout)
            if first:
                self._session_info = worker.session_info(timeout)
                self._packages = worker.packages(timeout)
            self._begun.wait()
            if audit := self._audit:
                if self._add_on:
                    self._versions |= add_on.versions(worker, self._add_on, timeout)
                    self._packages = worker.packages(timeout)
                if first and self._question:
                    (function, arguments), self._question, was_warm = self._question, None, True
                    self._answer = worker.call(function, timeout, **arguments)
                worker.call("bridge_begin", timeout, **audit)
                while (index := self._next_batch(first)) is not None:
                    self._run(worker, index)
                worker.call("bridge_end", timeout)
        except (Unavailable, RError) as why:
            self._losses.append(str(why))
            worker.kill()
            return was_warm or index is not None
        finally:
            with self._lock:
                self._busy.discard(worker)
            pool.give_back(worker)
        return False

    def _next_batch(self, first: bool) -> int | None:
        with self._lock:
            return self._waiting.take(first) if self._waiting else None

    def _run(self, worker: Worker, index: int) -> None:
        batch = self._batches[index]
        with self._lock:
            self._running[worker] = index, worker.ticks
        tasks = batch.columns(self._layout)
        outcome = worker.call("bridge_run", self._machine.timeout, tasks=tasks)
        outcome["error"] = [error and worker.with_mend(error) for error in outcome["error"]]
        with self._lock:
            self._outcomes[index] = outcome
            del self._running[worker]

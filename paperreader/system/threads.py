"""The two ways to work on other threads: one task after another, or several side by side."""

import queue
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

T = TypeVar("T")
Worker = TypeVar("Worker")
Item = TypeVar("Item")


class SerialWorker:
    """A thread that does one task at a time, in the order given.

    Unlike an executor's thread, it does not keep the program alive if a task hangs.
    """

    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
        self._tasks = queue.SimpleQueue()
        self._last: Future[Any] | None = None
        self._submitting = threading.Lock()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()  # what is queued is done, whoever stops waiting
        with self._submitting:
            if self._last is None:
                threading.Thread(target=self._serve, daemon=True).start()
            self._last = future
            self._tasks.put((work, future))
        return future

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for all submitted tasks, and return whether they ended within that time."""
        return self._last is None or bool(wait([self._last], seconds).done)

    def close(self) -> None:
        self._tasks.put(None)

    def _serve(self) -> None:
        while task := self._tasks.get():
            work, future = task
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)


def side_by_side(
    work: Callable[[Worker, Item], T], workers: Sequence[Worker], items: Iterable[Item]
) -> Generator[T, None, None]:
    """Yield `work(worker, item)` for each item, in order. Each worker does one item at a time.

    After an error, or when the generator is closed, no further item is started.
    """
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def with_idle_worker(item: Item) -> T:
        worker = idle.get()
        try:
            return work(worker, item)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(workers))
    try:
        yield from pool.map(with_idle_worker, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

"""Runs a summarizer over meetings, in this process or in several.

The standard pools do not fit: they cannot stop a busy worker on Ctrl-C, they outlive a killed
parent, and one worker's death fails every meeting that is waiting.
"""

import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection, wait

from tqdm import tqdm

from relextract.corpora.meeting import Meeting
from relextract.records.decisions import MeetingDecisions
from relextract.resources.cache import without_cache
from relextract.resources.errors import RelextractError, RelextractWarning, notice

Summarize = Callable[[Meeting], MeetingDecisions]
Outcome = MeetingDecisions | RelextractError

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def outcomes(
    summarizer: Summarize, meetings: Mapping[int, Meeting], jobs: int, cache: bool
) -> Generator[tuple[int, Outcome], None, None]:
    """Each meeting's key with its result or error, as they finish. Closing the generator ends the workers."""
    if min(jobs, len(meetings)) <= 1:
        yield from ((key, attempt(summarizer, meeting)) for key, meeting in meetings.items())
        return
    # Longest first, so that no worker is left alone with a long meeting at the end.
    waiting = deque(sorted(meetings, key=lambda key: -len(meetings[key].utterances)))
    settings = (pickle.dumps(summarizer), max(1, usable_cores() // min(jobs, len(meetings))), cache)
    workers: list[_Worker] = []
    busy: dict[Connection, tuple[_Worker, int]] = {}
    try:
        while len(workers) < min(jobs, len(meetings)):
            workers.append(_Worker(*settings))
        idle = workers.copy()
        while waiting or busy:
            while waiting and len(busy) < jobs:
                if not idle:  # One has died.
                    workers.append(_Worker(*settings))
                    idle.append(workers[-1])
                worker, key = idle.pop(), waiting.popleft()
                worker.give(meetings[key])
                busy[worker.connection] = worker, key
            ready = wait(list(busy))
            for worker, key in [busy.pop(connection) for connection in list(busy) if connection in ready]:
                yield key, worker.take()
                if worker.process.is_alive():
                    idle.append(worker)
    finally:
        for worker in workers:
            worker.stop()


def attempt(summarizer: Summarize, meeting: Meeting) -> Outcome:
    try:
        return summarizer(meeting)
    except RelextractError as error:
        return error
    except Exception as error:  # Whatever one meeting sets off, the others go through.
        return RelextractError(f"failed with {type(error).__name__}: {error}")


def attempt_with_notices(summarizer: Summarize, meeting: Meeting) -> tuple[Outcome, list[str]]:
    """For another process, whose notices the user would not see."""
    with warnings.catch_warnings(record=True, action="always", category=RelextractWarning) as caught:
        outcome = attempt(summarizer, meeting)
    return outcome, [str(w.message) for w in caught or () if w.category is RelextractWarning]


class _Worker:
    """A process that loads the models once and summarizes one meeting at a time."""

    def __init__(self, summarizer: bytes, threads: int, cache: bool) -> None:
        # Forking is unsafe once PyTorch has started threads, and Windows cannot fork.
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, summarizer, threads, cache), daemon=True)
        with _ignoring_interrupts():
            self.process.start()
        far_end.close()

    def give(self, meeting: Meeting) -> None:
        with suppress(OSError):  # `take` reports a worker that has died.
            self.connection.send(meeting)

    def take(self) -> Outcome:
        try:
            reply: tuple[Outcome, list[str]] = self.connection.recv()
        except (EOFError, OSError):
            self.stop()
            return RelextractError(
                f"its worker ended with status {self.process.exitcode}; if memory ran out, use fewer --jobs"
            )
        outcome, notices = reply
        for message in notices:
            notice(message)
        return outcome

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """A process started in the block ignores Ctrl-C from its first instruction, so it prints no traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _serve(connection: Connection, pickled: bytes, threads: int, cache: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The summarizer is unpickled after this, since numerical libraries read these when first imported.
    for variable in _THREAD_VARIABLES:
        os.environ.setdefault(variable, str(threads))
    summarizer = pickle.loads(pickled)
    sys.stderr = io.StringIO()  # The parent alone draws progress bars and prints notices.
    tqdm.set_lock(threading.RLock())  # Its own lock is a semaphore, which a stopped worker would leak.
    with nullcontext() if cache else without_cache(), suppress(EOFError, OSError):
        while True:
            meeting = connection.recv()
            connection.send(attempt_with_notices(summarizer, meeting))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

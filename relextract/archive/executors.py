"""Runs a summarizer over meetings on any `concurrent.futures` executor, such as a Dask cluster's."""

import logging
import threading
import uuid
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import Any

from relextract.archive.workers import Outcome, Summarize, attempt, attempt_with_notices
from relextract.corpora.meeting import Meeting
from relextract.records.decisions import MeetingDecisions
from relextract.resources.cache import without_cache
from relextract.resources.errors import InputError, RelextractError, ResourceError, notice
from relextract.resources.version import __version__

_MOST_PENDING = 512
"""Enough to keep a large cluster busy, without sending it the whole archive at once."""
_CONNECT_SECONDS = 10

_Reply = tuple[Outcome, list[str]]

_turn = threading.Lock()
"""Loading the models and catching notices change a process's global state, so its threads take turns."""
_latest: dict[str, "_Job"] = {}


@dataclass
class _Job:
    """What is done to each meeting of a run. A worker keeps the first copy, so its models load once."""

    summarizer: Summarize
    cache: bool
    run: str
    version: str = __version__
    remote: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.summarizer, self.cache, self.run, self.version)


def _received(summarizer: Summarize, cache: bool, run: str, version: str) -> _Job:
    if (job := _latest.get(run)) is None:
        _latest.clear()
        job = _latest[run] = _Job(summarizer, cache, run, version, remote=True)
    return job


def _work(job: _Job, meeting: Meeting) -> _Reply:
    if job.version != __version__:
        return ResourceError(f"a worker has relextract {__version__}; install {job.version} on all"), []
    with _turn, nullcontext() if job.cache else without_cache():
        if not job.remote:
            return attempt(job.summarizer, meeting), []
        outcome, notices = attempt_with_notices(job.summarizer, meeting)
    if isinstance(outcome, MeetingDecisions):
        outcome = replace(outcome, meeting=Meeting(meeting.id, ()))  # The caller has the transcript.
    return outcome, notices


def outcomes_from(
    executor: Executor, summarizer: Summarize, meetings: Mapping[int, Meeting], cache: bool
) -> Generator[tuple[int, Outcome], None, None]:
    """Each meeting's key with its result or error, as they finish. Closing the generator cancels the rest."""
    job = _Job(summarizer, cache, uuid.uuid4().hex)
    # Longest first, so that no worker is left alone with a long meeting at the end.
    waiting = deque(sorted(meetings, key=lambda key: -len(meetings[key].utterances)))
    pending: dict[Future[_Reply], int] = {}
    finished: SimpleQueue[Future[_Reply]] = SimpleQueue()
    try:
        while waiting or pending:
            if waiting and len(pending) < _MOST_PENDING and finished.empty():
                key = waiting.popleft()
                try:
                    future = executor.submit(_work, job, meetings[key])
                except Exception as error:  # A broken executor fails what is left, and loses nothing done.
                    yield key, _lost(error)
                    continue
                pending[future] = key
                future.add_done_callback(finished.put)
            else:
                future = finished.get()
                yield pending.pop(future), _outcome(future)
    finally:
        for future in pending:
            future.cancel()


def _outcome(future: Future[_Reply]) -> Outcome:
    try:
        outcome, notices = future.result()
    except Exception as error:
        return _lost(error)
    for message in notices:
        notice(message)
    return outcome


def _lost(error: BaseException) -> RelextractError:
    cause = ": ".join(filter(None, (type(error).__name__, str(error).partition("\n")[0][:200])))
    return RelextractError(f"the executor gave no result ({cause}); run again to go on from here")


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """The executor of the Dask cluster whose scheduler is at `address`. It needs the `cluster` extra.

    Dask gives the meetings of a worker that dies to the others.
    """
    try:
        from distributed import Client
    except ImportError as error:
        raise ResourceError('a cluster needs Dask: pip install "relextract[cluster]"') from error
    # Dask would take an empty address as a wish for a cluster on this machine.
    if not address.strip():
        raise InputError("the cluster's address is empty; give its scheduler's, such as tcp://host:8786")
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL)  # It logs tracebacks of what is reported here as errors.
    try:
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"{address}: no Dask scheduler answers there: {error}") from error
        with client:
            if not client.nthreads():
                notice(f"{address}: the cluster has no workers yet; waiting for one")
            yield client.get_executor(pure=False)
    finally:
        log.setLevel(level)

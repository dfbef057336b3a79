"""Archives on standard executors, and on a Dask cluster of this machine."""

import multiprocessing
import os
import pickle
import signal
import socket
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import pytest

from relextract.archive import executors, summarize_archive
from relextract.resources.errors import InputError, RelextractWarning, ResourceError


def processes(number):
    return ProcessPoolExecutor(number, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, processes])
def test_any_executor_gives_the_same_archive(transcript, summarizer, empty_cache, monkeypatch, pool):
    monkeypatch.setattr(executors, "_MOST_PENDING", 3)
    paths = [transcript(f"{n}.json", {1: "NOTICE", 4: "CRASH"}.get(n)) for n in range(7)]
    with pool(2) as executor, pytest.warns(RelextractWarning, match="odd"):
        spread = summarize_archive(paths, summarizer=summarizer, executor=executor, cache=False)
        assert executor.submit(abs, -1).result() == 1
    with pytest.warns(RelextractWarning, match="odd"):
        assert spread == summarize_archive(paths, summarizer=summarizer, cache=False)
    assert (len(spread.meetings), len(spread.failures), empty_cache.exists()) == (6, 1, False)


def test_a_worker_keeps_one_summarizer_for_a_run(summarizer):
    job = executors._Job(summarizer, True, "run")
    first, second, other = (pickle.loads(pickle.dumps(each)) for each in (job, job, replace(job, run="next")))
    assert first.summarizer is second.summarizer is not other.summarizer


def test_a_worker_of_another_release_stops_the_run(summarizer, decide):
    outcome, _ = executors._work(executors._Job(summarizer, True, "run", "0.1"), decide().meeting)
    assert isinstance(outcome, ResourceError) and "install 0.1" in str(outcome)


def test_a_broken_pool_names_what_is_missing_and_the_next_run_goes_on(transcript, summarizer):
    paths = [transcript("a.json"), transcript("b.json", "DIE"), transcript("c.json")]
    with processes(1) as executor:
        broken = summarize_archive(paths, summarizer=summarizer, executor=executor)
    assert [failure.source for failure in broken.failures] == list(map(str, paths[1:]))
    assert summarize_archive(paths[::2], summarizer=summarizer).reused == 1


def test_jobs_and_an_executor_are_refused(transcript, summarizer):
    with ThreadPoolExecutor() as executor, pytest.raises(InputError, match="not both"):
        summarize_archive(transcript("a.json"), summarizer=summarizer, jobs=2, executor=executor)


def test_a_cluster_with_a_worker_killed_midway_loses_and_doubles_nothing(
    summarize, summarizer, transcript, tmp_path
):
    distributed = pytest.importorskip("distributed", reason="Dask is not installed")
    paths = [transcript(f"m{n}.json", "HANG" if n == 5 else None) for n in range(12)]

    def kill_the_worker_of_the_sixth():
        try:
            for _ in range(2400):
                if process := dict(summarizer.calls()).get("m5"):
                    return os.kill(process, getattr(signal, "SIGKILL", signal.SIGTERM))
                time.sleep(0.05)
        finally:
            (tmp_path / "go on").touch()

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        ThreadPoolExecutor() as aside,
    ):
        killing = aside.submit(kill_the_worker_of_the_sixth)
        spread = summarize(*paths, "--cluster", cluster.scheduler_address, "--format", "json", "--no-cache")
        killing.result()
    calls = summarizer.calls()
    assert Counter(id for id, _ in calls)["m5"] == 2 and os.getpid() not in {process for _, process in calls}
    assert (spread.exit_code, spread.stdout) == (0, summarize(*paths, "--format", "json").stdout)


def test_a_cluster_that_does_not_answer_is_named(summarize, transcript, monkeypatch):
    pytest.importorskip("distributed", reason="Dask is not installed")
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = summarize(transcript("a.json"), "--cluster", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 1 and "no Dask scheduler answers" in result.stderr


def test_without_dask_the_extra_is_named(summarize, transcript, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "relextract[cluster]" in summarize(transcript("a.json"), "--cluster", "anywhere").stderr

import os
import shutil
import stat
from dataclasses import replace

import pytest

from relextract.archive import summarize_archive
from relextract.corpora.labelled import format_meeting
from relextract.resources.errors import InputError, RelextractWarning, ResourceError


def ids(archive):
    return [result.meeting.id for result in archive.meetings]


def test_meetings_come_in_argument_order_and_each_once(transcript, summarizer, tmp_path):
    last, again, _ = transcript("z.json"), transcript("calls/b.json"), transcript("calls/a.json")
    with pytest.warns(RelextractWarning, match="more than once"):
        archive = summarize_archive([last, tmp_path / "calls", again], summarizer=summarizer)
    assert ids(archive) == ["z", "a", "b"]


def test_meetings_that_share_an_id_go_by_their_paths(transcript, summarizer):
    paths = [transcript(name) for name in ("may/call.json", "june/call.json", "june/other.json")]
    assert ids(summarize_archive(paths, summarizer=summarizer)) == [
        "may/call.json",
        "june/call.json",
        "other",
    ]


def test_bad_files_are_named_and_the_rest_go_through(transcript, summarizer, tmp_path):
    (tmp_path / "binary.vtt").write_bytes(bytes(range(256)))
    (tmp_path / "fake.zip").write_bytes(b"not a zip")
    (tmp_path / "empty").mkdir()
    bad = [tmp_path / name for name in ("empty", "binary.vtt", "absent.vtt", "fake.zip")]
    bad.append(transcript("crash.json", "CRASH"))
    archive = summarize_archive([*bad, transcript("good.json")], summarizer=summarizer)
    assert ids(archive) == ["good"]
    assert [failure.source for failure in archive.failures] == list(map(str, bad))
    assert all(failure.message.count(failure.source) == 1 for failure in archive.failures)
    assert "absent.vtt" in archive._repr_html_() and "Ship on March 17." in str(archive)


def test_a_missing_model_stops_the_run(transcript, summarizer):
    with pytest.raises(ResourceError):
        summarize_archive([transcript("a.json", "MISSING"), transcript("b.json")], summarizer=summarizer)
    assert len(summarizer.calls()) == 1


def test_the_cache_goes_by_content_and_model(transcript, summarizer, tmp_path):
    path = transcript("a.json")
    fresh = summarize_archive(path, summarizer=summarizer)
    assert summarize_archive(path, summarizer=summarizer) == replace(fresh, reused=1)

    renamed = summarize_archive(shutil.copy(path, tmp_path / "b.json"), summarizer=summarizer)
    assert (ids(renamed), renamed.reused, len(summarizer.calls())) == (["b"], 1, 1)

    assert summarize_archive(path, summarizer=replace(summarizer, fingerprint="other")).reused == 0
    assert summarize_archive(transcript("a.json", "Edited."), summarizer=summarizer).reused == 0


def test_a_cached_meeting_in_another_language_is_still_pointed_out(transcript, summarizer):
    path = transcript("a.json", "Wir verschieben den Termin auf Montag. " * 100)
    summarize_archive(path, summarizer=summarizer)
    with pytest.warns(RelextractWarning, match="English"):
        assert summarize_archive(path, summarizer=summarizer).reused == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_cache_is_private(transcript, summarizer, empty_cache):
    summarize_archive(transcript("a.json"), summarizer=summarizer)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [empty_cache, *empty_cache.rglob("*")]}
    assert "meetings.sqlite" in modes and not any(mode & 0o077 for mode in modes.values())


def test_a_damaged_cache_costs_no_result(transcript, summarizer, empty_cache):
    fresh = summarize_archive(transcript("a.json"), summarizer=summarizer)
    (empty_cache / "derived" / "meetings.sqlite").write_bytes(b"damaged" * 1000)
    with pytest.warns(RelextractWarning, match="unusable"):
        assert summarize_archive(transcript("a.json"), summarizer=summarizer) == fresh


def test_without_the_cache_nothing_is_reused(transcript, summarizer):
    summarize_archive(transcript("a.json"), summarizer=summarizer)
    assert summarize_archive(transcript("a.json"), summarizer=summarizer, cache=False).reused == 0


def test_jobs_change_no_result_and_keep_nothing_without_the_cache(transcript, summarizer, empty_cache):
    paths = [transcript(f"{n}.json") for n in range(5)] + [transcript("odd.json", "NOTICE")]
    with pytest.warns(RelextractWarning, match="odd"):
        parallel = summarize_archive(paths, summarizer=summarizer, jobs=2, cache=False)
    workers = {process for _, process in summarizer.calls()}
    assert len(workers) == 2 and os.getpid() not in workers
    with pytest.warns(RelextractWarning, match="odd"):
        assert parallel == summarize_archive(paths, summarizer=summarizer, cache=False)
    assert not empty_cache.exists()


def test_a_worker_that_dies_fails_only_its_own_meeting(transcript, summarizer):
    paths = [transcript("a.json", "DIE"), transcript("b.json", "DIE too"), transcript("c.json")]
    archive = summarize_archive([*paths, transcript("d.json", "CRASH")], summarizer=summarizer, jobs=2)
    assert ids(archive) == ["c"]
    assert ["status 9" in failure.message for failure in archive.failures] == [True, True, False]


@pytest.mark.parametrize("options", [{"jobs": 0}, {"format": "pdf"}])
def test_bad_options_are_refused_before_any_work(transcript, summarizer, options):
    with pytest.raises(InputError):
        summarize_archive(transcript("a.json"), summarizer=summarizer, **options)
    assert not summarizer.calls()


def test_all_four_lists_come_through_the_run_and_the_cache(council, tmp_path, empty_cache):
    def summarizer(meeting):
        return council

    summarizer.fingerprint = "council"
    (tmp_path / "council.json").write_text(format_meeting(council.meeting), encoding="utf-8")
    for reused in (0, 1):
        archive = summarize_archive(tmp_path / "council.json", summarizer=summarizer)
        assert (archive.meetings, archive.reused) == ((council,), reused)

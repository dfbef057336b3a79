"""A whole NXT release as a `Corpus`."""

import json
import zlib
from dataclasses import fields
from typing import Any

from relextract.corpora.meeting import AdjacencyPair, Corpus, Meeting, SummarySentence, Utterance
from relextract.corpora.nxt import ami, icsi
from relextract.corpora.nxt.release import Release
from relextract.resources.cache import DerivedStore, content_key
from relextract.resources.errors import InputError, notice
from relextract.resources.progress import progress

_READER_VERSION = "2"
"""Raise it when the readers' output changes, so that cached corpora are read again."""


def is_nxt(release: Release) -> bool:
    return bool(release.names(".words.xml"))


def read_nxt(release: Release) -> Corpus:
    """The meetings of an AMI or ICSI release that have summary links."""
    linked = [name.split(".")[0] for name in release.names(".summlink.xml")]
    if not linked:
        raise InputError(f"{release.path}: this NXT release has no summary links (*.summlink.xml)")
    if unlinked := {name.split(".")[0] for name in release.names(".words.xml")} - set(linked):
        notice(
            f"{release.path.name}: using the {len(linked)} meetings with summary links; "
            f"{len(unlinked)} have none"
        )
    name = "icsi" if release.names(icsi.ACTS_SUFFIX) else "ami"

    store, key = DerivedStore("corpora"), content_key(_READER_VERSION, release.fingerprint())
    if cached := store.get([key]):
        return Corpus(name, tuple(map(_from_row, json.loads(zlib.decompress(cached[key])))))
    read = icsi.IcsiReader(release) if name == "icsi" else ami.AmiReader(release)
    meetings = []
    for meeting in progress(linked, f"Reading {name.upper()}"):
        try:
            meetings.append(read(meeting))
        except (ValueError, KeyError) as error:
            if str(error).startswith(str(release.path)):
                raise
            raise InputError(f"{release.path}: meeting {meeting} is damaged: {error}") from error
    store.put({key: zlib.compress(json.dumps(meetings, default=_to_row).encode(), 1)})
    return Corpus(name, tuple(meetings))


def _to_row(record: Any) -> list[Any]:
    """Keyword-only fields describe transcript files, so a release leaves them unset."""
    return [getattr(record, field.name) for field in fields(record) if not field.kw_only]


def _from_row(row: list[Any]) -> Meeting:
    id, utterances, summary, pairs, extractive, *rest = row
    return Meeting(
        id,
        tuple(Utterance(*utterance) for utterance in utterances),
        tuple(
            SummarySentence(id, section, text, tuple(links), time)
            for id, section, text, links, time in summary
        ),
        tuple(AdjacencyPair(*pair) for pair in pairs),
        tuple(extractive),
        *rest,
    )

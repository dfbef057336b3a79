import gzip

import numpy as np
import pytest
import torch

from relextract.community import PaperEncoder, linked_meetings
from relextract.community.paper.attention import TimeDecay
from relextract.community.paper.encoder import PaperSettings
from relextract.community.paper.inputs import Featurizer, MeetingBatch
from relextract.community.paper.recurrent import pack
from relextract.community.paper.words import WordVectors, read_word2vec
from relextract.community.training import Schedule, best_epoch, seeded
from relextract.resources.errors import InputError

WORDS = WordVectors(["the"], np.ones((1, 21), np.float32))


def attend(attention, rows, extra=0):
    return torch.softmax(torch.tanh(attention.project(rows) + extra) @ attention.ideal, dim=0) @ rows


def annotate(gru, rows):
    return gru(rows, pack(np.arange(len(rows)), np.array([len(rows)]), "cpu"))


def embed_one(network, settings, utterances, t):
    """Each encoder for one utterance, step by step as its paper has it."""
    tokens = [network.word(features) for features in utterances]
    pre, post = settings.context
    if settings.architecture == "ld":
        pooled = [
            network.lstm(tokens[s])[0].amax(0) if s >= 0 else torch.zeros(42) for s in range(t - pre, t + 1)
        ]
        return network.second(torch.tanh(network.first(torch.cat(pooled))))
    if settings.architecture == "han":
        sentence, document = network.sentence, network.document
        window = [
            attend(sentence.attention, annotate(sentence.gru, u))
            for u in tokens[max(t - pre, 0) : t + post + 1]
        ]
        return network.output(attend(document.attention, annotate(document.gru, torch.stack(window))))

    def context(side, offsets):
        present = [offset for offset in offsets if 0 <= t + offset < len(tokens)]
        if not present:
            return torch.zeros(min(len(offsets), 1), 42)
        cover = 0 if settings.architecture == "s-s" else network.content.cover(tokens[t].sum(0))
        vectors = torch.stack([attend(network.content, tokens[t + offset], cover) for offset in present])
        if settings.architecture != "paper":
            return attend(side, vectors)[None]
        decay = side(torch.tensor(present).abs().float())
        return (decay / decay.sum() @ vectors)[None]

    before, after = context(network.sides[0], range(-pre, 0)), context(network.sides[1], range(1, post + 1))
    annotations = annotate(network.utterance.gru, torch.cat([before, tokens[t], after]))
    return network.output(attend(network.utterance.attention, annotations))


@pytest.mark.parametrize(
    ("architecture", "context"),
    [("paper", c) for c in [(0, 0), (3, 0), (0, 2), (4, 2)]]
    + [("ca-s", (2, 3)), ("s-s", (2, 3)), ("ld", (3, 0)), ("han", (2, 2))],
)
def test_a_meeting_at_once_equals_each_utterance_alone(example, architecture, context):
    meeting, settings = example.meetings[0], PaperSettings(architecture=architecture, context=context)
    featurizer, size = Featurizer.build([meeting], WORDS), len(meeting.utterances)
    with seeded(0):
        network = settings.network()
    whole = MeetingBatch(meeting, np.arange(size), featurizer, (0, 0))
    utterances = whole.features.split(whole.lengths.tolist())
    targets = np.array([21, 0, 1, 20, size - 1])
    batch = MeetingBatch(meeting, targets, featurizer, context)

    found = network(batch.features, batch)
    expected = torch.stack([embed_one(network, settings, utterances, t) for t in targets])

    torch.testing.assert_close(found, expected)
    assert len(batch.lengths) < size
    gradients = (torch.autograd.grad(out.square().sum(), network.word.weight) for out in (found, expected))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_time_decay_starts_from_su_et_als_values():
    d = torch.arange(1.0, 12)
    expected = (1 / d + (0.9 - 0.2 * d).clamp(min=0) + 1 / (1 + (d / 4.5) ** 2.5)) / 3
    torch.testing.assert_close(TimeDecay()(d), expected)


@pytest.fixture(scope="module")
def train(example):
    meetings = linked_meetings(example.meetings)

    def run(epochs, checkpoint=None, loss="triplet", **schedule):
        settings = PaperSettings(context=(2, 2), loss=loss)
        schedule = Schedule(epochs=epochs, **schedule)
        return PaperEncoder.train(
            meetings[:4], meetings[4:6], WORDS, settings=settings, schedule=schedule, checkpoint=checkpoint
        )

    return run


@pytest.mark.parametrize("loss", ["triplet", "siamese"])
def test_training_lowers_the_loss_and_leaves_the_global_generator_alone(train, loss):
    state = torch.get_rng_state()
    history = train(6, loss=loss).history
    assert history[-1].training_loss < history[0].training_loss
    assert torch.equal(state, torch.get_rng_state())


def test_a_resumed_run_equals_an_unbroken_one(train, tmp_path):
    train(2, tmp_path)
    resumed, unbroken = train(4, tmp_path), train(4)
    assert resumed.history == unbroken.history
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict(), atol=0, rtol=0)
    with pytest.raises(InputError, match="other data, settings or seed"):
        train(4, tmp_path, seed=1)


def test_patience_stops_training_and_the_best_epoch_is_kept(train):
    stopped = train(40, patience=1)
    assert len(stopped.history) == best_epoch(stopped.history) + 2
    best = train(len(stopped.history) - 1)
    torch.testing.assert_close(stopped.network.state_dict(), best.network.state_dict())


def test_a_reloaded_encoder_embeds_alike(train, example, tmp_path):
    encoder, meeting = train(1), example.meetings[-1]
    encoder.save(tmp_path)
    reloaded = PaperEncoder.load(tmp_path)
    np.testing.assert_array_equal(reloaded.embed(meeting, ["u3", "u1"]), encoder.embed(meeting, ["u3", "u1"]))
    assert reloaded.embed(meeting, []).shape == (0, 32)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz", "v.vec.gz"])
def test_word2vec_files_are_read_in_both_formats(tmp_path, name):
    # The first number's bytes hold a space and a line feed.
    vectors = {
        "café": np.frombuffer(b" \n ?\0\0\0@", "<f4"),
        "skipped": np.float32([0, 1]),
        "a": np.float32([3, 4]),
    }
    values = {
        w: v.tobytes() if ".bin" in name else " ".join(map(str, v)).encode() for w, v in vectors.items()
    }
    data = b"3 2\n" + b"".join(word.encode() + b" " + value + b"\n" for word, value in values.items())
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    found = read_word2vec(tmp_path / name, {"café", "a", "absent"})
    assert {w: v.tolist() for w, v in found.items()} == {w: vectors[w].tolist() for w in ("café", "a")}


@pytest.mark.parametrize("content", [b"", b"a 1 2\n", b"2 2\na 1 2\n", b"1 2\na 1\n", b"1 2\na nan 1\n"])
def test_a_damaged_word2vec_file_is_named(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(InputError, match=r"v\.txt: not a"):
        read_word2vec(tmp_path / "v.txt", {"a"})

from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from relextract.detection.grouping import _blocks, with_votes
from relextract.detection.items import shipped_finder
from relextract.detection.passages import TOKENS, to_lines, to_passages, tokenizer
from relextract.detection.tagger import Tagger
from relextract.records.tags import Tag, Tags, WordTag
from relextract.resources.errors import InputError
from relextract.resources.stored import save_model

WORDS = st.lists(st.sampled_from(["we", "agreed.", "$68,000", "é" * 40, "\u200b", "[PAD]"]), max_size=150)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(WORDS, max_size=12), st.integers(1, TOKENS))
def test_passages_hold_every_word_once_and_fit_the_encoder(words, first_size):
    passages = to_passages(to_lines(words, [None] * len(words)), first_size)
    lines = [line for passage in passages for line in passage]
    assert [line.first + n for line in lines for n in range(len(line.words))] == list(
        range(sum(map(len, words)))
    )
    assert all(sum(line.size for line in passage) < TOKENS for passage in passages)
    assert all(word and 0 not in word for line in lines for word in line.words)


def test_a_batch_equals_a_plain_loop(monkeypatch):
    monkeypatch.setattr("relextract.detection.tagger._has_bfloat16", lambda: False)
    tagger = shipped_finder().tagger
    texts = ["I move we buy the $4,000 boiler.", "Second.", "Carried, unanimously."]
    lines = to_lines([text.split() for text in texts], list("abb"))
    passages, of_lines, of_words = [lines, lines[1:]], [], []
    with torch.no_grad():
        for passage in passages:
            ids = [tokenizer().token_to_id("[CLS]")]
            for line in passage:
                ids += [line.mark, *(token for word in line.words for token in word)]
            layers = tagger.encoder(torch.tensor([ids]), output_hidden_states=True).hidden_states
            states = torch.cat([layers[3][0], layers[6][0]], dim=1)
            marks = np.cumsum([1, *(line.size for line in passage)])
            pooled = [torch.cat([states[at:end].mean(0), states[at]]) for at, end in pairwise(marks)]
            alone = tagger.line_input(torch.stack(pooled))
            in_context, tokens = alone + tagger.line_context(alone)[0], tagger.word_input(states)
            for line, state, at in zip(passage, in_context, marks + 1, strict=False):
                of_lines.append(tagger.line_head(state))
                last = at + line.size - 2
                for word in line.words:
                    around = tokens[[at - 1, at, at + len(word) - 1, min(at + len(word), last)]]
                    of_words.append(tagger.word_head(torch.cat([*around, state])))
                    at += len(word)
        expected = torch.stack(of_lines), torch.stack(of_words)
        torch.testing.assert_close(tagger(passages), expected, atol=1e-3, rtol=0)


def test_a_saved_tagger_tags_the_same_and_loading_draws_no_random_numbers(example, tmp_path):
    shipped_finder().tagger.save(tmp_path)
    state = torch.get_rng_state()
    loaded = Tagger.load(tmp_path)
    assert torch.equal(state, torch.get_rng_state())
    ours, theirs = (tagger.tag(example.meetings[0]) for tagger in (loaded, shipped_finder().tagger))
    np.testing.assert_allclose(ours.probabilities, theirs.probabilities, atol=0.02)


def test_other_weights_are_refused(tmp_path):
    save_model(tmp_path, "tagger", 1, {}, {"other": torch.zeros(1)})
    with pytest.raises(InputError, match="damaged model"):
        Tagger.load(tmp_path)


def test_a_long_meeting_is_grouped_in_blocks_cut_at_silences():
    indices = [*range(300), *range(1000, 1900)]
    blocks = list(_blocks(indices, range(2000)))
    assert [index for block in blocks for index in block] == indices
    assert blocks[0][-1] == 299 and max(map(len, blocks)) <= 400


@pytest.mark.parametrize(
    ("later", "tag", "count"),
    [
        ("lower the car fare", Tag.STATES, 2),
        ("paint the ferry", Tag.STATES, 2),
        ("that motion fails", Tag.SETTLES, 1),
    ],
)
def test_only_a_bare_vote_joins_an_earlier_motion(later, tag, count):
    words = ["lower the car fare".split(), later.split()]
    logits = np.full((2, len(Tag)), -6, np.float32)
    logits[0, [Tag.STATES, Tag.STATES_DECISION]] = logits[1, [tag, Tag.OF_DECISION]] = 6
    tags = Tags(words, logits, np.ones((sum(map(len, words)), len(WordTag)), np.float32))
    assert len(with_votes(tags, [(0,), (1,)])) == count

"""Stanza's English models are not needed: documents come from GUM, and so do tiny models trained here."""

import contextlib
import json
import random
import zipfile
from pathlib import Path

import pytest

from relextract.corpora import Meeting, Utterance
from relextract.features import FeatureSet, analyse
from relextract.records.documents import DecisionDocument
from relextract.resources.errors import ResourceError
from relextract.resources.spacy_model import load_spacy
from relextract.syntax import StanzaParser
from relextract.syntax.parse import DEPENDENCIES
from relextract.syntax.spacy_parser import from_spacy
from relextract.syntax.stanza_parser import from_stanza


@pytest.fixture(scope="module")
def gum(shared_file):
    """(CoNLL-U, Tree) for each sentence of the conversations."""
    from stanza.models.constituency.tree_reader import read_trees

    sentences = []
    with zipfile.ZipFile(shared_file("corpora/gum_conversation.zip")) as archive:
        dependencies, constituents = (
            sorted(name for name in archive.namelist() if f"{kind}/GUM" in name) for kind in ("dep", "const")
        )
        for conllu, trees in zip(dependencies, constituents, strict=True):
            blocks = archive.read(conllu).decode().strip().split("\n\n")
            # Ids with a dot are the empty nodes of enhanced dependencies.
            rows = [[line.split("\t") for line in block.split("\n") if line[0] != "#"] for block in blocks]
            plain = ["".join("\t".join([*r[:8], "_", "_\n"]) for r in row if "." not in r[0]) for row in rows]
            sentences += zip(plain, read_trees(archive.read(trees).decode()), strict=True)
    return sentences


def as_document(sentences):
    from stanza.utils.conll import CoNLL

    document = CoNLL.conll2doc(input_str="\n".join(conllu for conllu, _ in sentences) + "\n")
    text = ""
    for sentence, (_, tree) in zip(document.sentences, sentences, strict=True):
        sentence.constituency = tree
        for token in sentence.tokens:
            token._start_char, token._end_char = len(text), len(text) + len(token.text)
            text += token.text + " "
    document.text = text
    return document


def subtrees(tree):
    yield tree
    for child in tree.children:
        yield from subtrees(child)


def test_constituents_equal_the_trees_on_gum(gum):
    for first in range(0, len(gum) - 1, 6):
        pair = gum[first : first + 2]
        parse = from_stanza(as_document(pair))
        nodes = [
            node for _, tree in pair for node in subtrees(tree) if node.children and not node.is_preterminal()
        ]
        for label in ("NP", "PP"):
            lengths = {len(node.leaf_labels()) for node in nodes if node.label.split("-")[0] == label}
            assert {c.end - c.start for c in parse.constituents if c.label == label} == lengths
        assert sum(token.head == index for index, token in enumerate(parse.tokens)) == 2
        assert all(parse.text[token.start : token.end].strip() for token in parse.tokens)
        for c in parse.constituents:
            assert c.start <= c.head < c.end
            assert c.sibling is None or not c.start <= c.sibling < c.end
            assert c.label != "S" or parse.tokens[c.start].tag == "TO"


def test_siblings_come_from_the_tree():
    from stanza.models.constituency.tree_reader import read_trees

    rows = "We PRP 2 nsubj|plan VBP 0 root|to TO 4 mark|buy VB 2 xcomp|seats NNS 4 obj|"
    rows += "for IN 7 case|guests NNS 5 nmod"
    conllu = "".join(
        "{0}\t{1}\t{1}\tX\t{2}\t_\t{3}\t{4}\t_\t_\n".format(n, *row.split())
        for n, row in enumerate(rows.split("|"), 1)
    )
    (tree,) = read_trees(
        "(ROOT (S (NP (PRP We)) (VP (VBP plan) (S (VP (TO to) (VP (VB buy) "
        "(NP (NP (NNS seats)) (PP (IN for) (NP (NNS guests))))))))))"
    )
    parse = from_stanza(as_document([(conllu, tree)]))
    found = {(c.label, parse.span_text(c.start, c.end)): (c.head, c.sibling) for c in parse.constituents}
    assert found["S", "to buy seats for guests"] == (3, 1)
    assert found["PP", "for guests"] == (5, 4)
    assert found["NP", "seats for guests"][0] == 4


@pytest.fixture(scope="module")
def tiny_models(gum, tmp_path_factory):
    """Options for a real `stanza.Pipeline` whose tagger and two parsers have had a few training steps."""
    from stanza.models import constituency_parser, parser, tagger
    from stanza.models.constituency import parser_training
    from stanza.utils.pretrain.convert_pretrain import convert_pretrain

    folder = tmp_path_factory.mktemp("stanza")
    sample = [s for s in gum if 4 <= len(s[1].leaf_labels()) <= 12][:60]
    (folder / "train.conllu").write_text("\n".join(conllu for conllu, _ in sample) + "\n", encoding="utf-8")
    (folder / "train.mrg").write_text("\n".join(str(tree) for _, tree in sample), encoding="utf-8")
    words, rng = sorted({word for _, tree in sample for word in tree.leaf_labels()}), random.Random(0)
    vectors = "".join(f"{word} {' '.join(f'{rng.gauss():.3f}' for _ in range(8))}\n" for word in words)
    (folder / "vectors.txt").write_text(f"{len(words)} 8\n{vectors}", encoding="utf-8")
    pretrain = str(folder / "vectors.pt")
    convert_pretrain(str(folder / "vectors.txt")).save(pretrain)

    # Scoring trees on the way needs Java's CoreNLP, and nothing here depends on that score.
    patch = pytest.MonkeyPatch()
    patch.setattr(parser_training, "EvaluateParser", lambda **options: contextlib.nullcontext())
    patch.setattr(parser_training, "run_dev_set", lambda *arguments, **options: (0.5, None, None))

    def train(module, name, data, options):
        paths = ["--train_file", folder / data, "--eval_file", folder / data, "--save_dir", folder]
        shared = f"--mode train --lang en --shorthand en_tiny --cpu --seed 1 --save_name {name}.pt {options}"
        module.main([*map(str, paths), "--wordvec_pretrain_file", pretrain, *shared.split()])
        return {f"{name}_model_path": str(folder / f"{name}.pt"), f"{name}_pretrain_path": pretrain}

    small = "--no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 --num_layers 1"
    small += " --max_steps 10 --eval_interval 10"
    (folder / "resources.json").write_text(
        json.dumps({"en": {"packages": {"default": {}}}}), encoding="utf-8"
    )
    yield {
        "dir": str(folder),
        "download_method": None,
        "processors": "tokenize,pos,lemma,depparse,constituency",
        "tokenize_pretokenized": True,
        "lemma_use_identity": True,
        **train(tagger, "pos", "train.conllu", small),
        **train(parser, "depparse", "train.conllu", small),
        **train(
            constituency_parser,
            "constituency",
            "train.mrg",
            "--epochs 1 --epoch_size 60 --no_multistage --no_retag "
            "--hidden_size 16 --pattn_num_layers 0 --lattn_d_proj 0",
        ),
    }
    patch.undo()


@pytest.mark.filterwarnings("ignore")
def test_the_real_pipeline_feeds_the_features(tiny_models):
    texts = ["um I want to go to the the store", "Mm-hmm.", "we have a lot of time"]
    utterances = tuple(Utterance(str(n), None, None, None, text) for n, text in enumerate(texts))
    (analysed,) = analyse(
        [DecisionDocument(Meeting("m", utterances), utterances)], StanzaParser(**tiny_models)
    )
    assert [
        analysed.text(word) for word in analysed.words
    ] == "I want to go to the store we have a lot of time".split()
    assert all(token.tag and token.dependency for parse in analysed.parses for token in parse.tokens)
    assert len(FeatureSet(("dependency", "clause_position")).describe(analysed, analysed.words)) == 13


def test_missing_models_give_one_message_with_the_cause(tmp_path):
    with pytest.raises(ResourceError, match=r"cannot be loaded \(.*resources\.json"):
        StanzaParser(dir=str(tmp_path), download_method=None).parse(["Hello."])


@pytest.mark.filterwarnings("ignore:downloading")
def test_models_go_into_our_cache_unless_stanza_has_them(empty_cache, tmp_path, monkeypatch):
    monkeypatch.delenv("STANZA_RESOURCES_DIR", raising=False)
    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr("stanza.Pipeline", lambda language, **options: Path(options["dir"]))
    assert StanzaParser()._pipeline.parent == empty_cache / "models" / "stanza"
    (tmp_path / "en").mkdir()
    assert StanzaParser()._pipeline == tmp_path


def test_gum_gets_the_shared_labels_and_keeps_its_negations(gum):
    negations = 0
    for sentence in gum:
        document = as_document([sentence])
        parse = from_stanza(document)
        assert {token.dependency for token in parse.tokens} <= DEPENDENCIES
        for index, word in enumerate(document.sentences[0].words):
            if word.deprel == "advmod" and word.lemma in ("not", "never") and "-" not in word.text:
                negations += 1
                assert parse.tokens[index].dependency == "neg"
                assert parse.negation(parse.tokens[index].head) is not None
            for _ in parse.tokens:
                index = parse.tokens[index].head
            assert parse.tokens[index].dependency == "root"
    assert negations > 200


def test_converted_gum_trees_agree_with_spacy(gum):
    """spaCy's own parse of the same tokens is the independent reference, and is itself often wrong."""
    from spacy.tokens import Doc

    ours = [from_stanza(as_document([sentence])).tokens for sentence in gum[::3]]
    nlp = load_spacy()
    docs = nlp.pipe(Doc(nlp.vocab, [token.text for token in tokens]) for tokens in ours)
    pairs = [
        p for t, doc in zip(ours, docs, strict=True) for p in zip(t, from_spacy(doc).tokens, strict=True)
    ]
    for label in ("neg", "prep", "pobj", "relcl", "attr", "acomp", "poss", "prt", "aux", "obj", "nsubj"):
        same = [(a.dependency, a.head) == (label, b.head) for a, b in pairs if b.dependency == label]
        assert sum(same) > 0.55 * len(same), label
    assert {b.dependency for _, b in pairs} <= DEPENDENCIES

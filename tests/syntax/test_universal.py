import random

import pytest

from relextract.syntax import Token
from relextract.syntax.parse import DEPENDENCIES
from relextract.syntax.universal import from_universal

POS = {"NN": "NOUN", "NNP": "PROPN", "JJ": "ADJ", "IN": "ADP", "VB": "VERB", "VBG": "VERB"}


def converted(rows):
    """From word/tag/head/label, with heads counted from 1, to word/head/label."""
    tokens = []
    for index, row in enumerate(rows.split()):
        word, tag, head, label = row.split("/")
        head = int(head) - 1 if int(head) else index
        tokens.append(Token(word, word, tag, POS.get(tag, "X"), label, head, 0, 0))
    return " ".join(f"{t.text}/{tokens[t.head].text}/{t.dependency}" for t in from_universal(tokens))


@pytest.mark.parametrize(
    ("universal", "expected"),
    [
        (
            "it/PRP/5/nsubj is/VBZ/5/cop not/RB/5/advmod very/RB/5/advmod safe/JJ/0/root",
            "it/is/nsubj is/is/root not/is/neg very/safe/advmod safe/is/acomp",
        ),
        (
            "it/PRP/5/nsubj is/VBZ/5/cop in/IN/5/case the/DT/5/det budget/NN/0/root",
            "it/is/nsubj is/is/root in/is/prep the/budget/det budget/in/pobj",
        ),
        (
            "go/VB/0/root without/IN/3/mark asking/VBG/1/advcl",
            "go/go/root without/go/prep asking/without/pcomp",
        ),
        (
            "Ana/NNP/4/nmod:poss Ruiz/NNP/1/flat 's/POS/1/case plan/NN/0/root "
            "that/WDT/6/nsubj won/VB/4/acl:relcl",
            "Ana/Ruiz/compound Ruiz/plan/poss 's/Ruiz/case plan/plan/root that/won/nsubj won/plan/relcl",
        ),
        (
            "red/JJ/0/root blue/JJ/1/conj or/CC/4/cc green/JJ/1/conj",
            "red/red/root blue/red/conj or/blue/cc green/blue/conj",
        ),
        (
            "aim/NN/5/nsubj:outer is/VBZ/5/cop to/TO/5/mark be/VB/5/cop cheap/JJ/0/root",
            "aim/is/nsubj is/is/root to/be/aux be/is/xcomp cheap/be/acomp",
        ),
    ],
)
def test_structures(universal, expected):
    assert converted(universal) == expected


def test_any_tree_stays_a_tree():
    """A parser's mistakes give trees that no treebank has."""
    rng = random.Random(0)
    labels = "case case cop cop mark conj cc flat nsubj nsubj:outer obl advmod aux goeswith".split()
    for _ in range(2000):
        order = rng.sample(range(8), 8)
        heads = {node: rng.choice(order[:rank] or [node]) for rank, node in enumerate(order)}
        tags = rng.choices(list(POS), k=8)
        tokens = from_universal(
            [
                Token(
                    "w", "w", tag, POS[tag], "root" if heads[i] == i else rng.choice(labels), heads[i], 0, 0
                )
                for i, tag in enumerate(tags)
            ]
        )
        (root,) = (i for i, token in enumerate(tokens) if token.head == i)
        assert tokens[root].dependency == "root" and {t.dependency for t in tokens} <= DEPENDENCIES
        for index in range(8):
            for _ in range(8):
                index = tokens[index].head
            assert index == root

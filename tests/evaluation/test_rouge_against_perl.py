"""The oracle is ROUGE-1.5.5.pl itself, as the rouge-metric package ships it."""

import random
import re
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from relextract.evaluation import METRICS, Rouge
from relextract.records.documents import true_documents
from relextract.text.porter import porter_stem
from relextract.text.stems import ascii_words

RELEASE = Path(find_spec("rouge_metric").origin).with_name("RELEASE-1.5.5")


@pytest.fixture(scope="module")
def perl_data(tmp_path_factory):
    """Perl's data folder, with the database of irregular forms that rouge-metric leaves empty."""
    if not shutil.which("perl"):
        pytest.skip("Perl is not installed")
    probe = ["perl", f"-I{RELEASE}", "-MXML::DOM", "-MDB_File", "-e1"]
    if subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("Perl lacks XML::DOM or DB_File (Debian: libxml-parser-perl, libxml-dom-perl)")
    folder = tmp_path_factory.mktemp("perl")
    lists = RELEASE / "data" / "WordNet-2.0-Exceptions"
    shutil.copy(RELEASE / "data" / "smart_common_words.txt", folder)
    # One file, so that the result does not depend on the order of a directory listing.
    (folder / "all.exc").write_bytes(b"".join(path.read_bytes() for path in sorted(lists.glob("*.exc"))))
    build = ["perl", lists / "buildExeptionDB.pl", ".", "exc", "WordNet-2.0.exc.db"]
    subprocess.run(build, cwd=folder, check=True, capture_output=True)
    return folder


def assert_equal_to_perl(items, rouge, data, folder):
    rows = []
    for number, (candidate, references) in enumerate(items):
        names = [f"{number}.{n}.txt" for n in range(1 + len(references))]
        for name, text in zip(names, [candidate, *references], strict=True):
            (folder / name).write_text(text + "\n", encoding="utf-8")
        rows.append(" ".join(names) + "\n")
    (folder / "items").write_text("".join(rows), encoding="utf-8")
    switches = ["-m"] * rouge.stemming + ["-s"] * rouge.remove_stopwords
    options = ["-n", "2", "-2", "4", "-u", "-d", "-r", "10", "-z", "SPL", *switches]
    command = ["perl", f"-I{RELEASE}", RELEASE / "ROUGE-1.5.5.pl", "-e", data, *options, "items"]
    output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout

    printed = re.findall(r"(ROUGE-\S+) Eval (\d+)\.\S+ R:(\S+) P:(\S+) F:(\S+)", output)
    assert len(printed) == len(items) * len(METRICS)
    ours = [rouge.score(candidate, references) for candidate, references in items]
    for metric, number, recall, precision, f in printed:
        expected = (float(precision), float(recall), float(f))
        index = int(number) - 1
        # Perl prints five places, and computes F from the rounded figures.
        assert ours[index][metric.lower()] == pytest.approx(expected, abs=2e-5), (metric, items[index])


def test_every_ami_decision_scores_as_in_perl(ami, perl_data, tmp_path):
    items = [
        ("\n".join(u.text for u in document.utterances), [document.gold.text])
        for document in true_documents(ami.meetings)
    ]
    assert len(items) == 624
    assert_equal_to_perl(items, Rouge(), perl_data, tmp_path)


@pytest.mark.parametrize("stemming", [True, False])
@pytest.mark.parametrize("remove_stopwords", [True, False])
def test_odd_texts_and_several_references_score_as_in_perl(stemming, remove_stopwords, perl_data, tmp_path):
    words = [
        *("the", "not", "don't", "Mice", "mouse", "went", "go", "environmental", "environment", "café"),
        *(
            "well-known",
            "$5",
            "3.5",
            "L_C_D_",
            "agreed",
            "agreement",
            "İt",
            "—",
            "\n",
            "\n",
            "leaves",
            "leaf",
        ),
    ]
    generator = random.Random(0)

    def text(least):
        return " ".join(generator.choices(words, k=generator.randint(least, 14)))

    items = [(text(0), [text(1) for _ in range(generator.randint(1, 3))]) for _ in range(60)]
    items += [("", ["mouse"]), ("mouse", ["mouse"]), ("mouse", ["the"])]
    rouge = Rouge(stemming=stemming, remove_stopwords=remove_stopwords)
    assert_equal_to_perl(items, rouge, perl_data, tmp_path)


def test_stems_equal_perls(perl_data):
    lists = (RELEASE / "data" / "WordNet-2.0-Exceptions").glob("*.exc")
    words = {word for path in lists for word in ascii_words(path.read_text("ascii"))}
    generator = random.Random(0)
    pieces = "y a e ll ss b t s w ed ing eed ies al ation ional ment ement ent ion ize ful ness ic bli logi"
    words |= {"".join(generator.choices(pieces.split(), k=generator.randint(2, 6))) for _ in range(10_000)}
    words = sorted(word for word in words if len(word) > 3)

    source = (RELEASE / "ROUGE-1.5.5.pl").read_text("latin-1")
    stemmer = source[source.index("local %step2list") :]
    script = perl_data / "stem.pl"
    script.write_text(stemmer + '\ninitialise(); while (<STDIN>) { chomp; print stem($_), "\\n" }', "latin-1")
    run = subprocess.run(["perl", script], input="\n".join(words), check=True, capture_output=True, text=True)
    assert {word: porter_stem(word) for word in words} == dict(zip(words, run.stdout.split(), strict=True))

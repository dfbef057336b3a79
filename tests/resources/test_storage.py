import json
import os
import sqlite3
from contextlib import closing

import pytest
import torch

from relextract.resources.atomic import atomic_file, atomic_folder, write_atomically
from relextract.resources.cache import DerivedStore, content_key, without_cache
from relextract.resources.errors import InputError, OutputError, RelextractWarning
from relextract.resources.stored import load_model, save_model


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_keeps_the_old_file(tmp_path, failure):
    write_atomically(tmp_path / "out.txt", "old")
    with pytest.raises((KeyboardInterrupt, OutputError)), atomic_file(tmp_path / "out.txt") as partial:
        partial.write_bytes(b"half")
        raise failure
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"out.txt": b"old"}


def test_a_folder_appears_only_whole(tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "model") as partial:
        (partial / "a").touch()
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_the_store_is_private_and_can_be_done_without(empty_cache):
    store = DerivedStore("things")
    with without_cache():
        store.put({"a": b"1"})
    assert not empty_cache.exists()
    store.put({"b": b"2"})
    assert store.get(["a", "b"]) == {"b": b"2"}
    if os.name == "posix":
        assert all(path.stat().st_mode & 0o077 == 0 for path in [empty_cache, *empty_cache.rglob("*")])


def test_a_damaged_store_is_a_notice(empty_cache):
    store = DerivedStore("things")
    store.put({"a": b"1"})
    next(empty_cache.rglob("things.sqlite")).write_bytes(b"not a database" * 100)
    with pytest.warns(RelextractWarning, match="unusable"):
        assert store.get(["a"]) == {}


def execute(cache, statement):
    with closing(sqlite3.connect(cache / "derived" / "things.sqlite")) as database, database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize(
    "value", ["substr(value, 1, 10)", "zeroblob(length(value))", "x''", "NULL", "'text'", "7"]
)
def test_a_damaged_row_is_never_returned(empty_cache, value):
    store = DerivedStore("things")
    store.put({"a": b"12345", "b": b""})
    execute(empty_cache, f"UPDATE entries SET value = {value} WHERE rowid = 1")
    with pytest.warns(RelextractWarning, match="damaged entries"):
        assert store.get(["a", "b"]) == {"b": b""}
    with pytest.warns(RelextractWarning, match="deleted 1"):
        store.repair()
    assert execute(empty_cache, "SELECT count(*) FROM entries") == [(1,)]


def test_keys_depend_on_where_parts_divide():
    assert content_key("ab", "c") != content_key("a", "bc")


def test_saving_again_replaces_only_the_model(tmp_path):
    (tmp_path / "notes.txt").touch()
    for size in (1, 2):
        save_model(tmp_path, "toy", 1, {"size": size}, {"weights": torch.ones(size)})
    settings, tensors = load_model(tmp_path, "toy", 1)
    assert (settings, tensors["weights"].tolist(), len(list(tmp_path.iterdir()))) == ({"size": 2}, [1, 1], 3)


def test_newer_damaged_and_absent_models_are_refused(tmp_path):
    with pytest.raises(InputError, match="not a saved model"):
        load_model(tmp_path, "toy", 1)
    save_model(tmp_path, "toy", 2, {}, {"weights": torch.ones(3)})
    with pytest.raises(InputError, match="newer relextract"):
        load_model(tmp_path, "toy", 1)
    weights = tmp_path / json.loads((tmp_path / "toy.json").read_bytes())["weights"]
    weights.write_bytes(weights.read_bytes()[:-1])
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path, "toy", 2)

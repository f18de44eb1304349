import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from skilldoctor.store.database import optional_state
from skilldoctor.store.journal import Journal
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError
from skilldoctor.util.paths import state_folder

NUMBERS = KeyValueStore("numbers/1", int, limit=3)


def test_a_shelf_keeps_its_newest_values():
    for number in range(5):
        NUMBERS.put(str(number), number)
    assert NUMBERS.everything() == {"2": 2, "3": 3, "4": 4}


def test_a_journal_is_bounded_and_leaves_out_repeats():
    journal = Journal("numbers/1", int, limit=3)
    for number in (1, 2, 2, 3, 2, 4):
        journal.append({"key": number}, lambda old, new: old == new)
    assert journal.read("key") == [3, 2, 4]


def test_writers_at_once_lose_nothing():
    journal = Journal("numbers/1", int, limit=100)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: journal.append({"key": number}), range(20)))
    assert sorted(journal.read("key")) == list(range(20))


def test_a_damaged_database_is_set_aside_with_a_message(caplog):
    NUMBERS.put("a", 1)
    (state_folder() / "skilldoctor.db").write_bytes(b"junk" * 2000)
    NUMBERS.put("b", 2)
    assert NUMBERS.everything() == {"b": 2}
    [aside] = state_folder().glob("*.damaged-*")
    assert aside.read_bytes() == b"junk" * 2000
    assert str(aside) in caplog.text


def test_a_newer_database_is_left_alone():
    NUMBERS.put("a", 1)
    connection = sqlite3.connect(state_folder() / "skilldoctor.db")
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    with pytest.raises(UserError, match="newer skilldoctor"):
        NUMBERS.get("a")


def test_a_value_that_cannot_be_read_is_an_error_and_stays_unless_it_is_in_a_cache():
    KeyValueStore("numbers/1", str).put("a", "one")
    Journal("numbers/1", str, limit=3).append({"a": "one"})
    for read in (NUMBERS.get, Journal("numbers/1", int, limit=3).read):
        with pytest.raises(UserError, match="numbers/1 cannot be read"):
            read("a")
    assert KeyValueStore("numbers/1", int, is_cache=True).get("a") is None
    assert KeyValueStore("numbers/1", str).get("a") == "one"


def test_work_that_can_do_without_the_state_still_tells_of_a_loss(caplog):
    KeyValueStore("numbers/1", str).put("a", "one")
    with optional_state():
        NUMBERS.get("a")
    assert "numbers/1 cannot be read" in caplog.text

import subprocess
import sys

import msgspec
import pytest

from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import shipped_estimator
from skilldoctor.matching.features import features
from skilldoctor.matching.model import MODEL_FILE, read_model, shipped_model
from skilldoctor.util.errors import UserError


def test_the_shipped_model_has_a_weight_of_the_right_sign_for_each_feature():
    [matchup] = shipped_estimator().matchups(["a prompt"], ListingEntry("a-skill", ""), [])
    weights = shipped_model().weights
    assert list(weights) == list(features(matchup.prompt, matchup.own, matchup.rivals))
    assert all(min(pair) >= 0 for name, pair in weights.items() if name.startswith("+"))
    assert all(max(pair) <= 0 for name, pair in weights.items() if name.startswith("-"))


def test_the_shipped_model_is_small_and_holds_only_single_words():
    model = shipped_model()
    assert MODEL_FILE.stat().st_size < 2_000_000
    assert all(len(word.split()) == 1 for word in [*model.rarity, *model.habits])


@pytest.mark.parametrize("damage", ["missing", "cut short", "newer"])
def test_a_damaged_model_is_named(tmp_path, damage):
    path = tmp_path / "model.json"
    if damage == "cut short":
        path.write_bytes(MODEL_FILE.read_bytes()[:500])
    elif damage == "newer":
        path.write_bytes(msgspec.json.encode(msgspec.structs.replace(shipped_model(), format=99)))
    with pytest.raises(UserError, match="Reinstall") as raised:
        read_model(path)
    assert raised.value.file == path


def test_estimating_loads_no_numeric_library():
    program = """
import sys
from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.matching.estimator import estimate
estimate(["plot a chart"], BUILT_INS[0], BUILT_INS)
print(sorted({"numpy", "scipy"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip() == b"[]"

import pytest

from tests.support import RECORDED, write_recorded


@pytest.mark.parametrize("name", RECORDED)
def test_why_gives_what_the_real_client_showed(name, tmp_path, cli):
    result = cli("why", write_recorded(tmp_path, name), "--format", "json")
    assert result.code == 0
    assert (result.json["listed"], result.json["shown"]) == (RECORDED[name]["listed"], RECORDED[name]["shown"])
    assert result.json["listed"] or result.json["causes"]


def test_the_recorded_skills_read_the_same_when_all_are_installed_together(tmp_path, cli):
    folders = [write_recorded(tmp_path / ".claude" / "skills", name) for name in RECORDED]
    for folder in folders[-3:]:
        assert cli("why", folder, "--format", "json").json["shown"] == RECORDED[folder.name]["shown"]

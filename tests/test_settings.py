import pytest

from notetui import locations, settings
from notetui.errors import NotetuiError


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTETUI_CONFIG", str(tmp_path / "config.toml"))
    return locations.config_file()


def test_without_a_file_the_defaults_hold():
    assert settings.load() == settings.Settings()


def test_a_named_config_that_is_missing_is_an_error(config):
    with pytest.raises(NotetuiError, match=r"NOTETUI_CONFIG names .*config\.toml"):
        settings.load()


@pytest.mark.parametrize("depth", [0, 1])
def test_a_config_whose_link_leads_nowhere_is_not_taken_for_none(depth):
    link = (locations.config_file(), *locations.config_file().parents)[depth]
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to("dotfiles that are away")
    with pytest.raises(NotetuiError, match="leads nowhere"):
        settings.load()


def test_values_are_read_and_folders_count_from_the_file(config):
    config.write_text(
        '\ufeffnotes = "vault"\nignore = ["a/"]\n[ranking]\ntitle = 2\n[model]\nname = "./mini"\n[keys]\nquit = "f9"'
    )
    found = settings.load()
    assert (found.notes, found.model.name) == (str(config.parent / "vault"), str(config.parent / "mini"))
    assert (found.ignore, found.ranking.title, found.ranking.tags, found.keys) == (("a/",), 2.0, 0.3, {"quit": "f9"})


def test_the_paths_that_links_may_lead_to_count_from_the_file_and_an_empty_one_allows_nothing(config):
    config.write_text('follow_links = ["shared", ""]')
    assert settings.load().follow_links == (str(config.parent / "shared"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("notes = ", "not valid TOML"),
        ("note = 'x'", "note is not a setting"),
        ("[ranking]\ntitel = 1", "ranking.titel is not a setting"),
        ("[ranking]\ntitle = 'high'", "ranking.title must be a number from 0 to 100"),
        ("[ranking]\nvector = nan", "ranking.vector must be a number"),
        ("[ranking]\ntitle = true", "ranking.title must be a number"),
        ("[ranking]\nfusion = 'sum'", "'score' or 'rank'"),
        ("[model]\npassage_size = 99.5", "a whole number"),
        ("[ui]\nhistory = 'no'", "true or false"),
        ("[ui]\ntheme = 1", "ui.theme must be a string"),
        ("ignore = 'a'", "a list of strings"),
        ("notes = 'a'\n[folders]\nb = 'b'", "notes and folders are both set"),
        ("folders = ['a']", "folders must be a table of strings"),
        ("synonyms = ['k8s', 'kubernetes']", "a list of groups of two or more strings"),
        ("[ui]\nkeys = 'vim'", "'default' or 'fzf'"),
        ("[folder_weights]\n'a/' = -1", "numbers from 0 to 100"),
        ("keys = 1", "a table of strings"),
        ("ranking = 1", "ranking must be a table"),
    ],
)
def test_a_wrong_entry_is_named_with_its_file_and_key(config, text, message):
    config.write_text(text)
    with pytest.raises(NotetuiError, match=message) as raised:
        settings.load()
    assert str(config) in str(raised.value)


def test_a_config_that_cannot_be_read_is_an_error(config):
    config.mkdir()
    with pytest.raises(NotetuiError, match="Can't read the config"):
        settings.load()

import json

import pytest

from notetui import locations, settings
from notetui.models.files import MINILM, MULTILINGUAL


@pytest.fixture
def config():
    locations.config_file().parent.mkdir(parents=True)
    return locations.config_file()


def test_the_models_are_listed_with_the_one_in_use(cli):
    assert f"* english ({MINILM})" in cli("model").out
    assert cli("model", "use", "multilingual").status == 0
    listed = json.loads(cli("model", "--json").out)["models"]
    assert [each["name"] for each in listed if each["in_use"]] == [MULTILINGUAL]


def test_choosing_a_model_keeps_the_configs_comments(cli, config):
    config.write_text(before := '# Mine\n[model]\nname = "english"  # for now\n\n# Tuned\n[ranking]\nvector = 0.6\n')
    assert settings.load().model.name == MINILM
    cli("model", "use", "multilingual")
    assert config.read_text() == before.replace("english", MULTILINGUAL)


@pytest.mark.parametrize(
    "text",
    [
        '[model]\nurl = "http://localhost:1/v1"  # Ollama\nsend_notes = true\nquery_prefix = """a\nb"""\n[ui]\n',
        'model.url = "http://localhost:1/v1"  # Ollama\nnotes = "n"\nmodel.send_notes = true\n',
        'model = {url = "http://localhost:1/v1", send_notes = true}  # Ollama\n',
    ],
)
def test_a_name_is_the_servers_but_one_of_our_models_takes_the_servers_place(cli, config, text):
    config.write_text(text)
    assert "big:8b, served at http://localhost:1/v1" in cli("model", "use", "big:8b").out
    assert "url, send_notes" in cli("model", "use", "english").out
    assert settings.load().model == settings.ModelSettings()
    assert all(each in config.read_text() for each in ("# Ollama", "http://localhost:1/v1"))


def test_a_folder_is_written_so_that_it_is_found_from_anywhere(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"mine/tokenizer.json": "", "mine/model.onnx": ""}))
    cli("model", "use", "./mine")
    assert settings.load().model.name == str(tmp_path / "mine")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("multilingal", "multilingual?"), ("", "empty"), ("./none", "No model in"), ("big:8b", "model.url")],
)
def test_a_name_that_can_be_no_model_is_not_written(cli, name, cause):
    done = cli("model", "use", name)
    assert (done.status, cause in done.err, locations.config_file().exists()) == (2, True, False)

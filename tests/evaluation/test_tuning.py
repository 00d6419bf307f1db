import json
import random
import tomllib
from pathlib import Path

import pytest

from notetui import locations
from notetui.errors import NotetuiError
from notetui.evaluation import beir, fitting
from notetui.library import user_files
from notetui.library.judgements import Judgements
from notetui.settings import RankingSettings

pytestmark = pytest.mark.usefixtures("one_model")
JUDGED = Path(__file__).parents[2] / "assets" / "judged"
CONFIG = "# Mine.\nignore = ['drafts/']\n\n[ranking]\nvector = 0.0  # words only\n\n[ui]\nhistory = false\n"


@pytest.fixture
def config():
    file = locations.config_file()
    file.parent.mkdir(parents=True)
    file.write_text(CONFIG)
    return file


@pytest.fixture
def tune(cli, sample, monkeypatch):
    monkeypatch.setattr(fitting, "VALUES", {name: fitting.VALUES[name] for name in ("vector", "title")})  # for speed
    return lambda *args: cli("tune", *args, "--notes", sample.notes, "--index", sample.index)


def test_it_recovers_from_a_bad_weight_and_saves_only_that(tune, config):
    result = tune(JUDGED, "--write", "--sample", 40)
    saved = tomllib.loads(config.read_text())["ranking"]["vector"]
    assert 0.35 <= saved <= 0.85
    assert config.read_text() == CONFIG.replace("0.0", str(saved))
    assert f"ranking.vector = {saved}  (was 0)\nSaved in {config}" in result.out
    assert "Only 40 of the 60 queries" in result.err


def test_random_judgements_save_nothing(tune, sample, config):
    ids, chance = [id for id, _ in sample.titles()], random.Random(1)
    queries = list(beir.queries(JUDGED).values())[:25]
    judged = [(query, id, 1) for query in queries for id in chance.sample(ids, 5)]
    Judgements(sample.notes).update([*judged, ("after:junk", ids[0], 1), ("lost", "gone.md", 1)])
    report = json.loads(tune("--write", "--json").out)
    assert (report["queries"], report["beyond_noise"], report["saved"]) == (25, False, False)
    assert report["gain"]["low"] <= 0
    assert len(report["warnings"]) == 2
    assert config.read_text() == CONFIG


def test_with_too_few_it_says_how_many_more(tune, sample):
    Judgements(sample.notes).update([("a", "x.md", 1), ("b", "x.md", 2), ("nothing answers", "x.md", 0)])
    result = tune("--write")
    assert (result.status, result.out.splitlines()[0]) == (1, "Tuning needs 18 more judged queries.")
    assert not locations.config_file().exists()


def test_a_choice_that_luck_made_shows_no_gain_on_left_out_queries():
    def scores(seed, settings):
        chance = random.Random(f"{seed} {[getattr(settings, weight) for weight in sorted(fitting.VALUES)]}")
        return [chance.random() for _ in range(30)]

    seeming, left_out = [], []
    for seed in range(12):
        table = lambda wanted, seed=seed: {each: scores(seed, each) for each in wanted}  # noqa: E731
        fit = fitting.fit(RankingSettings(), list(fitting.VALUES), 30, table)
        seeming.append(sum(scores(seed, fit.settings)) / 30 - fit.before)
        left_out.append(fit.gain.mean)
    assert sum(seeming) > 0
    assert sum(left_out) < sum(seeming) / 2


@pytest.mark.parametrize(
    "old",
    [
        "",
        "notes = 'n'",
        "ranking.title = 2\nnotes = 'n'\n[ui]\nhistory = false\n",
        "ranking = { title = 2 }  # inline\n",
        "\ufeff# é\r\n[ranking]\r\ntitle = 2\r\n[ui]\r\nhistory = false\r\n",
    ],
)
def test_saving_keeps_the_rest_of_any_config(config, old):
    config.write_bytes(old.encode())
    mode = config.stat().st_mode
    user_files.configure(config, "ranking", {"vector": 0.7})
    before, new = tomllib.loads(old.lstrip("\ufeff")), config.read_bytes().decode()
    assert tomllib.loads(new) == {**before, "ranking": {**before.get("ranking", {}), "vector": 0.7}}
    assert (new.count("#"), config.stat().st_mode) == (old.count("#"), mode)
    assert new.count("\r\n") == (new.count("\n") if "\r" in old else 0)


def test_saving_makes_a_config_or_says_what_to_type(tmp_path):
    user_files.configure(tmp_path / "new" / "config.toml", "ranking", {"vector": 0.7})
    assert (tmp_path / "new" / "config.toml").read_text() == "[ranking]\nvector = 0.7\n"
    with pytest.raises(NotetuiError, match=r"Set vector = 0\.7 under"):
        user_files.configure(tmp_path / "new" / "config.toml" / "below", "ranking", {"vector": 0.7})

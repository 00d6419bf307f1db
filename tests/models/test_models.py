"""The real models. CI runs these on the oldest onnxruntime too."""

import json
import shutil

import numpy as np
import pytest

from notetui.errors import ModelError
from notetui.library import Library
from notetui.models import files, local
from notetui.models.loader import Models
from notetui.models.network import Checkpoint
from notetui.settings import ModelSettings, Settings

CPU = "CPUExecutionProvider"


def models(**settings):
    return Models(ModelSettings(**settings), lambda *_: None)


@pytest.fixture
def folder(tmp_path, embedder):
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(embedder.files.folder / name, tmp_path)
    (tmp_path / "model.onnx").symlink_to(embedder.files.weights)
    return tmp_path


BERLIN = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
    "Berlin is well known for its museums.",
]


def test_the_reranker_gives_the_figures_of_its_model_card():
    scores = models().reranker().scores("How many people live in Berlin?", BERLIN)
    assert scores == pytest.approx([8.607, -4.320], abs=0.005)


def test_the_same_weights_as_a_roberta_in_bfloat16_give_the_same_figures(tmp_path, write):
    bert, header, data = files.find(ModelSettings().reranker), {}, bytearray()
    checkpoint = Checkpoint(bert.weights)
    for name in [name for name in checkpoint.weights if name.endswith(("weight", "bias"))]:
        weight = checkpoint.read(name)
        if "position" in name:
            weight = np.pad(weight, [(2, 0), (0, 0)])
        halves = ((weight.view(np.uint32) + 0x8000) >> 16).astype("<u2").tobytes()
        span = [len(data), len(data) + len(halves)]
        header[f"roberta.{name}"] = {"dtype": "BF16", "shape": weight.shape, "data_offsets": span}
        data += halves
    listed = json.dumps(header).encode()
    contents = {
        "model.safetensors": len(listed).to_bytes(8, "little") + listed + data,
        "config.json": json.dumps(bert.settings("config.json") | {"model_type": "roberta", "pad_token_id": 1}),
        "tokenizer.json": (bert.folder / "tokenizer.json").read_bytes(),
    }
    roberta = models(reranker=str(write(tmp_path, contents))).reranker()
    assert roberta.scores("How many people live in Berlin?", BERLIN) == pytest.approx([8.607, -4.320], abs=0.05)


def test_no_part_of_a_long_text_is_cut_off(embedder):
    filler = "and so on " * 150
    query = embedder.query("volcanic eruptions")
    assert (
        embedder.passage(filler + "lava poured from the volcano " * 20) @ query > embedder.passage(filler) @ query + 0.1
    )


def test_a_folder_gives_the_vectors_of_the_hub_model_and_its_own_pooling_gives_others(folder, embedder):
    assert models(name=str(folder)).embedder().fingerprint == embedder.fingerprint
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"query": "find: "}}')
    other = models(name=str(folder)).embedder()
    assert other.fingerprint != embedder.fingerprint
    assert other.passage("a cat") @ embedder.passage("a cat") < 0.9
    assert np.array_equal(other.query("a cat"), other.passage("find: a cat"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("model.onnx", "junk", "can't be used"),
        ("modules.json", json.dumps([{"type": "models.Dense"}]), "dense layer"),
        ("modules.json", json.dumps([{"type": "models.LSTM"}]), "lstm layer"),
        ("modules.json", "[1]", "does not hold settings"),
        ("1_Pooling/config.json", '{"pooling_mode_lasttoken": true}', "pooling is lasttoken"),
        ("1_Pooling/config.json", '{"pooling_mode": "weightedmean"}', "pooling is weightedmean"),
        ("1_Pooling/config.json", '{"pooling_mode": ["cls", "mean"]}', "pooling is cls.mean"),
        ("modules.json", "{", "modules.json"),
        ("tokenizer.json", None, "needs tokenizer.json"),
    ],
)
def test_a_broken_model_is_named(folder, name, text, message):
    (folder / name).unlink(missing_ok=True)
    if text:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    with pytest.raises(ModelError, match=message):
        models(name=str(folder)).embedder()


def test_a_model_that_gives_other_vectors_than_it_should_is_refused(folder):
    (folder / "onnx").mkdir()
    (folder / "model.onnx").rename(folder / "onnx" / "model.onnx")
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_max_tokens": true}')
    with pytest.raises(ModelError, match="wrong vector"):
        local.LocalEmbedder(files.find(str(folder)), ModelSettings())


@pytest.mark.parametrize("name", ["E5-small", "E5-small/", "E5-small/.", "link/", "models--x--e5-small/snapshots/1"])
def test_e5_has_its_prefixes_however_its_folder_is_named(tmp_path, write, name):
    for folder in ("E5-small", "models--x--e5-small/snapshots/1", "e5-not/plain"):
        write(tmp_path / folder, {"tokenizer.json": "", "model.onnx": ""})
    (tmp_path / "link").symlink_to("E5-small")
    assert local.prefixes(files.find(f"{tmp_path}/{name}")) == ("query: ", "passage: ")
    assert local.prefixes(files.find(f"{tmp_path}/e5-not/plain/")) == ("", "")


def test_an_absent_provider_is_an_error_that_lists_the_others():
    with pytest.raises(ModelError, match=f"no CUDAExecutionProvider here.*{CPU}"):
        models(provider="CUDAExecutionProvider").embedder()


@pytest.mark.parametrize("name", ["e5-small-v2", files.MINILM + files.INT8])
def test_another_model_has_vectors_of_its_own(make_library, ask, name):
    notes = {"bike.md": "Oil the chain and pump the tyres.", "tax.md": "File the return in January."}
    first = make_library(notes, True)
    before = ask(first, "bicycle upkeep", "vector").top.score
    second = Library(index=first.index, settings=Settings(model=ModelSettings(name=name)))
    assert second.status().vector_coverage == 0
    assert second.sync().embedded == 2
    page = ask(second, "bicycle upkeep", "hybrid")
    assert (page.ids[0], page.verdict, second.doctor().ok) == ("bike.md", "match", True)
    assert page.top.components.vector != before == ask(first, "bicycle upkeep", "vector").top.score
    second.rebuild()
    assert first.status().vector_coverage == 0


def test_texts_get_the_same_vectors_together_as_alone(embedder):
    texts = ["red pears", "green tea", "a long note " * 120, "blue whales", "one"]
    assert np.allclose(embedder.passages(texts), [embedder.passage(text) for text in texts], atol=1e-5)

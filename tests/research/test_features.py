import gzip
import json
import shutil
import subprocess
import sys
import zipfile

import h5py
import numpy as np
import pytest
import torch
import transformers

from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json
from crosscoref.reading.encoders.quantized import Int8Linear, quantize
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.research.features import transformer, words
from crosscoref.research.features.documents import sbert_vectors
from crosscoref.research.features.elmo import Elmo, find_elmo
from crosscoref.research.features.probes import probe
from crosscoref.research.features.transformer import TransformerEncoder
from crosscoref.research.features.windows import encode_documents
from crosscoref.resolve.model import SHIPPED, EncoderSpec, Model

from helpers import NEWS, small

VECTORS = "the 1 2\n. . . 9 9\ncafé 3 4\nunk 5 6\nunused 7 8\n".encode()

ROBERTA = read_json(SHIPPED["accurate"] / "reader.json")["revision"]


@pytest.fixture(scope="module")
def elmo_folder(beside_mirror):
    return beside_mirror("reference/elmo")


def test_elmo_matches_the_reference(elmo_folder):
    elmo, state = Elmo.from_files(*find_elmo(f"elmo:{elmo_folder}")), {}
    streams = json.loads((elmo_folder / "sentences.json").read_text())
    for number, batch in enumerate(zip(*streams, strict=True)):
        for stream, layers in enumerate(elmo([sentence.split() for sentence in batch], state)):
            with h5py.File(elmo_folder / f"lm_embeddings_{stream}.hdf5") as file:
                assert np.abs(layers[:, -1].numpy() - np.hstack(file[str(number)][()])).max() < 1e-5


def test_elmo_vectors_do_not_depend_on_the_batch(elmo_folder):
    elmo = Elmo.from_files(*find_elmo(f"elmo:{elmo_folder}"))
    sentence = ["a", "short", "one"]
    assert torch.allclose(elmo([sentence])[0], elmo([["long"] * 9, sentence])[1], atol=1e-5)


def test_the_pipeline_runs_on_elmo_and_a_glove_file(elmo_folder, pipeline, encoder, tmp_path):
    (tmp_path / "glove.txt").write_bytes(VECTORS)
    features = {
        "features__context": f"elmo:{elmo_folder}",
        "features__word": str(tmp_path / "glove.txt"),
    }
    pipeline.run(small("original", encoder, **features))
    assert pipeline.json("data/model/scorer.json")["layout"]["blocks"] == {"word": 2, "context": 32}


def test_elmo_is_downloaded_once(server, tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSCOREF_CACHE", str(tmp_path))
    (tmp_path / "elmo").mkdir()
    (tmp_path / "elmo/.1.weights.hdf5").write_text("half")
    server.files = {"options.json": b"{}", "weights.hdf5": b"w"}
    for _ in range(2):
        assert [path.read_bytes() for path in find_elmo("elmo", f"{server.url}/")] == [b"{}", b"w"]
    assert server.requests == 2


def test_missing_glove_names_the_flag(pipeline, encoder, tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError("no network")

    monkeypatch.setattr("gensim.downloader.BASE_DIR", str(tmp_path))
    monkeypatch.setattr("gensim.downloader.load", refuse)
    with pytest.raises(SystemExit, match=r"no network.*--stand-ins"):
        pipeline.run(small("original", encoder, features__word="glove"))


@pytest.mark.parametrize("header", [b"", b"5 2\n", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("packing", ["plain", "crlf", "gzip", "zip"])
def test_word_vector_files(tmp_path, header, packing):
    path, data = tmp_path / "vectors", header + VECTORS
    path.write_bytes(
        {"gzip": gzip.compress(data), "crlf": data.replace(b"\n", b" \r\n")}.get(packing, data)
    )
    if packing == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("glove.50d.txt", "the 0")
            archive.writestr("glove.300d.txt", data)
    found = words.word_vectors(str(path), ["The", "café's", "zebra"])
    assert {w: list(v) for w, v in found.items()} == {
        "The": [1, 2],
        "café's": [3, 4],
        "zebra": [5, 6],
    }


def test_a_short_vector_names_its_line(tmp_path):
    (tmp_path / "v").write_bytes(VECTORS + b"odd 1\n")
    with pytest.raises(CrosscorefError, match="v:6: expected a word and 2 numbers"):
        words.word_vectors(str(tmp_path / "v"), ["the"])


@pytest.mark.parametrize(("precision", "error"), [("float32", 5e-3), ("auto", 0.05)])
@pytest.mark.parametrize("kind", ["Bert", "Roberta", "Electra"])
def test_vectors_are_the_encoders_own(encoder, tmp_path, monkeypatch, kind, precision, error):
    """The first two are computed here, and the third by transformers."""
    monkeypatch.setenv("CROSSCOREF_PRECISION", precision)
    tokenizer, text = transformers.AutoTokenizer.from_pretrained(encoder), "Police arrested Qzx."
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=len(tokenizer), num_hidden_layers=2, pad_token_id=0, **sizes
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    [found] = encode_documents(TransformerEncoder(str(tmp_path), [0.5]), [parse_text(text)], 0)
    expected = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
    assert list(found.token) == [0, 1, 2, 2, 2, 3]
    assert np.allclose(found.vectors[:, 0], expected.hidden_states[1][0, 1:-1].detach(), atol=error)


@pytest.mark.parametrize(
    "spec",
    [
        *Model("fast").manifest.encoders,
        EncoderSpec(name="FacebookAI/roberta-base", revision=ROBERTA, layers=[0, 0.75], window=150),
    ],
    ids=lambda spec: spec.name,
)
def test_the_shipped_encoders_give_what_transformers_does(spec, monkeypatch):
    parses = [parse_text("Zoë's café  isn't <s> [SEP] 😀 open. " + NEWS["flood-1.txt"])]
    ours = TransformerEncoder(spec.name, spec.layers, spec.revision)
    monkeypatch.setattr(transformer, "_load_bert", lambda *_: None)
    theirs = TransformerEncoder(spec.name, spec.layers, spec.revision)
    [a], [b] = (encode_documents(own, parses, spec.window) for own in (ours, theirs))
    assert np.array_equal(a.token, b.token) and np.allclose(a.vectors, b.vectors, atol=0.02)


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
def test_a_damaged_encoder_gets_one_line(encoder, tmp_path, file):
    shutil.copytree(encoder, tmp_path / "copy")
    (tmp_path / "copy" / file).write_text("cut")
    with pytest.raises(CrosscorefError, match=r"could not load the encoder .*copy: "):
        TransformerEncoder(str(tmp_path / "copy"), [1.0])


def test_a_tokenizers_settings_overrule_its_vocabulary(encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / "copy")
    path, parses = tmp_path / "copy/tokenizer_config.json", [parse_text("Police")]
    for lower in (True, False):
        changed = {"do_lower_case": lower, "model_max_length": None}
        path.write_text(json.dumps(json.loads(path.read_text()) | changed))
        [found] = encode_documents(TransformerEncoder(str(path.parent), [0.0]), parses, 0)
        [unknown] = encode_documents(TransformerEncoder(encoder, [0.0]), [parse_text("Ж")], 0)
        assert np.allclose(found.vectors, unknown.vectors, atol=0.01) != lower


def test_text_longer_than_the_window_is_split_not_cut(encoder):
    parsed = parse_text(" ".join(NEWS.values()) + " \u0301 😀")
    [found] = encode_documents(TransformerEncoder(encoder, [1.0]), [parsed], 10_000)
    assert set(found.token) == set(range(len(parsed)))
    start = "police " * 200
    assert not np.allclose(*sbert_vectors([start + "fire " * 30, start + "bank " * 30], encoder))


def test_the_end_of_a_long_text_gets_its_own_vectors(encoder):
    """Where overflow is lost, every later token silently takes the last subword that was read."""
    words = ["police"] * 400 + ["fire", "bank"]
    reader = TransformerEncoder(encoder, [0.0])
    [found] = encode_documents(reader, [parse_text(" ".join(words))], 10_000)
    subwords = reader.tokenizer.encode("fire bank", add_special_tokens=False).ids
    assert len(found.token) == 400 + len(subwords)
    police, fire, bank = found.mean([(399, 400), (400, 401), (401, 402)])
    assert not np.allclose(police, fire, atol=0.1) and not np.allclose(fire, bank, atol=0.1)


def test_doc2vec_is_repeatable_across_processes():
    code = (
        "from crosscoref.research.features.documents import doc2vec_vectors as f;"
        "d = [['a', 'b', 'c'] * 9, ['b', 'd'] * 9];"
        "print(f(d, d, 1, dm=0, hs=1, min_count=1, vector_size=4).tolist())"
    )
    runs = [
        subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": s})
        for s in "12"
    ]
    assert runs[0] == runs[1]


def test_probes_rank_informative_vectors_first():
    labels = np.repeat(np.arange(8), 6)
    noise = np.random.default_rng(0).normal(size=(48, 8))
    good, bad = (
        probe(v, list(map(str, labels)), 2)["mean"] for v in (np.eye(8)[labels] + noise / 20, noise)
    )
    assert good > 90 and bad < 55


def test_int8_layers_survive_a_huge_dimension_and_ignore_the_rest_of_the_batch():
    torch.manual_seed(0)
    layers, x = torch.nn.Sequential(torch.nn.Linear(64, 32)), torch.randn(600, 64)
    x[:, 3] += 200
    expected = layers(x).detach()
    quantize(layers, lambda: layers(x[:50]))
    assert isinstance(layers[0], Int8Linear)
    assert (layers(x) - expected).abs().max() < 0.05
    assert torch.equal(layers(x[5:7]), layers(x)[5:7])

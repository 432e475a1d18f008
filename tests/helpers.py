"""Shared by the tests: a tiny encoder, an in-process pipeline, and the command line."""

import io
import json
import os
import runpy
import shutil
import subprocess
import sys
import tarfile
from contextlib import chdir
from dataclasses import replace
from itertools import chain
from pathlib import Path
from unittest import mock

import yaml

from crosscoref.research.corpora import propbank, wordnet
from crosscoref.research.corpora.corpora import CORPORA
from crosscoref.research.corpora.labelled import read_sample
from crosscoref.research.experiments.variants import (
    ENCODER_KEYS,
    defaults,
    differences,
    flatten,
    nest,
)

ROOT = Path(__file__).parents[1]
STAGES = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
del STAGES["watch"]  # it only tells DVC when to run `plan`
VARIANTS = yaml.safe_load((ROOT / "variants.yaml").read_text())
PARAMS = flatten(yaml.safe_load((ROOT / "params.yaml").read_text()))
DEFAULTS = defaults(PARAMS)
SAMPLE = read_sample(ROOT / "data/sample/stories.txt")
NEWS = {path.name: path.read_text() for path in sorted((ROOT / "examples/news").glob("*.txt"))}
SMALL = {
    "corpus.name": "sample",
    "groups.piles": False,
    "tagger.hidden": 16,
    "tagger.epochs": 6,
    "tagger.min_steps": 60,
    "tagger.learning_rate": 0.01,
    "linker.hidden": 16,
    "linker.min_steps": 20,
    "chain.hidden": 16,
    "chain.min_steps": 40,
    "similarity.hidden": 16,
    "similarity.folds": 2,
    "similarity.epochs": 3,
    "similarity.min_steps": 40,
    "barhom.hidden": 16,
    "barhom.epochs": 2,
    "barhom.batch_size": 32,
    "barhom.learning_rate": 0.01,
    "cattan.hidden": 16,
    "cattan.epochs": 2,
    "cattan.mention_epochs": 2,
    "cattan.batch_size": 64,
    "cattan.learning_rate": 0.01,
    "reduce.size": 16,
    "autoencoder.hidden": 16,
    "autoencoder.epochs": 2,
    "doc2vec.min_count": 1,
    "probes.folds": 2,
    "cross_encoder.pairs": 64,
    "reader.layers": [0.5, 1.0],
    "reader.epochs": 2,
    "article_reader.start": "none",  # a shipped reader would need its large encoder
    "article_reader.depth": 2,
    "article_reader.tuned": 1,
    "article_reader.rank": 2,
    "article_reader.epochs": 1,
    "article_reader.learning_rate": 0.003,
}
# For tests that do not ask how good the result is.
BRIEF = {
    "similarity.epochs": 2,
    "similarity.min_steps": 10,
    "chain.min_steps": 10,
    "linker.epochs": 2,
    "linker.min_steps": 0,
    "tagger.epochs": 2,
    "tagger.min_steps": 40,
}


def make_encoder(folder, dim=32, positions=66):
    """A random two-layer BERT that knows the sample's words and spells the rest."""
    import torch
    import transformers

    letters = [chr(code) for code in range(33, 127) if not chr(code).isupper()]
    words = sorted({d.text[a:b].lower() for d in SAMPLE for a, b in d.tokens})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *words]
    vocabulary = list(dict.fromkeys(vocabulary + [f"##{letter}" for letter in letters]))
    transformers.BertTokenizer({word: n for n, word in enumerate(vocabulary)}).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=dim,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=dim,
        max_position_embeddings=positions,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def made_up(name):
    """Stands in for a named corpus, with two of the sample's stories under other names."""

    def read(split):
        for d in [d for d in SAMPLE if d.split == split][:6]:
            group = f"{name}/{d.group if corpus.across else d.id}"
            mentions = [replace(m, cluster=f"{group}/{m.cluster}") for m in d.mentions]
            yield replace(d, id=f"{name}/{d.id}", mentions=mentions, topic=group, group=group)

    corpus = CORPORA[name]
    return replace(corpus, read=read)


def write_propbank(path):
    rows = "Ann 2 nsubj _ ARG0|sold 0 root sell.01 V|{} 2 obj _ ARG1|today 2 obl _ ARGM-TMP"
    with path.open("w") as file:
        for thing in ("farms", "boats", "cars"):
            print(f"\n# text = Ann sold {thing} today", file=file)
            for n, row in enumerate(rows.format(thing).split("|"), 1):
                word, head, relation, *labels = row.split()
                print(n, word, *"____", head, relation, *"__", *labels, sep="\t", file=file)


def write_lexicon_sources(path):
    """One archive that stands in for WordNet's and for that of PropBank's frames."""

    def entry(pos, synset, **relations):
        return {pos: {"sense": [{"synset": synset, **relations}]}}

    files = {
        "entries-s.yaml": {
            "sale": entry("n", "1-n", derivation=["sell%2:40:00::"]),
            "sell": entry("v", "2-v", antonym=["buy%2:40:00::"]),
            "buy": entry("v", "3-v"),
        },
        "noun.act.yaml": {"1-n": {"members": ["sale"]}},
        "noun.group.yaml": {"5-n": {"members": ["Metropolitan Opera", "Met"]}},
        "verb.possession.yaml": {id_: {"hypernym": ["4-v"]} for id_ in ("2-v", "3-v")},
        "frames/buy.xml": '<roleset ><alias pos="v">buy</alias><alias pos="n">purchase</alias>',
    }
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            data = (content if isinstance(content, str) else yaml.safe_dump(content)).encode()
            (member := tarfile.TarInfo(f"repository/{name}")).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


def small(variant, encoder, **overrides):
    """A variant's parameters, sized for the sample corpus."""
    values = DEFAULTS | differences(VARIANTS, variant) | SMALL
    for key in ENCODER_KEYS:
        values[key] = "none" if values[key] == "none" else encoder
    values["tagger.folds"] = min(values["tagger.folds"], 2)
    values["features.word"] = values["features.word"].replace("glove", "spacy")
    values["barhom.paraphrases"] = values["barhom.paraphrases"].replace("chirps", "mined")
    return values | {key.replace("__", "."): value for key, value in overrides.items()}


class Pipeline:
    """Runs the stage scripts in this process, with a run cache like DVC's."""

    def __init__(self, folder):
        self.folder, self._seen, self._cache = folder, {}, {}
        shutil.copytree(ROOT / "data/sample", folder / "data/sample")
        for name in ("dvc.yaml", "variants.yaml"):
            shutil.copy(ROOT / name, folder)
        write_propbank(folder / "propbank.conllu")
        write_lexicon_sources(folder / "lexicon.tgz")

    def run(self, values, last="publish"):
        (self.folder / "params.yaml").write_text(yaml.safe_dump(nest(values)))
        for name, stage in STAGES.items():
            deps = stage["deps"]
            inputs = [self._content(dep) for dep in deps if not dep.startswith(("src", "stages"))]
            if name == "plan" or self._seen.get(name) != inputs:
                self._seen[name] = None
                self._run_or_restore(name, inputs)
                self._seen[name] = inputs
            if name == last:
                break
        return self

    def stage(self, name):
        script, *arguments = STAGES[name]["cmd"].split()[1:]
        with (
            chdir(self.folder),
            mock.patch.dict(os.environ),  # a stage sets its precision there
            mock.patch.object(sys, "argv", [script, *arguments]),
            mock.patch.object(sys, "path", [str(ROOT / "stages"), *sys.path]),
            mock.patch.dict(CORPORA, {name: made_up(name) for name in CORPORA}),
            mock.patch.object(propbank, "mirrored", lambda _: self.folder / "propbank.conllu"),
            mock.patch.object(wordnet, "mirrored", lambda _: self.folder / "lexicon.tgz"),
        ):
            runpy.run_path(str(ROOT / script))

    def json(self, path):
        return json.loads((self.folder / path).read_text())

    def _run_or_restore(self, name, inputs):
        declared = (STAGES[name].get(part, []) for part in ("outs", "metrics", "plots"))
        outs = [self.folder / (o if isinstance(o, str) else min(o)) for o in chain(*declared)]
        key = name, str(inputs)
        if name == "plan" or key not in self._cache:
            self.stage(name)
            self._cache[key] = {path: path.read_bytes() for out in outs for path in _files(out)}
            return
        for path in [path for out in outs for path in _files(out)]:
            path.unlink()
        for path, content in self._cache[key].items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)

    def _content(self, name):
        return [hash(path.read_bytes()) for path in _files(self.folder / name)]


def _files(path):
    return [found for found in sorted(path.rglob("*")) or [path] if found.is_file()]


def crosscoref(*arguments, **options):
    command = [sys.executable, "-m", "crosscoref", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def error_line(done):
    """The one line of a command that failed cleanly."""
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def partition(documents):
    """Clusters as sets of mentions, free of their ids."""
    clusters = {}
    for document in documents:
        for m in document.mentions:
            clusters.setdefault(m.cluster, set()).add((document.id, m.start, m.end, m.kind))
    return {frozenset(members) for members in clusters.values()}


def tool_environment():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "DVC_NO_ANALYTICS": "1"}

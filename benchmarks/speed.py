"""Raw text to clusters on ECB+'s 206 test articles, beside a plain roberta-large pass."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
import torch
import transformers
from torch import nn

from crosscoref import Resolver
from crosscoref.research.features.pretrained import load_tokenizer, pretrained
from crosscoref.research.systems.barhom.model import KindScorer, Layout, Phase
from crosscoref.research.systems.barhom.trainer import train_pairs
from crosscoref.research.training.epochs import adam, descend

from common import MODELS, RESULTS, ecbplus, save

SAMPLED = 16  # roberta-large reads one document in this many


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@torch.inference_mode()
def roberta_large(texts: list[str]) -> dict[str, float]:
    """fp32 in unpadded pieces of up to 512 subwords, scaled from the sample by subwords."""
    name = "FacebookAI/roberta-large"
    tokenizer, model = (
        load_tokenizer(name),
        pretrained(transformers.AutoModel.from_pretrained, name).float(),
    )

    def pieces(texts: list[str]) -> list[list[int]]:
        return tokenizer(texts, truncation=True, max_length=512, return_overflowing_tokens=True)[
            "input_ids"
        ]

    sample = pieces(texts[::SAMPLED])
    model(torch.tensor(sample[:1]))
    rate = sum(map(len, sample)) / seconds(
        lambda: [model(torch.tensor([piece])) for piece in sample]
    )
    return {
        "subwords_a_second": round(rate),
        "seconds": round(sum(map(len, pieces(texts))) / rate, 1),
    }


def ours(name: str, texts: list[str], baseline: float) -> dict[str, float]:
    """Workers start, and load their own copies of the model, within the timed call."""
    resolver = Resolver.load(name)
    resolver.resolve(texts[:1], progress=False)  # loads the weights
    whole = seconds(lambda: resolver.resolve(texts))
    return {"seconds": round(whole, 1), "times_faster": round(baseline / whole, 1)}


def first_result(name: str) -> float:
    """From the command to its end, for three short articles: the median of three runs."""
    articles = sorted((RESULTS.parents[1] / "examples/news").iterdir())[:3]
    command = [sys.executable, "-m", "crosscoref", "resolve", *articles, "--model", name]
    run = partial(subprocess.run, command, check=True, capture_output=True)
    return round(median(seconds(run) for _ in range(3)), 1)


def barhom() -> dict[str, float]:
    """Training pairs a second, on random vectors for a story of 100 mentions."""
    rng = np.random.default_rng(0)
    layout = Layout({"word": 300, "context": 1024}, ["word"], True, 128, 0.3, "sieve")
    words = [rng.bytes(length) for length in rng.integers(3, 20, 100)]
    phase = Phase(
        torch.randn(100, layout.mention_size - 50), words, torch.zeros(100, 100, dtype=torch.long)
    )
    scorer, pairs = KindScorer(layout), rng.integers(0, 100, (512 * 100, 2))
    optimizer, same = adam(scorer.parameters(), 1e-3), rng.random(len(pairs)) < 0.2
    train_pairs(scorer, optimizer, phase, pairs[:1024], same, 512)
    rate = len(pairs) / seconds(lambda: train_pairs(scorer, optimizer, phase, pairs, same, 512))

    width = layout.pair_size // 2
    layers = (
        nn.Linear(layout.pair_size, width),
        nn.ReLU(),
        nn.Linear(width, width),
        nn.ReLU(),
        nn.Linear(width, 1),
    )
    plain, batch = nn.Sequential(*layers), torch.randn(16, layout.pair_size)
    plain_optimizer = torch.optim.Adam(plain.parameters(), 1e-4)

    def step() -> float:
        return descend(plain_optimizer, nn.functional.softplus(plain(batch)).mean())

    step()
    plain_rate = 16 * 8 / seconds(lambda: [step() for _ in range(8)])
    return {
        "width_128_batch_512": round(rate),
        "plain_width_4261_batch_16": round(plain_rate, 1),
        "times_faster": round(rate / plain_rate),
    }


def main() -> None:
    texts = [document.text for document in ecbplus("test")]
    baseline = roberta_large(texts)
    save("speed", {"words": sum(len(text.split()) for text in texts), "roberta_large": baseline})
    for name in MODELS:
        figures = ours(name, texts, baseline["seconds"]) | {"first_result": first_result(name)}
        save("speed", {name: figures})
    save("speed", {"barhom_pairs_a_second": barhom()})


if __name__ == "__main__":
    main()

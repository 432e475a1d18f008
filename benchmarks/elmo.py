"""Times ELMo's full-size architecture, with random weights, on ECB+'s validated test sentences."""

import time

import numpy as np
import torch

from crosscoref.research.features.elmo import Elmo

from common import ecbplus, save

FILTERS = [[1, 32], [2, 32], [3, 64], [4, 128], [5, 256], [6, 512], [7, 1024]]
OPTIONS = {
    "lstm": {
        "cell_clip": 3,
        "proj_clip": 3,
        "use_skip_connections": True,
        "n_layers": 2,
        "projection_dim": 512,
    },
    "char_cnn": {
        "filters": FILTERS,
        "n_highway": 2,
        "max_characters_per_token": 50,
        "activation": "relu",
    },
}


def shapes() -> dict[str, tuple[int, ...]]:
    found = {"char_embed": (261, 16), "CNN_proj/W_proj": (2048, 512), "CNN_proj/b_proj": (512,)}
    for i, (width, size) in enumerate(FILTERS):
        found |= {f"CNN/W_cnn_{i}": (1, width, 16, size), f"CNN/b_cnn_{i}": (size,)}
    for i in range(2):
        for gate in ("carry", "transform"):
            found |= {f"CNN_high_{i}/W_{gate}": (2048, 2048), f"CNN_high_{i}/b_{gate}": (2048,)}
        for layer in range(2):
            cell = f"RNN_{i}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            found |= {
                f"{cell}/W_0": (1024, 16384),
                f"{cell}/B": (16384,),
                f"{cell}/W_P_0": (4096, 512),
            }
    return found


@torch.inference_mode()
def main() -> None:
    rng = np.random.default_rng(0)
    elmo = Elmo(
        OPTIONS, {name: rng.standard_normal(shape, "f4") / 50 for name, shape in shapes().items()}
    )
    sentences = [
        [d.text[a:b] for a, b in d.tokens if start <= a < end]
        for d in ecbplus("test")
        for start, end in d.annotated
    ]
    sentences.sort(key=len)
    started = time.perf_counter()
    for start in range(0, len(sentences), 64):
        elmo(sentences[start : start + 64])
    tokens = sum(map(len, sentences))
    figures = {"parameters": sum(p.numel() for p in elmo.parameters()), "tokens": tokens}
    save("elmo", figures | {"tokens_a_second": round(tokens / (time.perf_counter() - started))})


if __name__ == "__main__":
    main()

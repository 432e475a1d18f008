"""Says how each reader is trained and tuned. `small` and `large` lead up to the other two."""

from dataclasses import dataclass, replace

from crosscoref.reading.reader import ReaderConfig


@dataclass(frozen=True)
class Recipe:
    config: ReaderConfig  # its convention, biases, growth and calibration are fitted on dev
    rank: int  # of the adapters
    epochs: int
    rate: float
    seed: int
    start: str | None = None  # the reader that this one begins as
    teacher: str | None = None


_SMALL = ReaderConfig(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    depth=6,
    tuned=4,
    convention=[0, 0.5, 0.25, 0.25, 0, 0],
    antecedent_biases=[0.1, 0.6, 1.6, -2.9],
    chain_biases=[0.5, 0.5, 1.6, 1.2],
    growth=0.25,
)
_LARGE = replace(
    _SMALL,
    encoder="FacebookAI/roberta-base",
    revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    depth=9,
    tuned=3,
)
_ACCURATE = replace(
    _LARGE,
    antecedent_biases=[0.2, 0.6, 1.1, -1.5],
    chain_biases=[0.5, 0.5, 1.4, 1.1],
    calibration={"entity": [1.14, -0.73], "event": [0.55, 0.53]},
)
RECIPES = {
    "small": Recipe(_SMALL, rank=32, epochs=2, rate=1e-3, seed=0),
    "large": Recipe(_LARGE, rank=16, epochs=1, rate=6e-4, seed=0, start="small"),
    "accurate": Recipe(_ACCURATE, rank=16, epochs=1, rate=5e-4, seed=1, start="large"),
    "distilled": Recipe(
        _SMALL, rank=32, epochs=2, rate=8e-4, seed=1, start="small", teacher="large"
    ),
}

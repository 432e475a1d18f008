"""Trains the reader: the adapters of its encoder and its network, on all corpora together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from crosscoref import hardware
from crosscoref.reading.encoder import Encoder
from crosscoref.reading.network import Network
from crosscoref.reading.reader import Reader
from crosscoref.reading.table import BUCKETS
from crosscoref.research.training.adapters import adapt
from crosscoref.research.training.epochs import Run, adam, anneal, fit
from crosscoref.research.training.lessons import CONVENTIONS, N_CONVENTIONS, Lesson, steps_of
from crosscoref.research.training.losses import losses_of
from crosscoref.research.training.states import FrozenStates
from crosscoref.weights import State, load_weights

_WEIGHTS = {  # of the losses
    **{"antecedent": 1.0, "rough antecedent": 0.3},
    **{"pair": 1.0, "first pair": 0.5, "rough pair": 0.3},
    **{"type": 0.5, "status": 0.5, "date": 0.7, "imitation": 3.0},
}
_ADAPTER_RATE, _DECAY = 1.5e-3, 0.05
_CODE_HASTE = 5  # times the network's rate, since a step touches few of the codes
_USUAL_CANDIDATES = 300  # in a step
_UNTOLD = 0.3  # the share of steps in which the network is not told the convention
_IMITATED = 300  # documents
_STEPS_A_ROUND = 150  # a killed run resumes after the last whole round


def train_reader(
    encoder: Encoder,
    lessons: Sequence[Lesson],
    run: Run,
    states_folder: Path,
    *,
    epochs: int,
    rank: int,
    rate: float,
    start: Path | None = None,
) -> nn.ModuleDict:
    """Returns the `network` and the `adapters`.

    `start` is another reader's folder. If that has the same encoder, its training goes on.
    Otherwise only its network is taken over.
    """
    rng, device = run.reseed(), hardware.device()
    steps = [step for _ in range(epochs) for step in steps_of(lessons, rng)]
    adapters = adapt(encoder.to(device), rank, in_8_bits=hardware.prefers_int8(device))
    network = Network(encoder.dim, N_CONVENTIONS).to(device)
    states = FrozenStates(encoder, states_folder)
    shuffled = [*dict.fromkeys(lesson for step in steps for lesson in step)]
    trained = nn.ModuleDict({"network": network, "adapters": adapters})
    if start and _fits(trained, state := load_weights(start / "reader")[1]):
        trained.load_state_dict(state)
    else:
        _measure(network, states, shuffled)
        if start:
            _imitate(network, states, Reader.load(start), shuffled[:_IMITATED])
    scorer = network.scorer
    tables = [network.codes.weight, scorer.codes.weight, scorer.rough_words, scorer.conventions]
    others = [weight for weight in network.parameters() if all(weight is not t for t in tables)]
    optimizer = adam(others, rate, _DECAY)
    optimizer.add_param_group({"params": tables, "weight_decay": 0})
    optimizer.add_param_group({"params": [*adapters.parameters()]})

    def run_round(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        trained.train()
        done = int(max((state["step"] for state in optimizer.state.values()), default=0))
        totals = Counter[str]()
        title = f"Training from step {done} of {len(steps)}"
        for step in tqdm(steps[done : done + _STEPS_A_ROUND], title, delay=5, mininterval=30):
            anneal(optimizer, len(steps), rate, rate * _CODE_HASTE, _ADAPTER_RATE)
            convention_number = 0 if rng.random() < _UNTOLD else CONVENTIONS[step[0].corpus].number
            convention = torch.eye(N_CONVENTIONS, device=device)[convention_number]
            losses = losses_of(network, step, [*map(states.token_vectors, step)], convention)
            optimizer.zero_grad()
            weighted = torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()])
            (weighted.sum() / _USUAL_CANDIDATES).backward()
            nn.utils.clip_grad_norm_(trained.parameters(), 2.0, error_if_nonfinite=True)
            optimizer.step()
            totals.update({name: loss.item() for name, loss in losses.items()})
            totals["candidates"] += sum(len(lesson.cluster) for lesson in step)
        n_candidates = totals.pop("candidates")
        return {"reader": {name: total / n_candidates for name, total in totals.items()}}

    rounds = -(-len(steps) // _STEPS_A_ROUND)
    fit({"reader": trained}, optimizer, run_round, run, name="reader", epochs=rounds)
    return trained


def _fits(module: nn.Module, state: State) -> bool:
    shapes = {name: weight.shape for name, weight in module.state_dict().items()}
    return shapes == {name: weight.shape for name, weight in state.items()}


@torch.no_grad()
def _measure(network: Network, states: FrozenStates, lessons: Sequence[Lesson]) -> None:
    """Sets the usual size of each of the encoder's dimensions, and each term's rarity."""
    sample = torch.cat([states.token_vectors(lesson) for lesson in lessons[:40]])
    network.mean.copy_(sample.mean(0))
    deviation = sample.std(0)
    network.deviation.copy_(deviation.clamp(min=deviation.median(1, keepdim=True).values))
    used = [
        np.unique(np.concatenate([bag.indices for bag in lesson.clues.bags.values()]))
        for lesson in lessons
    ]
    frequency = np.bincount(np.concatenate(used), minlength=BUCKETS)
    network.rarity.copy_(torch.tensor(np.log(1 + len(lessons) / (frequency + 3))))


@torch.no_grad()
def _imitate(
    network: Network, states: FrozenStates, other: Reader, lessons: Sequence[Lesson]
) -> None:
    """Copies a network that was trained on another encoder. The layers that read the encoder are
    fitted by ridge regression to give what the other's give."""
    # The inputs of our layers, and the outputs of the other's.
    captured: dict[nn.Module, list[Tensor]] = defaultdict(list)
    names = ("words", "sentence", "date_word")
    pairs = [(getattr(network, name), getattr(other.network, name)) for name in names]
    hooks = []
    for layer, other_layer in pairs:
        hooks.append(
            layer.register_forward_hook(lambda module, x, _: captured[module].append(x[0]))
        )
        hooks.append(
            other_layer.register_forward_hook(lambda module, _, y: captured[module].append(y))
        )
    for lesson in tqdm(lessons, "Imitating", delay=5):
        network.eval().describe(lesson.clues, states.token_vectors(lesson))
        other.network.describe(lesson.clues, other.encoder(lesson.clues.parsed))
    for hook in hooks:
        hook.remove()
    copied = other.network.state_dict().items()
    not_copied = (*names, "mean", "deviation")
    network.load_state_dict(
        {k: v for k, v in copied if k.split(".")[0] not in not_copied}, strict=False
    )
    for layer, other_layer in pairs:
        inputs, outputs = torch.cat(captured.pop(layer)), torch.cat(captured.pop(other_layer))
        centred = inputs - inputs.mean(0)
        ridge = inputs.shape[1] * centred.var() * torch.eye(inputs.shape[1], device=inputs.device)
        weight = torch.linalg.solve(centred.T @ centred + ridge, centred.T @ outputs)
        layer.weight.copy_(weight.T)
        layer.bias.copy_(outputs.mean(0) - inputs.mean(0) @ weight)

"""The epoch loop: seeding, early stopping, curves, and resuming after a kill."""

import json
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import nn

from crosscoref.weights import save_tensors

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass
class Run:
    seed: int
    checkpoints: Path | None = None  # a folder that belongs to these very inputs and parameters
    curves: dict[tuple[str, str], list[tuple[int, float]]] = field(default_factory=dict)
    summary: dict[str, float] = field(default_factory=dict)

    def reseed(self, *step: int) -> np.random.Generator:
        """Randomness that depends on the step alone, so that a resumed run repeats it."""
        rng = np.random.default_rng([self.seed, *step])
        torch.manual_seed(int(rng.integers(2**31)))
        return rng

    def record(self, name: str, epoch: int, **values: float) -> None:
        for figure, value in values.items():
            self.curves.setdefault((name, figure), []).append((epoch, round(value, 4)))
        log.info(
            "%s, epoch %d: %s", name, epoch, ", ".join(f"{k} {v:.3f}" for k, v in values.items())
        )


def adam(parameters: Iterable[nn.Parameter], rate: float, decay: float = 0) -> torch.optim.AdamW:
    trained = [parameter for parameter in parameters if parameter.requires_grad]
    fused = trained[0].device.type in ("cpu", "cuda")
    return torch.optim.AdamW(trained, rate, weight_decay=decay, fused=fused)


def anneal(optimizer: torch.optim.Optimizer, steps: int, *rates: float) -> None:
    """Set each group's next rate, by the optimizer's own count, which survives a resumed run."""
    taken = max((float(state["step"]) for state in optimizer.state.values() if state), default=0)
    done = (taken + 0.5) / steps
    for group, rate in zip(optimizer.param_groups, rates, strict=True):
        group["lr"] = rate * min(done / 0.05, max(1 - done, 0))


def descend(optimizer: torch.optim.Optimizer, loss: torch.Tensor) -> float:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()


def descend_on_truth(
    optimizer: torch.optim.Optimizer, logits: torch.Tensor, truth: np.ndarray, batch_size: int
) -> float:
    """One step on the binary cross-entropy, scaled so that a short last batch counts for less."""
    target = torch.tensor(truth, dtype=torch.float32, device=logits.device)
    loss = nn.functional.binary_cross_entropy_with_logits(logits, target, reduction="sum")
    return descend(optimizer, loss / batch_size)


def batches(items: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (items[start : start + size] for start in range(0, len(items), size))


def averaged(model: nn.Module, steps: Iterable[T]) -> Iterator[T]:
    """Yield `steps`, then leave `model` with the mean of its weights after each of the later ones.

    Training story by story leaves the last weights leaning towards the last story.
    """
    steps = list(steps)
    means = [parameter.detach().clone() for parameter in model.parameters()]
    for number, step in enumerate(steps, 1 - len(steps) // 3):
        yield step
        for mean, parameter in zip(means, model.parameters(), strict=True):
            mean.lerp_(parameter.detach(), 1 / max(number, 1))
    for mean, parameter in zip(means, model.parameters(), strict=True):
        parameter.detach().copy_(mean)


def fit(
    models: Mapping[str, nn.Module],
    optimizer: torch.optim.Optimizer,
    run_epoch: Callable[[np.random.Generator], dict[str, dict[str, float]]],
    run: Run,
    *,
    name: str,
    epochs: int,
    patience: float = math.inf,
) -> None:
    """Train until no model has improved for `patience` epochs, then give each its best weights.

    `run_epoch` returns each model's figures, of which "dev" is to be maximised; without it,
    the last epoch is best.
    """
    parts = nn.ModuleDict(models)
    path = run.checkpoints / f"{name}.safetensors" if run.checkpoints else None
    history: list[dict[str, dict[str, float]]] = []
    best = {key: value.clone() for key, value in parts.state_dict().items()}
    if path and path.exists():
        history, best = _restore(path, parts, optimizer)
        log.info("Resuming %s after epoch %d", name, len(history))

    def best_epoch(part: str) -> int:
        return int(np.argmax([figures[part].get("dev", n) for n, figures in enumerate(history)]))

    for epoch in range(epochs):
        if epoch == len(history):
            if epoch and all(epoch - best_epoch(part) > patience for part in history[0]):
                break
            history.append(run_epoch(run.reseed(epoch + 1)))
            for part in (part for part in history[0] if best_epoch(part) == epoch):
                best |= {k: v.clone() for k, v in parts[part].state_dict(prefix=f"{part}.").items()}
            if path:
                _save(path, parts, optimizer, history, best)
        for part, figures in history[epoch].items():
            run.record(name if name.endswith(part) else f"{name} {part}", epoch + 1, **figures)
    parts.load_state_dict(best)
    parts.eval()


def _save(
    path: Path,
    parts: nn.Module,
    optimizer: torch.optim.Optimizer,
    history: list[Any],
    best: dict[str, torch.Tensor],
) -> None:
    states = {"now": parts.state_dict(), "best": best, **optimizer.state_dict()["state"]}
    tensors = {
        f"{group}:{key}": value.cpu().contiguous()
        for group, state in states.items()
        for key, value in state.items()
    }
    save_tensors(path, tensors, {"history": json.dumps(history)})


def _restore(
    path: Path, parts: nn.Module, optimizer: torch.optim.Optimizer
) -> tuple[list[Any], dict[str, torch.Tensor]]:
    states: dict[str, dict[str, torch.Tensor]] = {}
    for name, value in load_file(path).items():
        group, _, key = name.partition(":")
        states.setdefault(group, {})[key] = value.clone()
    parts.load_state_dict(states.pop("now"))
    best = states.pop("best")
    moments = {int(number): state for number, state in states.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["history"]), best

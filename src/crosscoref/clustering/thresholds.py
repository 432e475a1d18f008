"""The thresholds of successive rounds of clustering."""


def schedule(start: float, stop: float, step: float = 0.1, min_rounds: int = 2) -> list[float]:
    """Thresholds from `start` down to `stop`, the last repeated up to `min_rounds`."""
    thresholds: list[float] = []
    while (threshold := round(start - len(thresholds) * step, 9)) > stop:
        thresholds.append(threshold)
    return thresholds + [stop] * max(min_rounds - len(thresholds), 1)

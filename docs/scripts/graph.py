"""Prints what each stage waits for. `dvc dag` draws an edge for every file that a stage reads."""

from itertools import product

import networkx
import yaml

from pages import DOCS


def direct_edges() -> list[tuple[str, str]]:
    """In the order of dvc.yaml, without the edges that others imply."""
    listed = yaml.safe_load((DOCS.parent / "dvc.yaml").read_text())["stages"]
    stages = {name: stage.get("do", stage) for name, stage in listed.items()}
    edges = networkx.DiGraph(
        (maker, user)
        for maker, user in product(stages, stages)
        for out, dep in product(stages[maker].get("outs", ()), stages[user].get("deps", ()))
        if isinstance(out, str) and (out.startswith(dep) or dep.startswith(out))
    )
    direct = networkx.transitive_reduction(edges)
    return [
        (maker, user) for user, maker in product(stages, stages) if direct.has_edge(maker, user)
    ]


if __name__ == "__main__":
    before: dict[str, list[str]] = {}
    for maker, user in direct_edges():
        before.setdefault(user, []).append(maker)
    print(f"{'Stage':<16}Runs after")
    for user, makers in before.items():
        print(f"{user:<16}{', '.join(makers)}")

"""The shipped models' role labellers: on PropBank's dev split beside the rules, and on news.

python benchmarks/roles.py [propbank|news]
"""

import json
import sys
from collections import Counter
from pathlib import Path

from crosscoref import Resolver
from crosscoref.linking.system import ReaderSystem
from crosscoref.research.corpora.chronologies import texts_of
from crosscoref.research.training.roles import propbank_examples, score_roles
from crosscoref.research.training.shipped import role_examples
from crosscoref.resolve.model import SHIPPED, Model

from common import save

# Model-labelled: by document and event's offset, the offsets of each role's right fillers.
LABELS = json.loads(Path(__file__).with_name("news-roles.json").read_text())
READ = 900  # characters of each article


def propbank(name: str) -> dict:
    system = Model(name).system
    if isinstance(system, ReaderSystem):
        return score_roles(system.roles, role_examples(system.reader.encoder, "dev"))
    return score_roles(system.roles, list(propbank_examples("dev", *system.encoders[0])))


def news(name: str) -> dict:
    """A filler is right if its cluster holds a labelled word."""
    texts = texts_of("wikinews")
    records = [{"id": id_, "text": texts[id_][:READ], "group": id_} for id_ in LABELS]
    given, right = Counter[str](), Counter[str]()
    for d in Resolver.load(name).resolve(records, link_names=False).documents:
        at = {offset: m for m in d.mentions for offset in range(m.start, m.end)}
        for event, gold in LABELS[d.id].items():
            found = at[int(event)].extra if int(event) in at else {}
            for role, first in found.get("roles", {}).items():
                wanted = {at[offset].cluster for offset in gold.get(role, ()) if offset in at}
                for filler in (first, *found.get("more_roles", {}).get(role, ())):
                    given.update(["all", role])
                    right.update(["all", role] * (filler in wanted))
    return {
        role: {"fillers": n, "precision": round(100 * right[role] / n, 1)}
        for role, n in given.items()
    }


if __name__ == "__main__":
    parts = sys.argv[1:] or ["propbank", "news"]
    if "propbank" in parts:
        save("roles", {name: propbank(name) for name in SHIPPED})
    if "news" in parts:
        save("roles", {"news": {name: news(name) for name in SHIPPED}})

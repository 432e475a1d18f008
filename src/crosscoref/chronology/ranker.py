"""What is learned: which sentences mention a development, and how much a development weighs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json, write_json

FORMAT = 1
FILE = "ranker.json"
Features = Mapping[str, float]
Words = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Ranker:
    """Two logistic regressions, each from the name of a feature to its weight."""

    mention: Features  # that a sentence mentions a development
    weight: Features  # that an editor would list a development
    words: Words

    def save(self, folder: Path) -> None:
        words = {name: " ".join(sorted(own)) for name, own in self.words.items()}
        write_json(folder / FILE, {"format": FORMAT, **vars(self), "words": words})

    @classmethod
    def load(cls, folder: Path) -> "Ranker":
        stored = read_json(path := folder / FILE)
        try:
            if stored["format"] > FORMAT:
                raise CrosscorefError(f"{path}: written by a newer crosscoref; upgrade it")
            mention, weight = (
                {name: float(value) for name, value in stored[part].items()}
                for part in ("mention", "weight")
            )
            words = {name: frozenset(stored["words"][name].split()) for name in PLAIN.words}
        except (AttributeError, KeyError, TypeError, ValueError):
            raise CrosscorefError(f"{path}: not a ranker's weights and words") from None
        for name in sorted(mention.keys() - PLAIN.mention | weight.keys() - PLAIN.weight):
            raise CrosscorefError(f"{path}: unknown feature {name!r}; upgrade crosscoref")
        return cls(mention, weight, words)


@cache
def shipped_ranker() -> Ranker:
    """The one that every model uses."""
    return Ranker.load(Path(__file__).parents[1] / "models" / "fast")


def logit(weights: Features, features: Features) -> float:
    return sum([weight * features[name] for name, weight in weights.items()])


def sigmoid(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


_WORDS = {
    "common": "a about above after again against all also although among an and another any are "
    "around as at be because been before being between both but by did do does due during each "
    "for from had has have he her here him his however if in including into is it its more most "
    "mr mrs ms no not now of on one only or other our out over said says she since so some such "
    "than that the their them then there these they this those through to under until up was we "
    "were what when where whether which while who whose will with would you ago earlier last "
    "later next today tomorrow tonight yesterday morning afternoon evening night day week month "
    "year monday tuesday wednesday thursday friday saturday sunday january february march april "
    "may june july august september october november december",
    "saying": "say says said saying tell tells told add adds added note noted state stated "
    "states report reports reported according quoted comment commented confirm confirms confirmed "
    "announce announces announced statement interview plans",
    "opinion": "analyst analysts economist economists observers experts critics poll rumour "
    "rumours rumor rumors speculation likely unlikely expect expects see sees believe believes "
    "think thinks hope hopes fears forecast forecasts predict predicts predicted possibly outlook "
    "welcome welcomes welcomed praised criticised criticized criticism condemn condemns condemned "
    "warn warns warned reaction comment",
    "movement": "rose rises fell falls climbed gained jumped slipped slumped surged tumbled "
    "soared declined traded trading averaged totaled totalled compared",
    "past": "became began bought broke brought caught chose cut fled found gave held hit left "
    "lost made met paid put quit sank sent shot shut sold spent struck took withdrew won",
    "leaning": "he she it they his her its their that this these those but and however also",
    "before": "after following follows followed since despite because due amid wake which who "
    "whose",
}

# The plain recipe, which is not fitted. It lists every feature, and training starts from it.
PLAIN = Ranker(
    mention={
        "bias": -4,
        "shared": 3,
        "shared_new": 2,
        "claims": 0.5,
        "same_date": 2,
        "other_date": -2,
        "unreal": -1,
        "fresh": 0.5,
        "top": 0.5,
    },
    weight={
        "bias": -3,
        "story": -0.3,
        "lead": 2,
        "leads": 0.5,
        "sources": 1,
        "dating_sources": 0.5,
        "day_recalled": 0.3,
        "exact": 0.5,
        "year_only": -0.5,
        "central": 2,
        "actor": 0.5,
        "new": 1,
        "echo": 0.5,
        "follows": -0.5,
        "done": 0.5,
        "unreal": -1,
        "hedged": -1,
        "opinion": -1,
        "movement": -1,
        "leaning": -0.5,
    },
    words={name: frozenset(words.split()) for name, words in _WORDS.items()},
)

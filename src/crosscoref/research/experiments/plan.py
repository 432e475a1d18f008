"""Which parameters each stage uses, given the variant. A stage sees no others, so DVC reruns it
only when one that matters has changed."""

from typing import Any, Literal

from crosscoref.research.experiments.variants import flatten, nest
from crosscoref.research.settings import Settings


class Plan(Settings):
    """The settings, and what follows from them. A stage's copy has only what `used` names."""

    detector: Literal["gold", "tagger", "spans"]
    unseen: int  # folds by which training documents get held-out mentions and chains
    scored: list[str]  # kinds of mention, or "all" for both as one
    taught: list[str]  # the corpora that any part learns from
    needs: list[str]  # what would have to change for the model to read raw text


def used(s: Plan) -> dict[str, list[str]]:
    """By stage: the names of whole sections, and of single values."""
    features, kind, method = s.features, s.scorer.kind, s.groups.method

    def when(condition: bool, *names: str) -> list[str]:
        return list(names) if condition else []

    reading = "features.layers", "features.scope", "precision"
    return {
        "fetch": ["corpus.name", "roles.source"],
        "parse": [
            "corpus.name",
            "corpus.also",
            "corpus.score_on",
            *when(bool(s.corpus.also), "corpus.limit"),
            *when(s.corpus.name == "custom", "corpus.path"),
        ],
        "lexicon": ["features.lexicon"],
        "syntax": ["syntax"],
        "group": [
            "groups.method",
            *when(method == "predicted", "groups.similarity"),
            *when(method == "learned", "groups.piles"),
            *when(method == "kmeans", "groups.k"),
            *when(method == "table", "groups.table"),
        ],
        "embed_word": ["features.word"],
        "embed_context": [
            "features.context",
            *when(features.context != "none", "features.window", *reading),
        ],
        "embed_sentence": ["features.sentence", *when(features.sentence != "none", *reading)],
        "embed_document": [
            "features.document",
            *when(features.document != "none", "features.scope", "probes"),
            *when(features.document == "doc2vec", "doc2vec", "seed"),
            *when(features.document == "sbert", "features.sbert", "precision"),
        ],
        "detect": [
            "detector",
            *when(s.detector == "tagger", "tagger", "seed", "mentions.entities", "unseen"),
            *when(s.detector == "spans", "cattan", "seed", "precision"),
        ],
        "link": [
            "roles.types",
            "roles.heads",
            "mentions.chains",
            *when(s.mentions.chains == "learned", "linker", "detector", "seed", "unseen"),
        ],
        "propbank": [
            "roles.source",
            *when(
                s.roles.source == "learned",
                "roles.sentences",
                "features.context",
                "features.window",
                "features.layers",
                "precision",
            ),
        ],
        "srl": ["roles.source"],
        "reduce": [
            "reduce.method",
            *when(s.reduce.method != "none", "reduce", "probes", "seed"),
            *when(s.reduce.method == "autoencoder", "autoencoder", "precision"),
        ],
        "train": [
            "scorer",
            "precision",
            "detector",
            kind.replace("-", "_"),  # a scorer's own section
            *when(kind != "lemma", "seed"),
            *when(kind in ("cross-encoder", "reader"), "similarity"),
            *when(kind == "barhom", "threshold", "reduce.method"),
        ],
        "cluster": ["threshold", "precision"],
        "thresholds": ["threshold", "precision", "mentions.source", "scored"],
        "score": ["mentions.source", "groups.method", "scored"],
        "errors": ["scored"],
        "export": ["threshold", "taught", "features.word", "groups.similarity", "needs"],
    }


def plan(s: Settings) -> dict[str, dict[str, Any]]:
    """The values that each stage uses."""
    features, cattan = s.features, s.scorer.kind == "cattan"
    for_raw_text = {
        "syntax.tokens=spacy": s.syntax.tokens == "spacy",
        "roles.types=predicted": s.roles.types == "predicted",
        "roles.heads=content": s.roles.heads == "content",
        "features.scope=document": features.scope == "document",
        "features.word=spacy or none": features.word in ("spacy", "none"),
        "features.context or features.sentence": {features.context, features.sentence} != {"none"},
        "Hugging Face encoders": "elmo"
        not in {n.partition(":")[0] for n in (features.context, features.sentence)},
    }
    kinds: list[str] = ["all"] if s.cattan.together else [*s.cattan.kinds]
    extras = ["tne"] * (s.groups.method == "learned") + ["propbank"] * (s.roles.source == "learned")
    extras += ["piles"] * (s.groups.method == "learned" and s.groups.piles)
    extras += ["tne", "lexicon"] * (features.lexicon == "open")
    whole = Plan(
        **dict(s),
        detector="gold" if s.mentions.source == "gold" else "spans" if cattan else "tagger",
        unseen=s.chain.folds if s.scorer.kind == "chain" else 1,
        scored=kinds if cattan else ["event", "entity"],
        taught=[*dict.fromkeys([s.corpus.name, *s.corpus.also, *extras])],
        needs=[need for need, met in for_raw_text.items() if not met],
    )
    values = flatten(whole.model_dump())
    return {
        stage: nest({k: v for k, v in values.items() if k in names or k.split(".")[0] in names})
        for stage, names in used(whole).items()
    }


def ignored(s: Settings) -> list[str]:
    """The parameters that reach no stage."""
    reached = {key for values in plan(s).values() for key in flatten(values)}
    return [key for key in flatten(s.model_dump()) if key not in {*reached, "variant", "stand_ins"}]


def typed(values: dict[str, Any], section: Any = Plan) -> Plan:
    """A stage's values as a `Plan`. Reading one that it was not given is an AttributeError."""
    fields = section.model_fields
    inner = {k: typed(v, fields[k].annotation) for k, v in values.items() if isinstance(v, dict)}
    return section.model_construct(**values | inner)

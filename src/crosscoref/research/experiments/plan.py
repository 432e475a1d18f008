"""Decides which parameters each stage uses, given the variant.

A stage sees no others, so DVC reruns it only when one that matters has changed.
"""

from typing import Any, Literal

from crosscoref.research.experiments.variants import flatten, nest
from crosscoref.research.settings import Settings


class Plan(Settings):
    """The settings, and what follows from them. A stage's copy has only what `used` names."""

    detector: Literal["gold", "tagger", "spans"]
    uses_article_reader: bool  # alone or in an ensemble
    unseen: int  # folds by which training documents get held-out mentions and chains
    scored: list[str]  # kinds of mention, or "all" for both as one
    taught: list[str]  # the corpora that any part learns from
    needs: list[str]  # what would have to change for the model to read raw text


def used(settings: Plan) -> dict[str, list[str]]:
    """The parameters that each stage uses, as names of whole sections or of single values."""
    features, kind, method = settings.features, settings.scorer.kind, settings.groups.method

    def when(condition: bool, *names: str) -> list[str]:
        return list(names) if condition else []

    reading = "features.layers", "features.scope", "precision"
    # A reader that starts as another takes that one's encoder and the shape of its adapters.
    from_scratch = settings.uses_article_reader and settings.article_reader.start == "none"
    article_reader = [
        "uses_article_reader",
        *when(settings.uses_article_reader, "article_reader.start", "precision"),
    ]
    return {
        "fetch": ["corpus.name", "roles.source"],
        "parse": [
            "corpus.name",
            "corpus.also",
            "corpus.score_on",
            *when(bool(settings.corpus.also), "corpus.limit"),
            *when(settings.corpus.name == "custom", "corpus.path"),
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
        "embed_reader": [
            *article_reader,
            *when(from_scratch, *(f"article_reader.{k}" for k in ("encoder", "depth", "tuned"))),
        ],
        "train_reader": [
            *article_reader,
            *when(from_scratch, "article_reader.rank"),
            *when(
                settings.uses_article_reader,
                "article_reader.epochs",
                "article_reader.learning_rate",
            ),
            *when(settings.uses_article_reader, "corpus.name", "seed"),
        ],
        "detect": [
            "detector",
            *when(settings.detector == "tagger", "tagger", "seed", "mentions.entities", "unseen"),
            *when(settings.detector == "spans", "cattan", "seed", "precision"),
        ],
        "link": [
            "roles.types",
            "roles.heads",
            "mentions.chains",
            *when(settings.mentions.chains == "learned", "linker", "detector", "seed", "unseen"),
        ],
        "propbank": [
            "roles.source",
            *when(
                settings.roles.source == "learned",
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
            *when(settings.reduce.method != "none", "reduce", "probes", "seed"),
            *when(settings.reduce.method == "autoencoder", "autoencoder", "precision"),
        ],
        "train": [
            "scorer.kind",
            "precision",
            "detector",
            *when(kind != "article-reader", kind.replace("-", "_")),  # the scorer's section
            *when(kind not in ("lemma", "article-reader"), "seed"),
            *when(kind in ("cross-encoder", "reader"), "similarity"),
            *when(kind == "barhom", "threshold", "reduce.method"),
        ],
        "tune_reader": [
            "uses_article_reader",
            *when(settings.uses_article_reader, "scorer.ensemble", "mentions.source", "precision"),
        ],
        "cluster": ["threshold", "precision"],
        "thresholds": ["threshold", "precision", "mentions.source", "scored"],
        "score": ["mentions.source", "groups.method", "scored"],
        "errors": ["scored"],
        "export": [
            "uses_article_reader",
            "threshold",
            "taught",
            "features.word",
            "groups.similarity",
            "needs",
        ],
    }


def plan(settings: Settings) -> dict[str, dict[str, Any]]:
    """The values that each stage uses."""
    cattan = settings.scorer.kind == "cattan"
    kinds: list[str] = ["all"] if settings.cattan.together else [*settings.cattan.kinds]
    full_plan = Plan(
        **dict(settings),
        detector="gold" if settings.mentions.source == "gold" else "spans" if cattan else "tagger",
        uses_article_reader=_uses_article_reader(settings),
        unseen=settings.chain.folds if settings.scorer.kind == "chain" else 1,
        scored=kinds if cattan else ["event", "entity"],
        taught=_training_data(settings),
        needs=_needed_for_raw_text(settings),
    )
    values = flatten(full_plan.model_dump())
    return {
        stage: nest({k: v for k, v in values.items() if k in names or k.split(".")[0] in names})
        for stage, names in used(full_plan).items()
    }


def _uses_article_reader(settings: Settings) -> bool:
    return settings.scorer.kind == "article-reader" or settings.scorer.ensemble


def _training_data(settings: Settings) -> list[str]:
    names: list[str] = [settings.corpus.name, *settings.corpus.also]
    if settings.groups.method == "learned":
        names += ["tne", "piles"] if settings.groups.piles else ["tne"]
    if settings.roles.source == "learned":
        names.append("propbank")
    if settings.features.lexicon == "open":
        names += ["tne", "lexicon"]
    if _uses_article_reader(settings) and settings.article_reader.start != "none":
        names.append("start")
    return list(dict.fromkeys(names))


def _needed_for_raw_text(settings: Settings) -> list[str]:
    """The conditions for exporting a model that these settings do not meet."""
    features = settings.features
    encoders = {name.partition(":")[0] for name in (features.context, features.sentence)}
    conditions = {
        "syntax.tokens=spacy": settings.syntax.tokens == "spacy",
        "scorer.ensemble=false": not settings.scorer.ensemble,
    }
    if settings.scorer.kind != "article-reader":  # which uses none of these features
        conditions |= {
            "roles.types=predicted": settings.roles.types == "predicted",
            "roles.heads=content": settings.roles.heads == "content",
            "features.scope=document": features.scope == "document",
            "features.word=spacy or none": features.word in ("spacy", "none"),
            "features.context or features.sentence": encoders != {"none"},
            "Hugging Face encoders": "elmo" not in encoders,
        }
    return [condition for condition, met in conditions.items() if not met]


def ignored(settings: Settings) -> list[str]:
    """The parameters that reach no stage."""
    reached = {key for values in plan(settings).values() for key in flatten(values)}
    reached |= {"variant", "stand_ins"}
    return [key for key in flatten(settings.model_dump()) if key not in reached]


def typed(values: dict[str, Any], section: Any = Plan) -> Plan:
    """A stage's values as a `Plan`. Reading one that it was not given is an AttributeError."""
    fields = section.model_fields
    inner = {k: typed(v, fields[k].annotation) for k, v in values.items() if isinstance(v, dict)}
    return section.model_construct(**values | inner)

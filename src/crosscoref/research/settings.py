"""Every parameter's type and range. Their meanings and defaults are in `params.yaml`."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from crosscoref.errors import CrosscorefError

Count = Annotated[int, Field(gt=0)]
Natural = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Conflict = Literal[
    "names", "quantity", "count", "gender", "type", "measure", "generic", "day",
    "date", "weekday", "amount", "status", "speech", "participants", "firms", "places", "opposites",
]  # fmt: skip
Family = Literal["context", "static", "words", "syntax", "position", "learned", "joint"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Corpus(Section):
    name: Literal["ecbplus", "sample", "custom"]
    path: str
    also: list[Literal["gum", "tne", "meantime"]]
    limit: Count
    score_on: list[str]


class Syntax(Section):
    tokens: Literal["spacy", "corpus"]


class Mentions(Section):
    source: Literal["gold", "predicted"]
    entities: Literal["tagger", "parse"]
    chains: Literal["none", "learned"]


class Roles(Section):
    source: Literal["parser", "swirl", "learned"]
    sentences: Count
    types: Literal["predicted", "corpus"]
    heads: Literal["content", "root"]


class Groups(Section):
    method: Literal[
        "predicted", "learned", "kmeans", "published", "subtopics", "topics", "none", "table"
    ]
    similarity: Share
    piles: bool
    k: Natural
    table: str


class Features(Section):
    lexicon: Literal["own", "open"]
    word: str
    context: str
    sentence: str
    document: Literal["none", "average", "doc2vec", "sbert"]
    sbert: str
    scope: Literal["document", "annotated"]
    window: Natural
    layers: Annotated[list[Share], Field(min_length=1)]


class Doc2Vec(Section):
    dm: Literal[0, 1]
    hs: Literal[0, 1]
    min_count: Count
    vector_size: Count
    window: Count
    epochs: Count


class Probes(Section):
    folds: Annotated[int, Field(ge=2)]


class Reduce(Section):
    method: Literal["none", "pca", "autoencoder"]
    size: Count
    scale: bool


class Network(Section):
    hidden: Count
    batch_size: Count
    learning_rate: Positive
    epochs: Count


class Autoencoder(Network):
    patience: Count
    classifier_weight: Annotated[float, Field(ge=0)]


class ScorerChoice(Section):
    kind: Literal[
        "similarity", "chain", "lemma", "barhom", "cattan", "linear", "cross-encoder", "reader",
        "network",
    ]  # fmt: skip


class Threshold(Section):
    start: Share
    stop: Share
    step: Annotated[float, Field(ge=0.01, le=1)]
    min_rounds: Count


class Tagger(Network):
    min_steps: Natural
    folds: Count
    threshold: Annotated[float, Field(ge=0, lt=1)]
    word_dropout: Annotated[float, Field(ge=0, lt=1)]


class Linker(Network):
    min_steps: Natural
    eagerness: float
    vetoes: list[Literal["names", "type", "gender", "number", "quantity"]]


class Chain(Network):
    min_steps: Natural
    negatives: Annotated[float, Field(gt=0, le=1)]
    repeats: Count
    eagerness: float
    event_eagerness: float
    growth: Annotated[float, Field(ge=0)]
    folds: Count
    vetoes: list[Conflict]


class Similarity(Network):
    min_steps: Natural
    folds: Annotated[int, Field(ge=2)]
    without: list[Family]
    growth: Annotated[float, Field(ge=0)]


class Barhom(Network):
    patience: Count
    dropout: Share
    negatives: Annotated[float, Field(gt=0, le=1)]
    entities_from: Literal["sieve", "singletons"]
    roles_context: bool
    roles_document: bool
    paraphrases: str


class Cattan(Network):
    together: bool
    kinds: Annotated[list[Literal["event", "entity"]], Field(min_length=1)]
    mention_epochs: Count
    pretrain: bool
    dynamic_pruning: bool
    negative_sampling: bool


class Linear(Section):
    epochs: Count
    ridge: Positive


class OwnNetwork(Network):
    module: str
    patience: Count
    negatives: Annotated[float, Field(gt=0, le=1)]


class CrossEncoder(Section):
    name: str
    margin: Annotated[float, Field(gt=0, le=0.5)]
    frozen: Share
    context: Natural
    sentences: bool
    fade: Share
    pairs: Count
    epochs: Count
    batch_size: Count
    learning_rate: Positive


class Reader(Section):
    name: str
    layers: Annotated[list[Share], Field(min_length=2, max_length=2)]
    epochs: Count
    learning_rate: Positive
    readings: Count


class Settings(Section):
    variant: str
    stand_ins: bool
    seed: Natural
    precision: Literal["float32", "bfloat16", "int8"]
    corpus: Corpus
    syntax: Syntax
    mentions: Mentions
    roles: Roles
    groups: Groups
    features: Features
    doc2vec: Doc2Vec
    probes: Probes
    reduce: Reduce
    autoencoder: Autoencoder
    scorer: ScorerChoice
    threshold: Threshold
    tagger: Tagger
    linker: Linker
    chain: Chain
    similarity: Similarity
    barhom: Barhom
    cattan: Cattan
    linear: Linear
    network: OwnNetwork
    cross_encoder: CrossEncoder
    reader: Reader


def split_revision(encoder: str) -> tuple[str, str | None]:
    """An encoder's name and revision, from NAME@REVISION, NAME or a folder."""
    name, _, revision = encoder.partition("@")
    return (encoder, None) if Path(encoder).is_dir() else (name, revision or None)


def validate(values: Any, source: str) -> Settings:
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        raise CrosscorefError(f"{source}: {_explain(error)}") from None
    if conflict := _conflict(settings):
        raise CrosscorefError(f"{source}: {conflict}")
    return settings


def _explain(error: ValidationError) -> str:
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        section: Any = Settings
        for name in fault["loc"][:-1]:
            section = section.model_fields[name].annotation
        return f"unknown key {key}; choose from {', '.join(section.model_fields)}"
    if fault["type"] == "missing":
        return f"{key} is missing"
    return f"{key}: {fault['msg'].removeprefix('Input ')}, not {fault['input']!r}"


def _conflict(s: Settings) -> str | None:
    kind, features = s.scorer.kind, s.features
    ours = kind in ("similarity", "cross-encoder", "reader")
    tagged = s.mentions.source == "predicted"
    conflicts = {
        "threshold.start must not be below threshold.stop": s.threshold.start < s.threshold.stop,
        "corpus.score_on: write a path as ./test or ./dev, and name each corpus once": (
            len({*s.corpus.score_on} - {"train", "dev", "test"}) < len(s.corpus.score_on)
        ),
        "roles.source=swirl needs syntax.tokens=corpus and corpus.name=ecbplus": (
            s.roles.source == "swirl" and (s.syntax.tokens, s.corpus.name) != ("corpus", "ecbplus")
        ),
        "groups.method=published needs corpus.name=ecbplus": (
            s.groups.method == "published" and s.corpus.name != "ecbplus"
        ),
        f"scorer.kind={kind} with {s.mentions.source} mentions needs features.context": (
            features.context == "none" and (ours or tagged or kind in ("barhom", "cattan"))
        ),
        "scorer.kind=barhom and features.document=average need features.word": (
            features.word == "none" and (kind == "barhom" or features.document == "average")
        ),
        "reduce.method and features.document need scorer.kind=barhom, as in the variant original": (
            kind != "barhom" and (s.reduce.method, features.document) != ("none", "none")
        ),
        "scorer.kind=chain needs mentions.chains=learned and features.word": (
            kind == "chain" and (s.mentions.chains == "none" or features.word == "none")
        ),
        "mentions.chains=learned and roles.source=learned need features.context": (
            features.context == "none" and "learned" in (s.mentions.chains, s.roles.source)
        ),
        "scorer.kind=network needs features.word, features.context or features.sentence": (
            kind == "network" and {features.word, features.context, features.sentence} == {"none"}
        ),
        "barhom.roles_document needs features.document": (
            kind == "barhom" and s.barhom.roles_document and features.document == "none"
        ),
        "reader.layers must rise": s.reader.layers[0] > s.reader.layers[1],
        "cattan.together needs both of cattan.kinds": (
            s.cattan.together and len(set(s.cattan.kinds)) < 2
        ),
        "similarity.without must leave a family besides learned and joint": (
            {*s.similarity.without, "learned", "joint", "static"} == set(get_args(Family))
        ),
    }
    return next((message for message, found in conflicts.items() if found), None)

"""Puts the sections of params.yaml together, and checks that their values suit each other."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, ValidationError

from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.settings import CorpusSettings, GroupsSettings
from crosscoref.research.features.settings import (
    AutoencoderSettings,
    Doc2VecSettings,
    FeaturesSettings,
    ProbesSettings,
    ReduceSettings,
    RolesSettings,
    SyntaxSettings,
)
from crosscoref.research.sections import Count, Natural, Section, Share
from crosscoref.research.systems.article_reader.settings import ArticleReaderSettings
from crosscoref.research.systems.barhom.settings import BarhomSettings
from crosscoref.research.systems.cattan.settings import CattanSettings
from crosscoref.research.systems.cross_encoder.settings import CrossEncoderSettings
from crosscoref.research.systems.detector.settings import MentionsSettings, TaggerSettings
from crosscoref.research.systems.linear.settings import LinearSettings
from crosscoref.research.systems.network.settings import NetworkSettings
from crosscoref.research.systems.rules.settings import ChainSettings, LinkerSettings
from crosscoref.research.systems.similarity.settings import Family, SimilaritySettings
from crosscoref.research.systems.story_reader.settings import StoryReaderSettings
from crosscoref.resolve.model import SHIPPED


class ScorerChoice(Section):
    kind: Literal[
        "similarity", "chain", "lemma", "barhom", "cattan", "linear", "cross-encoder", "reader",
        "network", "article-reader",
    ]  # fmt: skip
    ensemble: bool


def scorer_folder(kind: str) -> str:
    """The name of a kind's folder in `systems`. The kind "reader" is the story reader."""
    return "story_reader" if kind == "reader" else kind.replace("-", "_")


class Threshold(Section):
    start: Share
    stop: Share
    step: Annotated[float, Field(ge=0.01, le=1)]
    min_rounds: Count


class Settings(Section):
    variant: str
    stand_ins: bool
    seed: Natural
    precision: Literal["float32", "bfloat16", "int8"]
    corpus: CorpusSettings
    syntax: SyntaxSettings
    mentions: MentionsSettings
    roles: RolesSettings
    groups: GroupsSettings
    features: FeaturesSettings
    doc2vec: Doc2VecSettings
    probes: ProbesSettings
    reduce: ReduceSettings
    autoencoder: AutoencoderSettings
    scorer: ScorerChoice
    threshold: Threshold
    tagger: TaggerSettings
    linker: LinkerSettings
    chain: ChainSettings
    similarity: SimilaritySettings
    barhom: BarhomSettings
    cattan: CattanSettings
    linear: LinearSettings
    network: NetworkSettings
    cross_encoder: CrossEncoderSettings
    reader: StoryReaderSettings
    article_reader: ArticleReaderSettings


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


def _conflict(settings: Settings) -> str | None:
    """The message of the first rule that these settings break."""
    kind, features = settings.scorer.kind, settings.features
    on_similarity = kind in ("similarity", "cross-encoder", "reader")
    predicted = settings.mentions.source == "predicted"
    conflicts = {
        "threshold.start must not be below threshold.stop": (
            settings.threshold.start < settings.threshold.stop
        ),
        "corpus.score_on: write a path as ./test or ./dev, and name each corpus once": (
            len({*settings.corpus.score_on} - {"train", "dev", "test"})
            < len(settings.corpus.score_on)
        ),
        "corpus.also must not repeat corpus.name": settings.corpus.name in settings.corpus.also,
        "roles.source=swirl needs syntax.tokens=corpus and corpus.name=ecbplus": (
            settings.roles.source == "swirl"
            and (settings.syntax.tokens, settings.corpus.name) != ("corpus", "ecbplus")
        ),
        "groups.method=published needs corpus.name=ecbplus": (
            settings.groups.method == "published" and settings.corpus.name != "ecbplus"
        ),
        f"scorer.kind={kind} with {settings.mentions.source} mentions needs features.context": (
            features.context == "none"
            and (on_similarity or predicted or kind in ("barhom", "cattan"))
        ),
        "scorer.kind=barhom and features.document=average need features.word": (
            features.word == "none" and (kind == "barhom" or features.document == "average")
        ),
        "reduce.method and features.document need scorer.kind=barhom, as in the variant original": (
            kind != "barhom" and (settings.reduce.method, features.document) != ("none", "none")
        ),
        "scorer.kind=chain needs mentions.chains=learned and features.word": (
            kind == "chain" and (settings.mentions.chains == "none" or features.word == "none")
        ),
        "mentions.chains=learned and roles.source=learned need features.context": (
            features.context == "none"
            and "learned" in (settings.mentions.chains, settings.roles.source)
        ),
        "scorer.kind=network needs features.word, features.context or features.sentence": (
            kind == "network" and {features.word, features.context, features.sentence} == {"none"}
        ),
        "barhom.roles_document needs features.document": (
            kind == "barhom" and settings.barhom.roles_document and features.document == "none"
        ),
        "reader.layers must rise": settings.reader.layers[0] > settings.reader.layers[1],
        "scorer.ensemble needs scorer.kind=similarity or reader": (
            settings.scorer.ensemble and kind not in ("similarity", "reader")
        ),
        "article_reader.tuned must not exceed article_reader.depth": (
            settings.article_reader.tuned > settings.article_reader.depth
        ),
        "a shipped reader has trained on the test split of corpus.name=openings; start from none": (
            settings.corpus.name == "openings" and settings.article_reader.start in SHIPPED
        ),
        "cattan.together needs both of cattan.kinds": (
            settings.cattan.together and len(set(settings.cattan.kinds)) < 2
        ),
        "similarity.without must leave a family besides learned and joint": (
            {*settings.similarity.without, "learned", "joint", "static"} == set(get_args(Family))
        ),
    }
    return next((message for message, found in conflicts.items() if found), None)

"""Which parameters each stage uses, given the variant. A stage sees no others, so DVC reruns it
only when one that matters has changed."""

from typing import Any

from crosscoref.settings import Settings


def plan(s: Settings) -> dict[str, dict[str, Any]]:
    """By stage: whole sections under their own names, and single values."""
    values, features, kind = s.model_dump(), s.features, s.scorer.kind

    def use(*names: str, when: bool = True) -> dict[str, Any]:
        return {name: values[name] for name in names if when}

    def encoder(name: str, window: int) -> dict[str, Any]:
        options = {"window": window, "layers": features.layers, "scope": features.scope}
        return {"name": name} | (options if name != "none" else {})

    detector = "gold" if s.mentions.source == "gold" else "spans" if kind == "cattan" else "tagger"
    ours = kind in ("similarity", "cross-encoder")
    document: dict[str, Any] = {"method": features.document}
    if features.document != "none":
        document |= {"scope": features.scope} | use("probes")
        document |= use("doc2vec", "seed", when=features.document == "doc2vec")
        document |= {"name": features.sbert} if features.document == "sbert" else {}
    for_raw_text = {
        "scorer.kind=similarity": kind == "similarity",
        "syntax.tokens=spacy": s.syntax.tokens == "spacy",
        "roles.types=predicted": s.roles.types == "predicted",
        "roles.heads=content": s.roles.heads == "content",
        "features.scope=document": features.scope == "document",
        "features.word=spacy or none": features.word in ("spacy", "none"),
        "Hugging Face encoders": "elmo"
        not in {n.partition(":")[0] for n in (features.context, features.sentence)},
    }
    return {
        "fetch": {"name": s.corpus.name, "swirl": s.roles.source == "swirl"},
        "parse": use("corpus"),
        "syntax": use("syntax"),
        "group": use("groups"),
        "embed_word": {"source": features.word},
        "embed_context": encoder(features.context, features.window),
        "embed_sentence": encoder(features.sentence, 0),
        "embed_document": document,
        "detect": {"detector": detector}
        | use("tagger", "seed", when=detector == "tagger")
        | use("cattan", "seed", when=detector == "spans"),
        "srl": use("roles"),
        "reduce": {"method": s.reduce.method}
        | use("reduce", "probes", "seed", when=s.reduce.method != "none")
        | use("autoencoder", when=s.reduce.method == "autoencoder"),
        "train": {"kind": kind, "detector": detector}
        | use("seed", when=kind != "lemma")
        | use("similarity", when=ours)
        | use("cross_encoder", when=kind == "cross-encoder")
        | use("barhom", "threshold", when=kind == "barhom")
        | ({"characters": s.reduce.method != "autoencoder"} if kind == "barhom" else {})
        | use("cattan", when=kind == "cattan")
        | use("linear", when=kind == "linear"),
        "cluster": use("threshold"),
        "export": use("threshold")
        | {"corpus": s.corpus.name, "word": features.word, "similarity": s.groups.similarity}
        | {"needs": [need for need, met in for_raw_text.items() if not met]},
        "score": {
            "mentions": s.mentions.source,
            "grouping": s.groups.method,
            "together": kind == "cattan" and s.cattan.together,
            "kinds": s.cattan.kinds if kind == "cattan" else ["event", "entity"],
        },
    }

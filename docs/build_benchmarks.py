"""Rewrites the manual's benchmark tables from benchmarks/results."""

from crosscoref.files import read_json

from pages import DOCS, KINDS, fill, table

SPEED, SCALE, ACCURACY = (
    read_json(DOCS.parent / f"benchmarks/results/{name}.json")
    for name in ("speed", "scale", "accuracy")
)
MODELS = ("accurate", "fast")


def both(scores: dict, protocol: str) -> str:
    return " / ".join(str(scores[kind][protocol]) for kind in KINDS if kind in scores)


def speed() -> str:
    rows = [["roberta-large in fp32, encoding alone", SPEED["roberta_large"]["seconds"], 1, ""]]
    for name in MODELS:
        figures = (SPEED[name][key] for key in ("seconds", "times_faster", "encoders_alone"))
        rows.append([f"`{name}`, text to clusters", *figures])
    return table("Work | Seconds | Times faster | Its encoders alone, s", rows)


def training() -> str:
    rates = SPEED["barhom_pairs_a_second"]
    rows = [
        ["Plain, at the published width 4261 and batch 16", rates["plain_width_4261_batch_16"], 1],
        ["Ours, at width 128 and batch 512", rates["width_128_batch_512"], rates["times_faster"]],
    ]
    return table("Barhom's scorer | Training pairs a second | Times faster", rows)


def scale() -> str:
    columns = ("documents", "words", "stories", "seconds", "peak_gb")
    rows = [
        [f"`{name}`", *(f"{case[column]:,}" for column in columns)]
        for name, case in SCALE.items()
        if name != "machine"
    ]
    return table("Case | Documents | Words | Stories found | Seconds | Peak memory, GB", rows)


def candidates() -> str:
    labels = {
        "rough_pairs_kept": "Pairs that the rough score keeps, in gold stories",
        "rough_links_kept": "True links that it keeps",
        "links_kept_bucket_900": "True links found with all of dev as one story, in blocks",
        "links_kept_bucket_200": "The same with buckets of 200, as if the story were larger",
    }
    rows = [
        [text, *(ACCURACY["candidates"][k][key] for k in KINDS)] for key, text in labels.items()
    ]
    return table("Percent | Events | Entities", rows)


def as_used() -> str:
    protocols = ("without_singletons", "with_singletons")
    rows = [[f"`{m}`", *(both(SPEED[m]["conll_f1"], p) for p in protocols)] for m in MODELS]
    return table("Model | No singletons | With singletons", rows)


def transfer() -> str:
    rows = [
        [f"`{corpus}`", *(both(found[name], "with_singletons") for name in ("lemma", *MODELS))]
        for corpus, found in ACCURACY.items()
        if "lemma" in found
    ]
    return table("Corpus | Same lemma | `accurate` | `fast`", rows)


if __name__ == "__main__":
    fill(DOCS / "scaling.md", speed, training, scale, candidates)
    fill(DOCS / "results.md", as_used, transfer)

"""Rewrites the manual's benchmark tables from benchmarks/results."""

import textwrap

from crosscoref.files import read_json

from pages import DOCS, KINDS, fill, table

SPEED, PACE, SCALE, ACCURACY, COLLECTION = (
    read_json(DOCS.parent / f"benchmarks/results/{name}.json")
    for name in ("speed", "pace", "scale", "accuracy", "collection")
)
MODELS = ("accurate", "fast")


def words_a_second(name: str) -> str:
    return f"{SPEED['words'] / SPEED[name]['seconds']:,.0f}"


def speed() -> str:
    peer = SPEED["roberta_large"]["seconds"], words_a_second("roberta_large")
    rows = [["roberta-large in float32, encoding alone", *peer, 1, ""]]
    for name in filter(SPEED.__contains__, MODELS):
        found = SPEED[name]
        rows.append(
            [
                f"`{name}`, text to clusters",
                found["seconds"],
                words_a_second(name),
                found["times_faster"],
                found["first_result"],
            ]
        )
    header = "Work | Seconds | Words a second | Times faster | Three short articles, s"
    return table(header, rows)


def pace() -> str:
    accurate, fast = (PACE["words"] / PACE[f"{model}, 1"]["cpu_seconds"] for model in MODELS)
    ratios = [f"{SPEED[model]['times_faster']:.0f}" for model in MODELS]
    text = (
        f"**Speed.** On whole articles and one core, `accurate` reads about {accurate:.0f} words a "
        f"second, and `fast` about {fast:.0f}. From text to clusters, they are {ratios[0]} and "
        f"{ratios[1]} times as quick as one pass of roberta-large. Part of that is because our "
        "encoders run in 8 bits, and roberta-large in float32."
    )
    return textwrap.fill(text, 100, break_on_hyphens=False)


def training() -> str:
    rates = SPEED["barhom_pairs_a_second"]
    rows = [
        ["Plain, at the published width 4261 and batch 16", rates["plain_width_4261_batch_16"], 1],
        ["Ours, at width 128 and batch 512", rates["width_128_batch_512"], rates["times_faster"]],
    ]
    return table("Barhom's scorer | Training pairs a second | Times faster", rows)


def precision() -> str:
    rows = [
        [f"`{model}`", f"`{name}`", *scores.values()]
        for model, precisions in ACCURACY["precision"].items()
        for name, scores in precisions.items()
    ]
    return table("Model | Precision | GUM | MEANTIME entities | MEANTIME events", rows)


def scale() -> str:
    columns = ("documents", "words", "stories", "seconds", "peak_gb")
    rows = [
        [f"`{name}`", *(f"{case[column]:,}" for column in columns)]
        for name, case in SCALE.items()
        if name != "machine"
    ]
    return table("Case | Documents | Words | Stories found | Seconds | Peak memory, GB", rows)


def real_articles() -> str:
    def pace_of(run: dict[str, float]) -> str:
        return f"{PACE['words'] / run['cpu_seconds']:,.0f}"

    rows = []
    for model in MODELS:
        before, now, both = (PACE[f"{model}{run}"] for run in (" before, 1", ", 1", ", 2"))
        rows.append(
            [
                f"`{model}`",
                pace_of(now),
                pace_of(before),
                f"{before['cpu_seconds'] / now['cpu_seconds']:.2f}",
                f"{now['seconds'] / both['seconds']:.2f}",
                now["peak_gb"],
            ]
        )
    header = "Model | Words a processor second | The same at 2bab442 | Ratio"
    return table(f"{header} | Two cores against one | Peak memory, GB", rows)


def batches() -> str:
    rows = []
    for corpus in ("gvc", "meantime"):
        found = COLLECTION[corpus]
        orders = [figures for name, figures in found.items() if name.startswith("seed")]
        for kind in (kind for kind in KINDS if kind in found["resolve"]):
            each = (", ".join(str(order[key]) for order in orders) for key in (kind, "ids_kept"))
            rows.append([f"{corpus.upper()} dev, {kind}", found["resolve"][kind], *each])
    return table("Set | One `resolve` | Five batches | First batch's ids kept, %", rows)


def growth() -> str:
    rows = [
        [
            f"{int(size):,}",
            *(found[key] for key in ("mb", "cpu_seconds", "peak_gb")),
            max(query["cpu_seconds"] for query in found["find"].values()),
        ]
        for size, found in COLLECTION["growth"].items()
        if size.isdigit()
    ]
    return table("Articles | File, MB | Adding 50, s | Peak memory, GB | Slowest `find`, s", rows)


if __name__ == "__main__":
    fill(DOCS / "results/speed.md", real_articles, speed, training, precision, scale)
    fill(DOCS / "results/speed.md", batches, growth)
    fill(DOCS.parent / "README.md", pace)

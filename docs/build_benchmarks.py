"""Rewrites the manual's benchmark tables from benchmarks/results."""

from crosscoref.files import read_json

from pages import DOCS, KINDS, fill, table

SPEED, SCALE, ACCURACY, COLLECTION = (
    read_json(DOCS.parent / f"benchmarks/results/{name}.json")
    for name in ("speed", "scale", "accuracy", "collection")
)
MODELS = ("accurate", "fast")


def speed() -> str:
    rows = [["roberta-large in fp32, encoding alone", SPEED["roberta_large"]["seconds"], 1, "", ""]]
    for name in MODELS:
        figures = (SPEED[name][key] for key in ("seconds", "times_faster", "first_result"))
        encoder = SPEED[name]["encoders_alone"]["float32"]
        rows.append([f"`{name}`, text to clusters", *figures, encoder])
    return table("Work | Seconds | Times faster | Three short articles, s | Encoder alone, s", rows)


def pace() -> str:
    accurate, fast = (SPEED[name]["times_faster"] for name in MODELS)
    return (
        f"On two cores, `fast` gets from text to clusters {fast} times as quickly as roberta-large "
        f"merely reads\nthe same articles, and `accurate` {accurate} times. "
        "[Speed and scale](docs/scaling.md) has the method."
    )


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
        for model in MODELS
        for name, scores in ACCURACY["precision"][model].items()
    ]
    return table("Model | Precision | GUM | MEANTIME entities | MEANTIME events", rows)


def blocks() -> str:
    rows = [[f"{value:,}" for value in row.values()] for row in ACCURACY["blocks"]]
    return table("Characters a block | Chains joined at once | Entities | Events", rows)


def scale() -> str:
    columns = ("documents", "words", "stories", "seconds", "peak_gb")
    rows = [
        [f"`{name}`", *(f"{case[column]:,}" for column in columns)]
        for name, case in SCALE.items()
        if name != "machine"
    ]
    return table("Case | Documents | Words | Stories found | Seconds | Peak memory, GB", rows)


def million() -> str:
    rates = [SPEED["words"] / SPEED[name]["seconds"] / SPEED["machine"]["cores"] for name in MODELS]
    hours = [500 * 1e6 / rate / 3600 for rate in rates]
    rows = [
        ["Words a second a core", *(f"{rate:,.0f}" for rate in rates)],
        ["Core-hours", *(f"{own:.0f}" for own in hours)],
        ["Hours on 64 cores", *(f"{own / 64:.1f}" for own in hours)],
    ]
    return table(" | `accurate` | `fast`", rows)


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
    fill(DOCS / "scaling.md", speed, training, precision, blocks, scale, million)
    fill(DOCS / "collections.md", batches, growth)
    fill(DOCS.parent / "README.md", pace)

"""Rewrites the manual's score tables and chart from metrics/ and published.csv."""

import json

import matplotlib.pyplot as plt
import pandas as pd
import yaml

from pages import DOCS, KINDS, fill, table


def current_runs(corpus: str) -> pd.DataFrame:
    """The newest runs on a corpus, in float32."""
    found = pd.read_csv(DOCS.parent / "metrics/results.csv")
    found = found[found["corpus"].isin([corpus, f"{corpus}+accurate"])]
    found = found[found["precision"] == "float32"].fillna({"overrides": "", "stand_ins": ""})
    run = ["variant", "overrides", "stand_ins", "seed", "groups"]
    return found.drop_duplicates([*run, "split", "kind"], keep="last")


RUNS = current_runs("ecbplus")
QUOTED = pd.read_csv(DOCS / "scripts/published.csv", index_col="variant")
LISTED = list(yaml.safe_load((DOCS.parent / "variants.yaml").read_text())["variants"])
VARIANTS = [name for name in LISTED if name in set(RUNS[RUNS["overrides"] == ""]["variant"])]
GOLD = [name for name in VARIANTS if "predicted" not in name]
PREDICTED = [name for name in VARIANTS if "predicted" in name]
OURS = ("default", "fast", "best", "cross-encoder", "reader", "ensemble")
EXTENSIONS = "thresholds doc-glove doc-doc2vec doc-sbert roles-context roles-sbert".split()
COMPARED = [
    *(("original", name) for name in EXTENSIONS),
    ("roles-context", "pca"),
    ("roles-context", "autoencoder"),
    ("original", "paraphrase"),
    ("doc-sbert", "default"),
    ("cattan", "default"),
]
SHORT = ["cattan.epochs=2", "cattan.mention_epochs=2"]
SCORED_ON = ("gvc-dev", "meantime-dev", "openings-dev")
NO_RUNS = "This table has no runs yet."


def metric(name: str) -> dict:
    return json.loads((DOCS.parent / f"metrics/{name}.json").read_text())


def runs(
    variant: str, groups: str = "published", split: str = "test", overrides: str = ""
) -> pd.DataFrame:
    return RUNS[
        RUNS[["variant", "groups", "split", "overrides"]]
        .eq([variant, groups, split, overrides])
        .all(axis=1)
    ]


def cell(rows: pd.DataFrame, column: str, kinds: tuple[str, ...] = KINDS, digits: int = 1) -> str:
    """Means over seeds, as "events / entities"."""
    means = rows.groupby("kind")[column].mean().dropna()
    return " / ".join(f"{means[kind]:.{digits}f}" for kind in kinds if kind in means)


def label(variant: str, overrides: str = "") -> str:
    """The variant's name, with § if its runs used more data."""
    found = RUNS[(RUNS["variant"] == variant) & (RUNS["overrides"] == overrides)]
    return f"`{variant}`" + "§" * any(found["corpus"] != "ecbplus")


def quoted(variant: str, suffix: str = "", kinds: tuple[str, ...] = KINDS) -> str:
    values = QUOTED.reindex([variant]).iloc[0][[kind + suffix for kind in kinds]].dropna()
    return " / ".join(map(str, values))


def seeds(rows: pd.DataFrame, column: str) -> str:
    """How many seeds the rows have, and the standard deviation of `column` over them."""
    count, spread = rows["seed"].nunique(), rows.groupby("kind")[column].std().reset_index()
    return f"{count} (sd {cell(spread, column)})" if count > 1 else str(count)


def seconds(variant: str) -> float:
    """The first seed's training time. A mean would mix the machines that ran the seeds."""
    return runs(variant).query("seed == 1")["train_seconds"].mean()


def gold() -> str:
    rows = []
    for name in GOLD:
        found = runs(name)
        source = f"{quoted(name)} ({QUOTED['source'][name]})" if name in QUOTED.index else ""
        rows.append(
            [
                label(name) + "†" * any(found["stand_ins"]),
                cell(found, "conll_f1"),
                seeds(found, "conll_f1"),
                cell(runs(name, "predicted"), "conll_f1"),
                cell(found, "conll_f1_no_singletons"),
                source,
                f"{seconds(name):.0f}",
            ]
        )
    rows.append(["Barhom et al.'s own `original`", "", "", "", "", quoted("barhom"), ""])
    header = "Variant | Barhom's groups | Seeds | Our groups | No singletons | Quoted | Training, s"
    return table(header, rows)


def headline() -> str:
    def ours(name: str) -> list[str]:
        found = cell(runs(f"{name}-predicted"), "conll_f1_no_singletons")
        return [cell(runs(name), "conll_f1"), found]

    best = QUOTED[QUOTED["source"].str.startswith("thesis")][list(KINDS)].mean(axis=1).idxmax()
    rows = [
        ["ACCI (Yao et al. 2025), events only, quoted", quoted("acci"), ""],
        ["CDLM (Caciularu et al.), quoted", quoted("cross-encoder"), ""],
        *([f"Our variant `{name}`", *ours(name)] for name in ("ensemble", "best") if name in GOLD),
        ["Our variant `default`", *ours("default")],
        ["Our variant `fast`", *ours("fast")],
        ["Cattan et al., quoted", quoted("cattan"), quoted("cattan-predicted")],
        [f"Nelissen's best on average (`{best}`), quoted", quoted(best), ""],
    ]
    return f"""{table("Model | Gold mentions, with singletons | Predicted mentions, without", rows)}

Only ECB+'s validated sentences are scored, not whole articles, and test scores were visible during
development. Our rows train on ECB+ alone, and its dev split guided our choices. Our figures are
means of three seeds in float32, except that `fast` with predicted mentions has one seed."""


def findings() -> str:
    def change(a: pd.Series, b: pd.Series) -> str:
        return " / ".join(f"{b[kind] - a[kind]:+.1f}" for kind in KINDS)

    rows = []
    for names in COMPARED:
        found = [runs(name) for name in names]
        means = [system.groupby("kind")["conll_f1"].mean() for system in found]
        known = names[1] not in ("default", "paraphrase")
        rows.append(
            [
                *map(label, names),
                change(*means),
                " and ".join(str(system["seed"].nunique()) for system in found),
                change(*(QUOTED.loc[name] for name in names)) if known else "",
            ]
        )
    return table("A | B | B minus A | Seeds | In the thesis", rows)


def groups() -> str:
    rows = [[split, *scores.values()] for split, scores in metric("groups").items()]
    return table("Split | Our groups | V-measure", rows)


def roles() -> str:
    found = metric("roles")
    rows = [[f"`{name}`", *shares.values()] for name, shares in found.items()]
    return table(" | ".join(["", *found["coverage"]]), rows)


def predicted() -> str:
    columns = ("conll_f1", "mention_recall", "mention_precision")
    rows = [
        [
            label(name),
            cell(runs(name), "conll_f1_no_singletons"),
            seeds(runs(name), "conll_f1_no_singletons"),
            cell(runs(name, "predicted"), "conll_f1_no_singletons"),
            quoted(name),
            *(cell(runs(name), column) for column in columns),
            f"{seconds(name):.0f}",
        ]
        for name in PREDICTED
    ]
    header = "Variant | Barhom's groups | Seeds | Our groups | Quoted | Barhom's, with singletons"
    return table(f"{header} | Mention recall | Mention precision | Training, s", rows)


def reader() -> str:
    found = RUNS[RUNS["variant"].str.match("reader|ensemble") & (RUNS["groups"] == "published")]
    rows = []
    for (name, overrides), system in found.groupby(["variant", "overrides"]):
        column = "conll_f1" + "_no_singletons" * ("predicted" in name)
        title = label(name, overrides) + f" with `{overrides}`" * bool(overrides)
        scores = (cell(system[system["split"] == split], column) for split in ("dev", "test"))
        rows.append([title, *scores, system["seed"].nunique()])
    return table("Variant | Dev | Test | Seeds", rows) if rows else NO_RUNS


def protocols() -> str:
    rows = []
    for name in ("default", "cattan", "default-predicted", "cattan-predicted"):
        ending = "_no_singletons" * (name in PREDICTED)
        together = " ".join([*SHORT, "cattan.together=true"])
        for overrides, kinds in (("", KINDS), (together, ("all",))):
            grouped, topics = (
                runs(name, groups, overrides=overrides) for groups in ("published", "topics")
            )
            if len(grouped):
                title = label(name, overrides) + ", ALL" * bool(overrides)
                found = [
                    (grouped, "within_document_f1"),
                    (grouped, "conll_f1"),
                    (topics, "conll_f1"),
                ]
                rows.append(
                    [title, *(cell(part, column + ending, kinds) for part, column in found)]
                )
                if name in QUOTED.index:
                    rows.append(
                        ["*quoted*", *(quoted(name, s, kinds) for s in ("_within", "", "_topics"))]
                    )
    return table("Variant | Within documents | Across documents | Gold topics as groups", rows)


def reduction() -> str:
    rows = [
        [
            label(name, overrides) + f" with `{overrides}`" * bool(overrides),
            cell(runs(name, "published", "dev", overrides), "conll_f1"),
            cell(runs(name, overrides=overrides), "conll_f1"),
            cell(runs(name, overrides=overrides), "reduce_mse", digits=4),
            quoted(name, "_mse"),
        ]
        for name in ("pca", "pca-sbert", "autoencoder")
        for overrides in sorted(set(RUNS[RUNS["variant"] == name]["overrides"]))
    ]
    return table("Variant | Dev F1 | Test F1 | MSE on dev | Quoted MSE", rows)


def ablations() -> str:
    changes = sorted(set(RUNS[RUNS["variant"] == "default"]["overrides"]))
    changes = [overrides for overrides in changes if "corpus.score_on" not in overrides]
    rows = [
        [
            f"`{overrides}`" if overrides else "none",
            cell(dev[dev["seed"] == 1], "cross_validated_f1"),
            *(cell(found[found["seed"] == 1], "conll_f1") for found in (dev, test)),
        ]
        for overrides in changes
        for dev, test in [[runs("default", split=s, overrides=overrides) for s in ("dev", "test")]]
    ]
    return table("Change | Cross-validated | Dev | Test", rows)


def others() -> str:
    """For each variant, its run that was scored on the most sets."""
    rows = []
    for name in VARIANTS:
        found = RUNS[(RUNS["variant"] == name) & RUNS["split"].isin(SCORED_ON)]
        if len(found):
            overrides = found.groupby("overrides")["split"].nunique().idxmax()
            scores = (cell(runs(name, "predicted", s, overrides), "conll_f1") for s in SCORED_ON)
            rows.append([label(name, overrides), *scores])
    return table("Variant | GVC dev, events | MEANTIME dev | The openings' dev", rows)


def openings() -> str:
    found = current_runs("openings")
    found = found[found["overrides"] == "corpus.name=openings"]
    rows = [
        [f"`{name}`", *(cell(system[system["split"] == s], "conll_f1") for s in ("dev", "test"))]
        for name, system in found[found["groups"] == "predicted"].groupby("variant")
    ]
    return table("Variant | Dev | Test", rows) if rows else NO_RUNS


def cattan_ablation() -> str:
    rows = []
    for name in ("", "pretrain", "dynamic_pruning", "negative_sampling"):
        changes = [*SHORT, 'cattan.kinds=["event"]', *[f"cattan.{name}=false"] * bool(name)]
        overrides = " ".join(sorted(changes))
        found = runs("cattan-predicted", "topics", "dev", overrides)
        rows.append(
            [
                f"`cattan.{name}`" if name else "nothing",
                cell(found, "conll_f1_no_singletons", ("event",)),
                quoted(f"cattan-ablation-{name or 'nothing'}"),
            ]
        )
    return table("Switched off | Dev F1 | Quoted", rows)


def chart() -> None:
    figure, axis = plt.subplots(figsize=(8, 4.8), layout="constrained")
    for name in (name for name in GOLD if name != "lemma" and "§" not in label(name)):
        point = seconds(name), runs(name)["conll_f1"].mean()
        axis.scatter(*point, color="#1b5fc1" if name in OURS else "#8a919c")
        text = {"thresholds": "Barhom et al. and its extensions"}.get(name, name)
        if name in (*OURS, "linear", "cattan", "thresholds"):  # the others crowd each other
            offset = (-24, -2) if name == "best" else (6, -2)  # `ensemble` is on its right
            axis.annotate(text, point, offset, textcoords="offset points", fontsize=8)
    baseline = runs("lemma")["conll_f1"].mean()
    axis.axhline(baseline, color="#8a919c", linestyle=":")
    axis.annotate("lemma", (5, baseline), (6, 4), textcoords="offset points", fontsize=8)
    axis.set(
        xlabel="Training, seconds on one core", ylabel="Test CoNLL F1, mean of events and entities"
    )
    axis.set(xscale="log", xlim=(5, 8000))
    axis.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images/accuracy.png", dpi=120, metadata={"Software": None})


if __name__ == "__main__":
    fill(
        DOCS / "research/results.md",
        gold,
        predicted,
        protocols,
        reduction,
        ablations,
        cattan_ablation,
    )
    fill(DOCS / "research/results.md", reader, findings, others, openings, groups, roles)
    fill(DOCS.parent / "README.md", headline)
    chart()

"""Rewrites the shipped models' tables, from metrics/articles.csv and benchmarks/results."""

import pandas as pd
import yaml

from crosscoref.files import read_json

from pages import DOCS, fill, table

MODELS = ("accurate", "fast")
SCORES = pd.read_csv(DOCS.parent / "metrics/articles.csv", index_col=["set", "kind", "model"])
SCORES = SCORES.sort_index()
ROLES, STORIES = (
    read_json(DOCS.parent / f"benchmarks/results/{name}.json") for name in ("roles", "stories")
)
SETS = {
    ("gum-dev", "all"): "GUM dev, within documents",
    ("meantime-dev", "entity"): "MEANTIME dev, entities",
    ("meantime-dev", "event"): "MEANTIME dev, events",
    ("gvc-dev", "event"): "GVC dev, events",
    ("ecbplus-test", "entity"): "ECB+ test, entities",
    ("ecbplus-test", "event"): "ECB+ test, events",
}
SCORED = {label: SCORES.xs(key) for key, label in SETS.items() if key in SCORES.index}
BASELINES = ["same_lemma_in_story", "same_lemma_in_document"]


def both(rows: pd.DataFrame, column: str) -> str:
    return " / ".join(str(rows[column][model]) for model in MODELS)


def shipped() -> str:
    rows = [
        [label, *(found["conll_f1"][m] for m in MODELS), found[BASELINES].to_numpy().max()]
        for label, found in SCORED.items()
    ]
    return table("Set | `accurate` | `fast` | Same lemma, given gold mentions and stories", rows)


def scores() -> str:
    rows = [
        [
            label,
            *(found["conll_f1"][model] for model in MODELS),
            *found[BASELINES].iloc[0],
            both(found, "heads_found"),
        ]
        for label, found in SCORED.items()
    ]
    header = "Set | `accurate` | `fast` | Same lemma in a story | In a document | Heads found, %"
    return table(header, rows)


def link_scores() -> str:
    rows = [
        [label, *(both(found, f"right_from_{start}") for start in (0, 0.7, 0.9))]
        for label, found in SCORED.items()
    ]
    return table("Right, % | Under 0.7 | 0.7 to 0.9 | From 0.9", rows).replace("nan", "none")


def roles() -> str:
    labellers = {
        "`accurate`": ("accurate", "learned"),
        "`fast`": ("fast", "learned"),
        "Rules on the parse": ("fast", "rules_without_position"),
        "Those, then the nearest entity": ("fast", "rules"),
    }
    rows = [
        [label, *found["all_arguments"][name].values(), found["noun_phrases"][name]["f1"]]
        for label, (model, name) in labellers.items()
        for found in [ROLES[model]]
    ]
    header = "Labeller | Precision | Recall | F1 | `arg0` | `arg1` | `location` | `time` | `arg2`"
    return table(f"{header} | F1 on noun phrases", rows)


def news_roles() -> str:
    names = ("all", "arg0", "arg1", "arg2", "location", "time", "amount")
    cell = "{precision} of {fillers}".format_map
    rows = [[f"`{m}`", *(cell(ROLES["news"][m][name]) for name in names)] for m in MODELS]
    return table("Model | All | " + " | ".join(f"`{name}`" for name in names[1:]), rows)


def chronologies() -> str:
    rows = pd.read_csv(DOCS.parent / "metrics/chronologies.csv").drop(columns="set")
    rows["model"] = "`" + rows["model"] + "`"
    return table("Model | Rows | Found | Dated | Sources", rows.to_numpy().tolist())


def vetoes() -> str:
    counts = read_json(DOCS.parent / "benchmarks/results/conflicts.json")
    vetoed = yaml.safe_load((DOCS.parent / "params.yaml").read_text())
    rows = [
        [
            between,
            f"`{name}`",
            f"{own['pairs']:,}",
            f"{own['links']:,}",
            f"{100 * own['links'] / found['all']['links']:.1f}",
            "veto" if name in vetoed[section]["vetoes"] else "feature",
        ]
        for between, section in (
            ("Mentions", "linker"),
            ("Entity chains", "chain"),
            ("Events", "chain"),
        )
        for found in [counts[between]]
        for name, own in found.items()
        if name != "all"
    ]
    return table(
        "Between | Conflict | Pairs | Gold links in them | Of all links, % | It is a", rows
    )


def stories() -> str:
    rows = [
        [
            f"{corpus} dev, {label}",
            found["v_measure"],
            *(
                "{precision} / {recall}".format(**found[pile])
                for pile in ("whole", "piles_of_20", "piles_of_6")
            ),
        ]
        for corpus, key in (("GVC", "gvc_dev"), ("ECB+", "ecbplus_dev"))
        for label, method in (("the story model", "model"), ("TF-IDF", "tfidf"))
        for found in [STORIES[key][method]]
    ]
    apart = STORIES["six_unrelated_stay_six"]
    running = STORIES["running_stories"]
    major = STORIES["major_stories"]
    dated, undated = major["model"], major["model_without_dates"]
    both = (
        "{precision} / {recall}".format(**running[key]) for key in ("model", "model_without_dates")
    )
    return f"""{table("Grouping | V-measure | Whole split | Piles of 20 | Piles of 6", rows)}

Six unrelated articles of TNE dev, without their dates, give six stories in {apart["whole"]}% of
piles, and in {apart["first_30_words"]}% if cut to 30 words. Eight model-labelled running stories
of Reuters-21578, as one pile of 201 wires, get {next(both)}, or {next(both)} without dates.

Eight major stories have 621 articles, with model-labelled strays (`--piles`). On average, the
largest story holds {dated["held"]}% of a pile, or {undated["held"]}% without dates, and
{major["held_day_by_day"]}% if the articles come a day at a time. It also holds
{dated["strays_held"]}% of the strays. As one pile they get
{dated["precision"]} / {dated["recall"]}. The weights of the examples were chosen on these
stories and on the sets above."""


if __name__ == "__main__":
    fill(DOCS / "results/articles.md", scores, link_scores, roles, news_roles, stories)
    fill(DOCS / "how-it-works/chronology.md", chronologies)
    fill(DOCS / "research/systems.md", vetoes)
    fill(DOCS.parent / "README.md", shipped)

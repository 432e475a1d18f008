"""Packs trained parts as a model folder, and writes its card."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crosscoref.files import write_text
from crosscoref.research.corpora import piles
from crosscoref.research.corpora.corpora import CORPORA
from crosscoref.resolve.model import FORMAT, EncoderSpec, Manifest, sha256

_CREDITS = {  # of what is not among CORPORA
    "start": "Those of the reader that it started as, whose card lists them. That reader's "
    "licence holds for this one too.",
    "sample": "crosscoref's sample corpus, which is invented, model-labelled and tiny.",
    "lexicon": "Word lists from Open English WordNet, by McCrae et al., after Princeton "
    "WordNet (CC BY 4.0); PropBank's frames (CC BY-SA 4.0); `cleanco` (MIT); and "
    "`nicknames` (Apache 2.0).",
    "piles": f"{piles.CREDIT} TNE's running stories are model-labelled too.",
    "labelled": "Model-labelled events and entities in articles of that collection, of TNE, and of "
    "Wikinews (CC BY 2.5).",
    "custom": "Its author's own corpus.",
    "propbank": "Universal Propositions 1.0, from PropBank and the UD English Web Treebank. "
    "CDLA-Sharing-1.0; texts CC BY-SA 4.0.",
}
_LICENCE = "\nGiven that data, these weights are under CC BY-SA 4.0.\n"
_ANNOTATED = (
    "Mentions follow its corpus's conventions. ECB+ labels only the sentences about a story's\n"
    "  main event, so a model trained on it alone is unsure of background mentions."
)
_WHOLE = (
    "Its mentions are names and head words, not a corpus's spans, so it has no score by exact\n"
    "  spans. `crosscoref evaluate` scores it by heads, on whole articles."
)
_SHARE_ALIKE = {"gum", "propbank", "lexicon"}
_SCORES = """\
## Scores

Cross-document CoNLL F1 on the first of those corpora, from the run that exported it: by exact
spans, with {mentions} mentions and `groups.method={groups}`. Dev took part in tuning.

| Split | Kind | With singletons | Without | Mention F1 |
|---|---|---|---|---|
{rows}

"""
_CARD = """\
# crosscoref model

{task} mentions of events and entities, within and across documents.

## Training data and credit

The train splits of:

{data}
{licence}
The furniture model and the ranker of chronologies are shared, and have their own cards.

It runs on spaCy's `en_core_web_md` and on these frozen encoders, each under its own licence:

{encoders}

{scores}## Limits

- It is for English news. Other text runs, but its clusters are untested.
- {mention_limits}
"""


_READER_CARD = """\
# crosscoref model

Finds mentions of events and entities, with their types, roles, dates and status, and links them
within and across documents.

## Training data and credit

The train splits of:

{data}
{licence}
It holds low-rank adapters for `{encoder}` at `{revision}`, and a network above that encoder. It
runs on spaCy's `en_core_web_md`. Each of the two has its own licence.

## Limits

- It is for English news, and most of what it learned from is American politics. Other text runs,
  but its clusters are less sure.
- Most of its labels are a model's, from one reading, and it can repeat their mistakes.
- {mention_limits}
"""


_VARIANT_READER_CARD = """\
# crosscoref model

Finds mentions of events and entities, or takes yours, and links them within and across documents.

## Training data and credit

The train splits of:

{data}
{licence}
It holds low-rank adapters for `{encoder}` at `{revision}`, and a network above that encoder. It
runs on spaCy's `en_core_web_md`. Each of the two has its own licence.

{scores}## Limits

- It learned on its corpus's gold mentions, and the scores are of mentions that were handed to it.
  In raw text it takes every name, noun, pronoun and verb for a mention, and is untested.
- Its roles come from the parse. It learned dates and statuses from rules, unless it started as
  another reader.
"""


def export_model(folder: Path, parts: list[Path], **settings: Any) -> None:
    """`settings` are the fields of `Manifest` that are not about files."""
    folder.mkdir(parents=True, exist_ok=True)
    for part in parts:
        if part.parent != folder:
            shutil.copyfile(part, folder / part.name)
    checksums = {part.name: sha256(part) for part in sorted(parts)}
    manifest = Manifest(format=FORMAT, sha256=checksums, **settings)
    write_text(folder / "model.json", manifest.model_dump_json(indent=2) + "\n")


def model_card(
    corpora: list[str], encoders: list[EncoderSpec], report: dict[str, Any], *, linked: bool
) -> str:
    detects = report["mentions"] == "predicted"
    return _CARD.format(
        task="Finds and clusters" if detects else "Clusters given",
        data=_credits(corpora),
        licence=_LICENCE if _SHARE_ALIKE & {*corpora} else "",
        mention_limits=_WHOLE if linked else _ANNOTATED,
        encoders="\n".join(f"- `{e.name}` at `{e.revision or 'a local folder'}`" for e in encoders),
        scores="" if linked else _scores(report),
    )


def reader_card(encoder: str, revision: str | None) -> str:
    """The card of a shipped reader."""
    corpora = ("piles", "labelled", "ecbplus", "gum", "tne", "meantime", "propbank", "lexicon")
    return _READER_CARD.format(
        data=_credits(corpora),
        licence=_LICENCE,
        encoder=encoder,
        revision=revision,
        mention_limits=_WHOLE,
    )


def variant_reader_card(
    corpora: list[str], encoder: str, revision: str | None, report: dict[str, Any]
) -> str:
    """The card of a reader that the pipeline trained."""
    return _VARIANT_READER_CARD.format(
        data=_credits(corpora),
        licence=_LICENCE if _SHARE_ALIKE & {*corpora} else "",
        encoder=encoder,
        revision=revision or "a local folder",
        scores=_scores(report),
    )


def _credits(corpora: Iterable[str]) -> str:
    return "\n".join(f"- {_CREDITS.get(name) or CORPORA[name].credit}" for name in corpora)


def _scores(report: dict[str, Any]) -> str:
    rows = [
        f"| {split} | {kind} | {scores['cross_document']['with_singletons']['conll_f1']:.1f} "
        f"| {scores['cross_document']['without_singletons']['conll_f1']:.1f} "
        f"| {scores['mentions']['f1']:.1f} |"
        for split in ("dev", "test")
        for kind, scores in report[split].items()
    ]
    return _SCORES.format(rows="\n".join(rows), **report)

"""Packs a trained scorer and detector as a model folder, with its card."""

import shutil
from pathlib import Path
from typing import Any

from crosscoref.files import write_text
from crosscoref.inference.model import FORMAT, EncoderSpec, Manifest, sha256

_DATA = {
    "ecbplus": (
        "The train split of ECB+: 25 topics of English news, annotated by Cybulska and Vossen "
        "(2014), CC BY 3.0. Only its validated sentences are labelled, about two a document."
    ),
    "sample": "crosscoref's sample corpus, which is invented, model-labelled and tiny.",
    "custom": "The train split of its author's own corpus.",
}
_CARD = """\
# crosscoref model

{task} mentions of events and entities, within and across documents.

## Training data and credit

{data}

It runs on spaCy's `en_core_web_md` and on these frozen encoders, each under its own licence:

{encoders}

## Scores

Cross-document CoNLL F1 from the run that exported it, with {mentions} mentions and
`groups.method={groups}`. Dev took part in tuning; test did not.

| Split | Kind | With singletons | Without | Mention F1 |
|---|---|---|---|---|
{rows}

## Limits

- It is for English news. Other text runs, but its clusters are untested.
- It learned from annotated sentences only, which in ECB+ are those about a story's main event.
  Clusters of background mentions are less sure.
- Mentions follow the corpus's conventions: in ECB+, short spans without articles.
"""


def export_model(folder: Path, parts: list[Path], **settings: Any) -> None:
    """`settings` are the fields of `Manifest` that are not about files."""
    folder.mkdir(parents=True, exist_ok=True)
    for part in parts:
        shutil.copyfile(part, folder / part.name)
    checksums = {part.name: sha256(part) for part in sorted(parts)}
    manifest = Manifest(format=FORMAT, sha256=checksums, **settings)
    write_text(folder / "model.json", manifest.model_dump_json(indent=2) + "\n")


def model_card(corpus: str, encoders: list[EncoderSpec], report: dict[str, Any]) -> str:
    rows = [
        f"| {split} | {kind} | {scores['cross_document']['with_singletons']['conll_f1']:.1f} "
        f"| {scores['cross_document']['without_singletons']['conll_f1']:.1f} "
        f"| {scores['mentions']['f1']:.1f} |"
        for split in ("dev", "test")
        for kind, scores in report[split].items()
    ]
    detects = report["mentions"] == "predicted"
    return _CARD.format(
        task="Finds and clusters" if detects else "Clusters given",
        data=_DATA[corpus],
        encoders="\n".join(f"- `{e.name}` at `{e.revision or 'a local folder'}`" for e in encoders),
        mentions=report["mentions"],
        groups=report["groups"],
        rows="\n".join(rows),
    )

"""Variants as parameter values: the defaults, then a variant's differences, then the user's."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import read_text

Flat = dict[str, Any]  # dotted key -> value
# DVC's -S only edits params.yaml. Were a default written plainly there, it could not be told from
# the same value set by the user.
OPEN = "variant or "
ENCODER_KEYS = (
    "features.context",
    "features.sentence",
    "features.sbert",
    "cross_encoder.name",
    "reader.name",
    "article_reader.encoder",
)


def parse_yaml(text: str, source: str) -> Any:
    try:
        return OmegaConf.to_container(OmegaConf.create(text))  # unlike PyYAML's, 1e-5 is a number
    except (yaml.YAMLError, OmegaConfBaseException) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{source}:{mark.line + 1}" if mark else source
        raise CrosscorefError(f"{place}: not valid YAML: {first_line(error)}") from None


def read_yaml(name: str) -> Any:
    return parse_yaml(read_text(Path(name)), name)


def flatten(values: dict[str, Any]) -> Flat:
    flat: Flat = {}
    for key, value in values.items():
        inner = value.items() if isinstance(value, dict) else ()
        flat |= {f"{key}.{k}": v for k, v in inner} or {key: value}
    return flat


def nest(flat: Flat) -> Any:
    values = OmegaConf.create()
    for key, value in flat.items():
        OmegaConf.update(values, key, value)
    return OmegaConf.to_container(values)


def parse_overrides(assignments: Iterable[str]) -> Flat:
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise CrosscorefError(f"-S {assignment}: expected key=value")
        overrides[key.strip()] = parse_yaml(f"value: {value}", f"-S {key}")["value"]
    return overrides


def differences(table: dict[str, Any], name: str) -> Flat:
    """The values that a variant sets. `table` is the content of variants.yaml."""
    if name not in table["variants"]:
        raise CrosscorefError(
            f"unknown variant {name!r}; choose from {', '.join(table['variants'])}"
        )
    listed = dict(table["variants"][name] or {})
    inherited = differences(table, listed.pop("like")) if "like" in listed else {}
    return inherited | listed


def is_open(value: object) -> bool:
    """Whether a value of params.yaml is left to the variant, as "variant or 0.5" is."""
    return str(value).startswith(OPEN)


def defaults(params: Flat) -> Flat:
    """The values of params.yaml as if no variant were chosen."""
    texts = (f"{key}={value.removeprefix(OPEN)}" for key, value in params.items() if is_open(value))
    return params | parse_overrides(texts)


def in_effect(params: Flat, table: dict[str, Any]) -> Flat:
    plain = {key: value for key, value in params.items() if not is_open(value)}
    values = defaults(params) | differences(table, str(params.get("variant"))) | plain
    values |= making_way(values, plain)
    return values | (stand_ins(table, values) if values.get("stand_ins") else {})


def making_way(values: Flat, chosen: Container[str]) -> Flat:
    """The change that keeps the thresholds from rising, if the user chose only one of their ends.

    DVC queues an experiment without running any of our code, so an error would come too late.
    """
    start, stop = values.get("threshold.start"), values.get("threshold.stop")
    if not (isinstance(start, int | float) and isinstance(stop, int | float) and start < stop):
        return {}
    if "threshold.stop" not in chosen:
        return {"threshold.stop": start}
    return {} if "threshold.start" in chosen else {"threshold.start": stop}


def pinned(values: Flat, table: dict[str, Any]) -> Flat:
    """`values`, with each encoder that variants.yaml pins written as NAME@REVISION."""
    revisions = table.get("revisions", {})
    names = {key: str(values.get(key)) for key in ENCODER_KEYS}
    return values | {
        key: f"{name}@{revisions[name]}" for key, name in names.items() if name in revisions
    }


def stand_ins(table: dict[str, Any], values: Flat) -> Flat:
    """The replacements for those of `values` that have one."""
    known = table["stand_ins"].items()
    return {k: options[values[k]] for k, options in known if str(values.get(k)) in options}

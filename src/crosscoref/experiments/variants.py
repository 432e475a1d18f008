"""Variants as parameter values: the defaults, then a variant's differences, then the user's."""

from collections.abc import Iterable
from typing import Any

import yaml

from crosscoref.errors import CrosscorefError, first_line

Flat = dict[str, Any]  # dotted key -> value


def parse_yaml(text: str, source: str) -> Any:
    try:
        return _numbers(yaml.safe_load(text))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{source}:{mark.line + 1}" if mark else source
        raise CrosscorefError(f"{place}: not valid YAML: {first_line(error)}") from None


def _numbers(value: Any) -> Any:
    """PyYAML takes 1e-5 for a string, where DVC, and people, see a number."""
    if isinstance(value, dict):
        return {key: _numbers(inner) for key, inner in value.items()}
    if (
        isinstance(value, str)
        and value.lower().replace("e-", "", 1).replace(".", "", 1).isdigit()
        and "-" in value
    ):
        return float(value)
    return value


def flatten(values: dict[str, Any]) -> Flat:
    flat: Flat = {}
    for key, value in values.items():
        flat |= (
            {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
        )
    return flat


def nest(flat: Flat) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for dotted, value in flat.items():
        section, _, key = dotted.partition(".")
        if key and isinstance(values.setdefault(section, {}), dict):
            values[section][key] = value
        else:
            values[dotted] = value
    return values


def parse_overrides(assignments: Iterable[str]) -> Flat:
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise CrosscorefError(f"-S {assignment}: expected key=value")
        overrides[key.strip()] = parse_yaml(value, f"-S {key}")
    return overrides


def differences(table: dict[str, Any], name: str) -> Flat:
    """`table` is the content of variants.yaml."""
    if name not in table["variants"]:
        raise CrosscorefError(
            f"unknown variant {name!r}; choose from {', '.join(table['variants'])}"
        )
    own = dict(table["variants"][name] or {})
    return (differences(table, own.pop("like")) if "like" in own else {}) | own


def stand_ins(table: dict[str, Any], values: Flat) -> Flat:
    """The replacements for those of `values` that have one."""
    return {
        k: options[values[k]] for k, options in table["stand_ins"].items() if values[k] in options
    }

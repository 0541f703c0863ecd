"""Changes to a scenario's data by dotted key, as `--set` gives them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from ..errors import InputError
from .document import parse_yaml
from .fields import Key
from .origin import suggest


def parse_overrides(overrides: Sequence[str]) -> dict[str, object]:
    """Return `KEY=VALUE` texts as changes. A value is YAML, so it may be a list or a mapping."""
    changes: dict[str, object] = {}
    for override in overrides:
        key, equals, value = (part.strip() for part in override.partition("="))
        if not (key and equals and value):
            raise InputError(f"--set {override}: write KEY=VALUE, as in streams.gate.count=6")
        changes.pop(key, None)
        changes[key] = parse_yaml(value, f"--set {key}")[0]
    return changes


def apply(data: object, changes: Mapping[str, object]) -> tuple[dict[Any, Any], list[Key]]:
    """Return a changed copy of `data`, and the keys that were changed. None removes a key."""
    changed, keys = _opened(data), []
    for dotted, value in changes.items():
        changed, key = _set(changed, dotted, value, dotted)
        keys.append(key)
    return changed, keys


def _opened(node: object) -> Any:
    if isinstance(node, BaseModel):
        return {name: value for name, value in node if name in node.model_fields_set}
    if isinstance(node, list | tuple):
        return list(node)
    return dict(node) if isinstance(node, Mapping) else {}


def _set(node: object, rest: str, value: object, dotted: str) -> tuple[Any, Key]:
    node = _opened(node)
    part, rest = _next_part(node, rest, dotted)
    key: Key = ()
    if rest:
        child = node[part] if isinstance(node, list) else node.get(part)
        node[part], key = _set(child, rest, value, dotted)
    elif value is not None:
        node[part] = value
    elif isinstance(node, list) or part in node:
        del node[part]
    return node, (part, *key)


def _next_part(node: list[Any] | dict[Any, Any], rest: str, dotted: str) -> tuple[Any, str]:
    """Split off the longest start of `rest` that names something in `node`; names may hold dots."""
    if isinstance(node, dict):
        names = {str(key): key for key in node}
    else:
        named = {_opened(item).get("name"): index for index, item in enumerate(node)}
        names = {str(name): index for name, index in named.items() if name}
    known = names if isinstance(node, dict) else {str(i): i for i in range(len(node))} | names
    matches = [name for name in known if rest == name or rest.startswith(f"{name}.")]
    if matches:
        name = max(matches, key=len)
        return known[name], rest[len(name) + 1 :]
    first, _, rest = rest.partition(".")
    if isinstance(node, list):
        raise InputError(f"{dotted}: there is no {first!r}. {suggest(first, names or known)}")
    return first, rest

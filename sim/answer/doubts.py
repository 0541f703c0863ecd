"""What is not known about a device, and the plausible devices that follow from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from ..board.setup import Setup
from ..formats.figure import Figure
from .relevance import Path, Usage, matters, usage_of

MODEL_ERROR = "model_error"
DEFAULT_P99_ERROR = {"time-slicing": 0.06, "mps": 0.1, "single-process": 0.1}
"""The model's own P99 error at the 90th percentile, for a profile that has not measured it."""

_AMPLIFICATION = 3
"""P99 error for each unit of error in service time, at the loads where `p99_error` is taken."""
_MOST_SERVICE_ERROR = 0.3


@dataclass(frozen=True, eq=False)
class Doubt:
    """One uncertain figure. The same figure of several models is one doubt: they err together."""

    name: str
    """The figure's key, or `MODEL_ERROR`."""
    figures: Mapping[Path, Figure]
    """By their place in the profile."""

    @property
    def ends(self) -> list[int]:
        """The directions, -1 and 1, in which a range reaches beyond its value."""
        figures = self.figures.values()
        return [end for end in (-1, 1) if any(_moved(f, end) != f.value for f in figures)]


def doubts(setup: Setup) -> list[Doubt]:
    """Return every figure with a range that can change this scenario's answer.

    The model's own error is among them, as an error in service time, once streams share the GPU.
    """
    profile, usage = setup.profile, usage_of(setup)
    groups: dict[str, dict[Path, Figure]] = {}
    for part in ("gpu", "board", "models"):
        for path, figure in _figures(getattr(profile, part), (part,)):
            if figure.range and figure.range[0] < figure.range[1] and matters(path, usage):
                groups.setdefault(_group(path), {})[path] = figure
    found = [Doubt(name, figures) for name, figures in groups.items()]
    return found + list(_service_error(setup, usage))


def own_error(setup: Setup) -> float:
    """Return the model's own relative P99 error under the scenario's sharing; 0 with no sharing."""
    return _p99_error(setup) if usage_of(setup).lanes > 1 else 0.0


def vary(setup: Setup, positions: Mapping[Doubt, float]) -> Setup:
    """Return `setup` with each doubt moved: -1 is its lowest value, 0 nominal and 1 its highest."""
    profile = setup.profile
    for doubt in sorted(positions, key=lambda doubt: doubt.name == MODEL_ERROR):
        for path, figure in doubt.figures.items():
            value = _moved(figure, positions[doubt])
            if doubt.name == MODEL_ERROR:
                value *= profile.models[path[1]].time_scale.value
            profile = _with(profile, path, Figure(value=value))
    return replace(setup, profile=profile)


def _p99_error(setup: Setup) -> float:
    sharing = setup.scenario.sharing
    known = setup.profile.p99_error.get(sharing)
    return known.value if known else DEFAULT_P99_ERROR[sharing]


def _service_error(setup: Setup, usage: Usage) -> Iterator[Doubt]:
    error = min(_p99_error(setup) / _AMPLIFICATION, _MOST_SERVICE_ERROR)
    if usage.lanes > 1 and error:
        factor = Figure(value=1, source="assumed", range=(1 / (1 + error), 1 + error))
        paths = (("models", name, "time_scale") for name in setup.profile.models)
        yield Doubt(MODEL_ERROR, dict.fromkeys(paths, factor))


def _figures(node: object, path: Path) -> Iterator[tuple[Path, Figure]]:
    if isinstance(node, Figure):
        yield path, node
    elif isinstance(node, BaseModel | dict):
        for key, child in dict(node).items():
            yield from _figures(child, (*path, key))


def _group(path: Path) -> str:
    if path[0] == "models":
        return path[2]
    return "context_switch_us" if path[1] == "idle_switch_us" else path[1]


def _moved(figure: Figure, position: float) -> float:
    """Interpolate towards an end of the range: in proportion, or linearly where it touches 0."""
    assert figure.range
    end, share = figure.range[position > 0], abs(position)
    if end and figure.value:
        return float(figure.value * (end / figure.value) ** share)
    return figure.value + (end - figure.value) * share


def _with(node: Any, path: Path, figure: Figure) -> Any:
    if not path:
        return figure
    key = path[0]
    if isinstance(node, dict):
        return node | {key: _with(node[key], path[1:], figure)}
    return node.model_copy(update={key: _with(getattr(node, key), path[1:], figure)})

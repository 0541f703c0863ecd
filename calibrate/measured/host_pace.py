"""How fast the host launches, from all runs together.

A host's speed differs between runs by about as much as a rest or a wake-up costs, so no pair of
runs can tell these apart. One regression does, with an offset for each run.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...analysis.metrics import measured_window_ms
from ...formats.figure import Figure
from ...formats.frames import Frames
from ...formats.launching import coldness
from ...formats.runs import RunFolder
from ...sim.system.compile import compile_system
from ..solver import Z_90, Vector, standard_errors

RUN_DRIFT = 0.04
"""The standard deviation of a host's speed between runs, as on an H100's."""
SAMPLE_ERROR = 0.025
FEWEST_LAUNCHES = 8
COLDNESS_STEP = 0.2
USUAL_COLDNESS = 0.6
"""After the rest between a camera's frames."""
VAGUE = 100.0
"""The standard deviation of a prior that says nothing."""


@dataclass(frozen=True)
class HostPace:
    """What the runs show of launching kernel by kernel. A share that none shows is None."""

    launch_ms: dict[str, float]
    """Each model's usual time on a thread that is neither rested nor woken."""
    cold_launch: Figure | None
    woken_launch: Figure | None


@dataclass(frozen=True)
class _Sample:
    """The median of one run's launches of one model, after rests of about one length."""

    run: int
    model: str
    coldness: float
    woken: bool
    launch_ms: float


def host_pace(batches: Mapping[str, int], runs: Sequence[RunFolder]) -> HostPace:
    """Return the pace of the models in `batches`, each at the batch size given there."""
    samples = [each for place, run in enumerate(runs) for each in _samples(place, run, batches)]
    models = sorted({each.model for each in samples})
    if not models:
        return HostPace({}, None, None)
    design = np.array(
        [
            [each.coldness, each.woken]
            + [each.model == model for model in models]
            + [each.run == place for place in range(len(runs))]
            for each in samples
        ]
    )
    prior_sds = np.array([1, 1, *[VAGUE] * len(models), *[RUN_DRIFT] * len(runs)])
    jacobian = np.vstack([design / SAMPLE_ERROR, np.diag(1 / prior_sds)])
    logged = np.log([each.launch_ms for each in samples]) / SAMPLE_ERROR
    found = np.linalg.lstsq(jacobian, np.append(logged, 0 * prior_sds), rcond=None)[0]
    errors = standard_errors(jacobian)
    cold, woken, *levels = found[: 2 + len(models)]
    drift = _drift(found[2 + len(models) :], samples)
    return HostPace(
        {model: math.exp(level) for model, level in zip(models, levels, strict=True)},
        _share(cold, errors[0], drift / USUAL_COLDNESS),
        _share(woken, errors[1], drift),
    )


def _drift(offsets: Vector, samples: Sequence[_Sample]) -> float:
    """Return how much the host's speed differed between runs. Few runs can't show that."""
    seen = offsets[sorted({each.run for each in samples})]
    return math.sqrt((seen @ seen + 2 * RUN_DRIFT**2) / (len(seen) + 1))


def _share(logarithm: float, error: float, drift: float) -> Figure | None:
    """Return a factor's excess over 1. Its range also holds what one run may differ by."""
    if error > 1 / 2:  # little better than the prior
        return None
    margin = Z_90 * math.hypot(error, drift)
    centre = max(logarithm, 0)
    lowest, value, highest = (
        round(max(math.expm1(centre + step), 0), 3) for step in (-margin, 0, margin)
    )
    return Figure(value=value, source="measured", range=(lowest, highest))


def _samples(place: int, run: RunFolder, batches: Mapping[str, int]) -> Iterator[_Sample]:
    """Yield the launches of threads that do nothing else, and had the interpreter to themselves."""
    if "launch_ms" not in run.frames.extra:
        return
    system = compile_system(run.scenario)
    frames = run.frames.take(run.frames.extra["launch_ms"] > 0)
    frames = frames.take(np.unique(frames.start_ms, return_index=True)[1])  # one row a batch
    measured = frames.start_ms >= measured_window_ms(run.scenario)[0]
    for process in system.contexts:
        own = np.isin(frames.stream, [n for each in process.stations for n in each.streams])
        usable = measured & _is_unshared(frames, own)
        for station in process.stations:
            if station.workers != 1 or len(station.nodes) > 1 or not station.nodes[0].submits:
                continue
            model = station.nodes[0].work.label
            if model not in batches:
                continue
            rows = np.flatnonzero(np.isin(frames.stream, station.streams))
            kept = usable & (frames.batch == batches[model])
            for cold, launch_ms in _by_coldness(frames.take(rows), kept[rows]):
                yield _Sample(place, model, cold, process.lanes > 1, launch_ms)


def _by_coldness(frames: Frames, kept: NDArray[np.bool_]) -> Iterator[Vector]:
    """Yield the median coldness and time of each group of one thread's `kept` launches."""
    launches_ms = frames.extra["launch_ms"]
    rests_ms = np.maximum(np.diff(frames.start_ms) - launches_ms[:-1], 0)
    pairs = np.array([list(map(coldness, rests_ms)), launches_ms[1:]])[:, kept[1:]]
    steps = pairs[0] // COLDNESS_STEP
    for step in np.unique(steps):
        if np.sum(steps == step) >= FEWEST_LAUNCHES:
            yield np.median(pairs[:, steps == step], axis=1)


def _is_unshared(frames: Frames, own: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Mark those of a process's launches, in order of their starts, that overlap no other."""
    starts_ms = frames.start_ms[own]
    ends_ms = starts_ms + frames.extra["launch_ms"][own]
    clear = np.maximum.accumulate(ends_ms)[:-1] <= starts_ms[1:]
    unshared = own.copy()
    unshared[own] = (np.append(True, clear) & np.append(clear, True))[: len(starts_ms)]
    return unshared

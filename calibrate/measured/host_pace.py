"""How fast the host launches, from all runs together.

A host's speed differs between runs by about as much as a rest or a wake-up costs, so no pair of
runs can tell these apart. One robust regression does, with an offset for each run.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from ...analysis.metrics import measured_window_ms
from ...formats.figure import Figure, assumed
from ...formats.frames import Frames
from ...formats.launching import coldness
from ...formats.runs import RunFolder
from ...sim.system.compile import compile_system
from ..posterior import DETERMINED
from ..solver import Z_90, Vector, soft_l1, standard_errors

RUN_DRIFT = 0.04
"""The standard deviation of a host's speed between runs, as on an H100's."""
SAMPLE_ERROR = 0.025
FEWEST_LAUNCHES = 8
COLDNESS_STEP = 0.2
PLAUSIBLE_SHARE = 0.5
"""The most that one cause is thought to add, before any run."""
CAUSES = {"cold_launch": 0.6, "woken_launch": 1.0, "crowded_launch": 1.0}
"""How far each applies to a camera's frames. Its range is to hold a run's drift there."""


@dataclass(frozen=True)
class HostPace:
    """What the runs show of launching kernel by kernel."""

    launch_ms: dict[str, float]
    """Each model's usual time with the host to itself, and no rest."""
    slowdowns: dict[str, Figure]
    """Those of the keys in `CAUSES` that some run shows."""


@dataclass(frozen=True)
class _Sample:
    """The median of one run's launches of one model, after rests of about one length."""

    run: int
    model: str
    causes: tuple[float, bool, bool]
    """How far each of `CAUSES` applies."""
    launch_ms: float


def host_pace(batches: Mapping[str, int], runs: Sequence[RunFolder]) -> HostPace:
    """Return the pace of the models in `batches`, each at the batch size given there."""
    samples = [each for place, run in enumerate(runs) for each in _samples(place, run, batches)]
    if not samples:
        return HostPace({}, {})
    models, places = sorted({s.model for s in samples}), sorted({s.run for s in samples})
    design = np.array(
        [
            [*each.causes, *(each.model == m for m in models), *(each.run == p for p in places)]
            for each in samples
        ]
    )
    sizes = len(CAUSES), len(models), len(places)
    jacobian = np.vstack([design / SAMPLE_ERROR, np.diag(np.repeat([1, 0, 1 / RUN_DRIFT], sizes))])
    wanted = np.append(np.log([s.launch_ms for s in samples]) / SAMPLE_ERROR, np.zeros(sum(sizes)))
    lowest = np.repeat([0, -np.inf, -np.inf], sizes)  # no cause makes launching faster
    start = np.repeat([RUN_DRIFT, 0, 0], sizes)

    def residuals(figures: Vector) -> Vector:
        return soft_l1(jacobian @ figures - wanted)

    found = least_squares(residuals, start, bounds=(lowest, np.inf))
    costs, levels, offsets = np.split(found.x, np.cumsum(sizes)[:2])
    drift, errors = _drift(offsets), standard_errors(jacobian)
    slowdowns = {
        key: _share(cost, math.hypot(error, drift / usual))
        for (key, usual), cost, error in zip(CAUSES.items(), costs, errors, strict=False)
        if error < DETERMINED
    }
    return HostPace(dict(zip(models, np.exp(levels).tolist(), strict=True)), slowdowns)


def _drift(offsets: Vector) -> float:
    """Return how much the host's speed differed between runs. Few runs can't show that."""
    return math.sqrt((offsets @ offsets + 2 * RUN_DRIFT**2) / (len(offsets) + 1))


def _share(logarithm: float, error: float) -> Figure:
    """Return a factor's excess over 1."""
    lowest, value, highest = (
        round(max(math.expm1(logarithm + side * Z_90 * error), 0), 3) for side in (-1, 0, 1)
    )
    if highest - lowest > DETERMINED * PLAUSIBLE_SHARE:
        return assumed(value, lowest, highest, "the host's speed differs this much between runs")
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
                causes = cold, process.lanes > 1, len(system.contexts) > 1
                yield _Sample(place, model, causes, launch_ms)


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

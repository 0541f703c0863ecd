"""Settle whether a busy queue is overloaded, when the run itself is too short or random to tell.

One run of Poisson arrivals at 102% load often looks calmer than another at 99%. So the scenario is
simulated once more with the luck taken out: random sources send evenly at their long-run rate and
start with a backlog, which a stable queue works off and an overloaded one adds to.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..board.setup import Setup
from ..formats.entry import Entry
from ..formats.frames import Frames
from ..host.run import run
from .intervals import Floats
from .metrics import flows, measure, measured_window_ms, rows_by_stream, select
from .overload import backlog_floors, can_overload, is_random
from .records import EntryMetrics, Metrics

_PLAIN_GROWTH_MS_PER_S = 100  # records leave no doubt about this much
_SHORT_RUN_FRAMES = 300  # a stream
_QUICK_FRAMES, _QUICK_BACKLOG = 3_000, 0.04
_FULL_FRAMES, _FULL_BACKLOG = (12_000, 48_000), 0.005
_FRAMES_A_STREAM = 1_500
_LEAST_FRAMES = 40  # a stream; with fewer, the records' own answer stands
_GOLDEN = 0.618034  # spreads any number of streams over a period


def settled_growths(
    setup: Setup, frames: Frames, entries: Sequence[EntryMetrics], seed: int
) -> dict[str, float]:
    """Return lag growth by stream name where `entries` leave it in doubt; usually nothing.

    `frames` is one of the replications that `entries` were measured from.
    """
    pairs = list(zip(setup.scenario.streams, entries, strict=True))
    suspects = {
        stream.name: stream
        for entry, metrics in pairs
        for stream in metrics.per_stream
        if can_overload(entry) and stream.source_fps
    }
    doubtful = [s for s in suspects.values() if s.lag_growth_ms_per_s < _PLAIN_GROWTH_MS_PER_S]
    random = {
        name for entry, _ in pairs if is_random(entry) for name in entry.stream_names
    } & suspects.keys()
    if not doubtful or not _in_doubt(setup, frames, doubtful, bool(random)):
        return {}
    rates = {name: suspects[name].source_fps or 0 for name in random}
    total_fps = sum(metrics.source_fps or metrics.fps for metrics in entries)
    if random:
        quick = _probe(
            setup, frames, rates, random, _QUICK_FRAMES / total_fps, _QUICK_BACKLOG, seed
        )
        if all(_has_room(quick[stream.name], stream.name in random) for stream in doubtful):
            return {stream.name: 0.0 for stream in doubtful}
    duration_s = float(np.clip(_FRAMES_A_STREAM * len(suspects), *_FULL_FRAMES)) / total_fps
    if not random and duration_s < 2 * setup.scenario.duration_s:
        return {}
    backlogged = random
    while True:
        probed = _probe(setup, frames, rates, backlogged, duration_s, _FULL_BACKLOG, seed)
        growing = {name for name in backlogged if probed[name].overloaded}
        # A stream that was working off its backlog took capacity that is not its own for good.
        if growing == backlogged or not any(probed[name].overloaded for name in suspects):
            break
        backlogged = growing
    known = (probed[name] for name in suspects if probed[name].arrived >= _LEAST_FRAMES)
    return {stream.name: stream.lag_growth_ms_per_s for stream in known}


def _has_room(stream: Metrics, backlogged: bool) -> bool:
    """Return whether a stream of the quick probe is plainly stable."""
    if backlogged:
        return stream.fps > (stream.source_fps or 0) * (1 + _QUICK_BACKLOG / 2)
    return not stream.overloaded and stream.fps > (stream.source_fps or 0) * 0.995


def _in_doubt(setup: Setup, frames: Frames, streams: Sequence[Metrics], random: bool) -> bool:
    """Return whether the board is so seldom idle that one of `streams` could be overloaded."""
    window_ms = measured_window_ms(setup.scenario)
    times = np.linspace(*window_ms, 499)
    latest_end_ms = np.concatenate([[0], np.fmax.accumulate(np.nan_to_num(frames.end_ms))])
    occupied = (latest_end_ms[np.searchsorted(frames.arrival_ms, times)] > times).mean()
    slowest_fps = min(stream.source_fps or 0 for stream in streams)
    short = slowest_fps * setup.scenario.duration_s < _SHORT_RUN_FRAMES
    if random:
        return bool(occupied > (0.4 if short else 0.8))
    if occupied < 0.95 or short:
        return bool(occupied >= 0.95)
    rows = [rows_by_stream(frames)]
    floors = (backlog_floors(flows(select([frames], rows, [s.name])), *window_ms) for s in streams)
    return any(floor[-1] > floor[0] for floor in floors)


def _probe(
    setup: Setup,
    frames: Frames,
    rates: Mapping[str, float],
    backlogged: Collection[str],
    duration_s: float,
    backlog_share: float,
    seed: int,
) -> dict[str, Metrics]:
    """Return each stream's metrics when those in `rates` send evenly, some after a burst."""
    run_ms, probe_ms = measured_window_ms(setup.scenario)[1], duration_s * 1000
    arrivals = {}
    for entry in setup.scenario.streams:
        if entry.trace is not None and not can_overload(entry):
            recorded = frames.arrivals()
            arrivals |= {n: _repeat(recorded[n], run_ms, probe_ms) for n in entry.stream_names}
    for place, (name, fps) in enumerate(sorted(rates.items())):
        even_ms = np.arange(place * _GOLDEN % 1, fps * duration_s) * 1000 / fps
        burst = 3 + int(len(even_ms) * backlog_share) if name in backlogged else 0
        arrivals[name] = np.concatenate([np.zeros(burst), even_ms])
    changes = {"warmup_s": 0, "duration_s": duration_s}
    scenario = setup.scenario.model_copy(update=changes)
    records = run(replace(setup, scenario=scenario), seed, arrivals=arrivals).frames
    steady = tuple(_as_periodic(entry, rates) for entry in scenario.streams)
    entries = measure(scenario.model_copy(update={"streams": steady}), [records])
    return {stream.name: stream for entry in entries for stream in entry.per_stream}


def _repeat(times_ms: Floats, period_ms: float, until_ms: float) -> Floats:
    repeated: Floats = (np.arange(0, until_ms, period_ms)[:, None] + times_ms).ravel()
    return repeated[repeated < until_ms]


def _as_periodic(entry: Entry, rates: Mapping[str, float]) -> Entry:
    if not (is_random(entry) and can_overload(entry)):
        return entry
    fps = tuple(rates.get(name, 0.0) for name in entry.stream_names)
    return entry.model_copy(update={"fps": fps, "trace": None, "arrivals": "periodic"})

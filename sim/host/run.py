"""One replication of a scenario: setup and seed in, frame records out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..board.setup import Setup
from ..formats import limits
from ..formats.entry import Entry, mean_of
from ..formats.frames import Frames, Times
from ..gpu.curve import latency_ms
from ..gpu.device import Gpu
from ..gpu.lane import Lane, Span
from ..rules.arrivals import end_ms, loop_start_ms, schedule
from ..rules.draws import Draws
from ..rules.layout import Layout, layout
from .clock import Clock
from .cpu import Cpu, Lock
from .machine import Batch, Machine
from .records import Records
from .route import Route
from .sources import ClosedLoop, Scheduled
from .usage import Meter, Usage


@dataclass(frozen=True)
class Run:
    """What one replication produced."""

    frames: Frames
    usage: Usage
    batch_sizes: dict[str, set[int]]
    """The points of each model's curve that were used."""
    lanes: tuple[Lane, ...]
    processes: tuple[str, ...]
    """The name of each `Lane.process`."""
    spans: list[Span]
    """With `trace`: the GPU's timeline in the window."""
    batches: list[Batch]
    """With `trace`: the inferences in the window."""


def run(
    setup: Setup,
    seed: int = 0,
    replication: int = 0,
    arrivals: Mapping[str, Times] | None = None,
    trace: tuple[float, float] | None = None,
) -> Run:
    """Simulate until arrivals have stopped and every queue has drained.

    `arrivals` replaces the schedule of each stream that it names; a closed loop takes only its
    start from there. `trace` is a window, in ms, whose GPU timeline is kept.
    Raises InputError for a bad trace file, or a run past the frame limit.
    """
    scenario, clock = setup.scenario, Clock()
    streams = [(entry, index) for entry in scenario.streams for index in range(entry.count)]
    names = tuple(name for entry in scenario.streams for name in entry.stream_names)
    schedules, starts_ms = _sources(setup, seed, replication, arrivals or {})
    records = Records(schedules, any(entry.tokens is not None for entry in scenario.streams))
    cpu = Cpu(clock, setup.profile.board.cpu_cores)
    machine = Machine(setup, names, clock, cpu, records, trace)
    for stream, (entry, index) in enumerate(streams):
        if stream in starts_ms or len(schedules[stream]):
            machine.draws[stream] = Draws(entry, index, seed, replication)
    del schedules
    plan = layout(scenario)
    routes, locks = _routes(machine, plan)
    machine.gpu = Gpu(setup, machine.lanes, seed * 1_000_003 + replication, trace is not None)
    distinct = list(dict.fromkeys(routes.values()))
    meter = Meter(machine, distinct, locks)
    _connect(machine, routes, starts_ms)
    clock.run_with(machine.gpu, machine.on_result)
    from_ms, to_ms = trace or (0, 0)
    return Run(
        records.frames(names),
        meter.usage(),
        machine.batch_sizes,
        tuple(machine.lanes),
        tuple(process.name for process in plan.processes),
        [s for s in machine.gpu.spans() if s.end_ms >= from_ms and s.start_ms <= to_ms],
        machine.batches,
    )


def _sources(
    setup: Setup, seed: int, replication: int, given: Mapping[str, Times]
) -> tuple[list[Times], dict[int, float]]:
    """Return each stream's schedule, and when each closed loop starts, by stream number."""
    scenario = setup.scenario
    schedules: list[Times] = []
    starts_ms = {}
    for entry in scenario.streams:
        work_ms = _work_ms(setup, entry)
        for index, name in enumerate(entry.stream_names):
            times_ms = given.get(name)
            if times_ms is None:
                times_ms = schedule(scenario, entry, index, seed, replication, work_ms)
            if times_ms is None or entry.closed_loop:
                recorded = times_ms is not None and len(times_ms)
                start_ms = float(np.min(given[name])) if recorded else loop_start_ms(entry, index)
                starts_ms[len(schedules)] = start_ms
                times_ms = np.empty(0)
            schedules.append(times_ms)
        _check_size(setup, entry, sum(map(len, schedules[-entry.count :])))
    return schedules, starts_ms


def _work_ms(setup: Setup, entry: Entry) -> float:
    """Return how long an inferred frame, on its own, keeps the next one waiting."""
    models = setup.profile.models
    steps_ms = [
        mean_of(entry.preprocess_ms),
        latency_ms(models[entry.model], 1),
        mean_of(entry.postprocess_ms),
    ]
    for stage in entry.cascade:
        most = stage.batching.max_batch if stage.batching else 1
        full, rest = divmod(round(mean_of(stage.crops)), most)
        rest_ms = latency_ms(models[stage.model], rest) if rest else 0
        steps_ms.append(full * latency_ms(models[stage.model], most) + rest_ms)
    if entry.pipelined:
        return max(steps_ms[0], steps_ms[2], steps_ms[1] + sum(steps_ms[3:]))
    return sum(steps_ms)


def _check_size(setup: Setup, entry: Entry, frames: int) -> None:
    """Refuse a cascade whose inferences would take as long as too many frames."""
    for place, stage in enumerate(entry.cascade):
        crops = frames / entry.infer_every / stage.infer_every * mean_of(stage.crops)
        batches = crops / min(stage.batching.max_batch if stage.batching else 1, 32)
        if batches > limits.FRAMES:
            scenario = setup.scenario
            raise scenario.error(
                ("streams", scenario.streams.index(entry), "cascade", place, "crops"),
                f"{crops:,.0f} crops are more than one run can hold; shorten `duration_s`",
            )


def _routes(machine: Machine, plan: Layout) -> tuple[dict[int, Route], dict[str, Lock]]:
    """Return each sending stream's route by its number, and each interpreter lock."""
    numbers = {name: number for number, name in enumerate(machine.names)}
    routes: dict[int, Route] = {}
    locks: dict[int, Lock] = {}
    for pipeline in plan.pipelines:
        members = (numbers[f"{pipeline.entry.name}/{index}"] for index in pipeline.streams)
        if streams := [stream for stream in members if stream in machine.draws]:
            if machine.setup.scenario.cpu.interpreter_lock:
                locks.setdefault(pipeline.process, Lock())
            percent = plan.processes[pipeline.process].thread_percent
            route = Route(machine, pipeline, streams, locks.get(pipeline.process), percent)
            routes.update(dict.fromkeys(streams, route))
    return routes, {plan.processes[process].name: lock for process, lock in locks.items()}


def _connect(machine: Machine, routes: Mapping[int, Route], starts_ms: Mapping[int, float]) -> None:
    """Start the sources, and close every route when they stop."""
    records = machine.records
    Scheduled(machine, routes)
    loops = {s: ClosedLoop(machine, routes[s], s, start_ms) for s, start_ms in starts_ms.items()}
    for stream in loops:
        routes[stream].on_leave = lambda frame: loops[records.stream[frame]].resume()

    def close(_: object) -> None:
        for route in dict.fromkeys(routes.values()):
            route.close()

    last_ms = records.arrival_ms[records.scheduled - 1] if records.scheduled else 0
    machine.clock.at(max(end_ms(machine.setup.scenario), last_ms), close)

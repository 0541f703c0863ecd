"""The profile that a fit starts from: all that was measured directly, and defaults for the rest."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from ...analysis.parameters import NOT_PROFILED
from ...analysis.wording import counted
from ...errors import InputError
from ...formats.board import Board
from ...formats.fields import fold
from ...formats.figure import Figure, assumed
from ...formats.model import SELF_CONTENTION, Model
from ...formats.profile import GpuFigures, Profile, SmLimits
from ...formats.runs import RunFolder
from ...sim.system.compile import compile_system
from ...sim.system.language_networks import timed_tokens
from ...sim.system.modules import module_board, tied_board
from ...sim.system.names import find_mode
from ..repeats import workload_digest
from .evidence import Evidence
from .kernel_lists import kernel_keys
from .launches import launch_keys, with_host
from .solo import timing_keys

UNNAMED = Profile(name="unnamed", sms=8)
"""The defaults, an Orin NX's, for runs whose scenarios name no profile of their hardware."""
WIDE_SMS = 32
WIDE_OVERLAP = assumed(0, 0, 0.6, SELF_CONTENTION)
"""One inference leaves more of a server's GPU idle than of a Jetson's."""


def starting_profile(evidence: Evidence, name: str | None) -> tuple[Profile, list[str]]:
    """Return the profile before any simulation, and what the evidence leaves undetermined."""
    machine, probes, first = evidence.machine, evidence.probes, evidence.runs[0].scenario
    hardware = machine.hardware or probes.hardware
    named = evidence.named
    if named is None or (hardware and fold(named.hardware) != fold(hardware)):
        named = UNNAMED
    power_mode = machine.power_mode or named.power_mode
    sms = machine.sms or first.gpu.sm_limit or probes.sms or _sms(named, power_mode)
    sm = SmLimits(
        threads=probes.threads_per_sm or named.sm.threads,
        blocks=probes.blocks_per_sm or named.sm.blocks,
        shared_bytes=probes.shared_bytes_per_sm or named.sm.shared_bytes,
    )
    undetermined = [] if sms else ["the number of SMs: add `sms` to probes.yaml, beside the runs"]
    undetermined += _throttling(evidence.runs)
    models = {}
    for model in _networks(evidence):
        models[model], gaps = _model(model, evidence, sm if sms else None)
        undetermined += gaps
        if (sms or 0) > WIDE_SMS and not models[model].kernels:
            models[model] = models[model].model_copy(update={"overlap": WIDE_OVERLAP})
    profile = Profile(
        name=name or Path(first.device).name.removesuffix(".yaml"),
        description=f"Calibrated from {len(evidence.runs)} measured runs",
        hardware=hardware or named.hardware,
        power_mode=power_mode,
        clocks=machine.clocks or named.clocks,
        jetpack=machine.jetpack,
        sms=sms or UNNAMED.sms,
        sm=sm,
        gpu=_gpu_figures(evidence, named, models),
        board=_board(evidence, named, power_mode),
        models=_with_rests(with_host(models, evidence.runs)),
        fitted_runs={run.digest: run.path.resolve().name for run in evidence.runs},
        fitted_workloads=tuple(sorted({workload_digest(run) for run in evidence.runs})),
    )
    return profile, undetermined


def _throttling(runs: Sequence[RunFolder]) -> list[str]:
    """Return a line on the throttled runs. They are fitted, since the board may always be so."""
    slowed = {run.path: run.machine.throttled for run in runs if run.machine}
    if not (causes := sorted({cause for each in slowed.values() for cause in each})):
        return []
    names = [path.resolve().name for path, each in slowed.items() if each]
    return [
        f"the board's speed: it was throttled ({', '.join(causes)}) in {len(names)} of"
        f" {counted(len(runs), 'run')}, such as {names[0]}. Improve its cooling or supply, and"
        " measure those again"
    ]


def _networks(evidence: Evidence) -> list[str]:
    names = {name for run in evidence.runs for name in compile_system(run.scenario).networks}
    if not names:
        raise InputError(
            f"{evidence.runs[0].path}: neither this run nor any other has a `model`, so there is"
            " nothing to fit. Add a run of each model alone"
        )
    return sorted(names)


def _model(name: str, evidence: Evidence, sm: SmLimits | None) -> tuple[Model, list[str]]:
    launched = launch_keys(name, evidence.runs)
    keys, undetermined = timing_keys(name, evidence.runs, launched.get("enqueue_ms", 0))
    one_by_one = launched.get("cuda_graph") is False
    keys |= launched | kernel_keys(name, evidence.kernel_files, sm, one_by_one)
    stated = [run.scenario.models[name] for run in evidence.runs if name in run.scenario.models]
    if any(run.machine for run in evidence.runs):
        # The runner's closing event waits behind the kernels, unless a copy comes between.
        copies = all(model.copies is not False for model in stated)
        keys["one_submission"] = copies and not one_by_one
    keys["tokens"] = next(filter(None, (timed_tokens(name, model) for model in stated)), None)
    if name in evidence.probes.model_memory_mb:
        keys["memory_mb"] = Figure(value=evidence.probes.model_memory_mb[name], source="measured")
    if any(run.machine and run.machine.engines.get(name) == "synthetic" for run in evidence.runs):
        keys |= {"source": "assumed", "note": "synthetic kernels ran in place of the network"}
        undetermined.append(f"{name}: the network itself: give it an `engine`, and calibrate again")
    return Model.model_validate(keys), undetermined


def _with_rests(models: dict[str, Model]) -> dict[str, Model]:
    """Give the other models' `rested_time` to those whose launching hides it."""
    hidden = [name for name, model in models.items() if model.launch_ratio]
    slowdowns = [model.rested_time.value for model in models.values() if not model.launch_ratio]
    if not slowdowns or median(slowdowns) <= 1:
        return models
    rested = {"rested_time": Figure(value=round(median(slowdowns), 3), note="as the other models")}
    return models | {name: models[name].model_copy(update=rested) for name in hidden}


def _sms(named: Profile, power_mode: str | None) -> int | None:
    if named is UNNAMED:
        return None
    mode = find_mode(power_mode or "", named.board.modes)
    return named.board.modes[mode].sms if mode else named.sms


def _probed(evidence: Evidence, *keys: str) -> dict[str, Figure]:
    values = {key: getattr(evidence.probes, key) for key in keys}
    return {
        key: Figure(value=value, source="measured", note="probed")
        for key, value in values.items()
        if value is not None
    }


def _gpu_figures(evidence: Evidence, named: Profile, models: dict[str, Model]) -> GpuFigures:
    """Start from the probes, and never from what another calibration measured."""
    figures = dict(GpuFigures() if named.fitted_runs else named.gpu)
    figures |= _probed(evidence, "timeslice_ms", "context_switch_us", "idle_switch_us")
    figures["priority_levels"] = evidence.probes.priority_levels or named.gpu.priority_levels
    # The runner profiles in a process of its own, and the cost is known only for CUDA graphs.
    one_by_one = any(model.cuda_graph is False for model in models.values())
    if one_by_one or any(run.machine for run in evidence.runs):
        figures["profiler_us"] = Figure(value=0, source="assumed", note=NOT_PROFILED)
    return GpuFigures.model_validate(figures)


def _board(evidence: Evidence, named: Profile, power_mode: str | None) -> Board:
    machine, probes = evidence.machine, evidence.probes
    memory_mb = probes.memory_mb or machine.memory_mb
    hardware = machine.hardware or probes.hardware or ""
    board = module_board(hardware, power_mode, memory_mb, probes.cpu_cores or machine.cpu_cores)
    board = board or tied_board(named.board, power_mode)
    measured: dict[str, object] = {"memory_mb": Figure(value=memory_mb)} if memory_mb else {}
    measured |= _probed(evidence, "system_mb", "process_mb")
    measured["cpu_cores"] = probes.cpu_cores or machine.cpu_cores or board.cpu_cores
    return board.model_copy(update=measured)

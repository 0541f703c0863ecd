"""The profile format: what belongs to one device in one power mode."""

from typing import Literal

from pydantic import ModelWrapValidatorHandler, model_validator

from . import limits
from .board import Board
from .fields import Clocks, Count, KeyProblem, Name, Section, Sharing
from .figure import Figure, assumed
from .migrations import current_gpu, includes_profiler
from .model import Model

_MOST_PROFILER_SHARE = 0.3
PRIORITY_PAIR = "run an urgent stream beside a background one, in one process"
UNLIKE_PAIR = "run two unlike models side by side, in one process"


class GpuFigures(Section):
    """The GPU's scheduling constants."""

    timeslice_ms: Figure = assumed(2, 1, 3)
    """How long a context keeps the GPU while another waits."""
    context_switch_us: Figure = assumed(150, 30, 240)
    """GPU time lost when a slice expires."""
    idle_switch_us: Figure | None = None
    """Lost switching away from a context that ran out of work. Default: `context_switch_us`."""
    launch_us: Figure = assumed(15, 5, 60)
    """Host time before the first kernel, for a model with no `launch_ms`."""
    mps_kernel_us: Figure = assumed(0.8, 0, 2)
    """What MPS adds to the work of every kernel, with two or more clients."""
    mps_gap_us: Figure = Figure(value=0, source="assumed")
    """What it adds to the gap before every kernel, in which other clients' kernels can run."""
    profiler_us: Figure = Figure(value=0, source="assumed")
    """What every kernel loses in a process that a profiler has once been attached to."""
    priority_levels: Count = 6
    """How many CUDA stream priorities the GPU tells apart; 1 means none."""
    block_wait: Figure = assumed(0.55, 0.3, 0.8, PRIORITY_PAIR)
    """How much of a running wave of blocks an urgent kernel waits for. Between listed kernels it
    waits half as much, or for all of it if either fits only one block on an SM."""
    block_us: Figure = assumed(20, 4, 80, PRIORITY_PAIR)
    """How long a block runs, in a model with no kernel list."""
    sharing_slowdown: Figure = assumed(0.95, 0.75, 1.15, UNLIKE_PAIR)
    """How much longer a last wave runs, for each share of the GPU that others hold."""
    memory_stall_us: Figure = assumed(3, 0.5, 9, PRIORITY_PAIR)
    """What a kernel loses beside one that loads memory fully."""

    @model_validator(mode="before")
    @classmethod
    def _from_stored(cls, keys: object) -> object:
        return current_gpu(keys) if isinstance(keys, dict) else keys

    @model_validator(mode="after")
    def _check_slice(self) -> "GpuFigures":
        if self.timeslice_ms.bounds[0] < limits.SHORTEST_SLICE_MS:
            raise KeyProblem("timeslice_ms", f"must be at least {limits.SHORTEST_SLICE_MS} ms")
        return self


class SmLimits(Section):
    """What one SM holds, which sets how many of a kernel's blocks fit. The default is an Orin's."""

    threads: Count = 1536
    """Threads on one SM."""
    blocks: Count = 16
    """Blocks on one SM."""
    shared_bytes: Count = 167_936
    """Shared memory on one SM."""


class Profile(Section):
    """A device in one power mode, and the models timed on it."""

    version: Literal[1] = 1
    """The format's version."""
    name: Name
    """What you call the device."""
    description: str | None = None
    """Where the profile came from."""
    hardware: str | None = None
    """The GPU or module, as its driver names it."""
    power_mode: Name | None = None
    """The `nvpmodel` mode that the timings hold in."""
    clocks: Clocks | None = None
    """The clock state that the timings hold in."""
    jetpack: str | None = None
    """The JetPack version that the timings were taken on."""
    sms: Count
    """The GPU's streaming multiprocessors (SMs)."""
    sm: SmLimits = SmLimits()
    """What one SM holds. Default: an Orin's."""
    gpu: GpuFigures = GpuFigures()
    """The GPU's scheduling figures."""
    board: Board = Board()
    """The CPU, memory, DLA, video engines and power modes."""
    models: dict[Name, Model] = {}
    """Models by name, with the same keys as in a scenario."""
    fitted_runs: dict[str, str] = {}
    """Digest and name of each run that the profile was fitted to."""
    fitted_workloads: tuple[str, ...] = ()
    """Digests of those runs' workloads, by which their repeats are known."""
    p99_error: dict[Sharing, Figure] = {}
    """The model's own relative P99 error on this device, at the 90th percentile."""

    @model_validator(mode="wrap")
    @classmethod
    def _from_stored(cls, keys: object, build: ModelWrapValidatorHandler["Profile"]) -> "Profile":
        profile = build(keys)
        if not (isinstance(keys, dict) and includes_profiler(keys)):
            return profile
        mps, profiler_us = profile.gpu.mps_kernel_us, profile.gpu.profiler_us.value
        ends = mps.range and tuple(end + profiler_us for end in mps.range)
        mps = mps.model_copy(update={"value": mps.value + profiler_us, "range": ends})
        gpu = profile.gpu.model_copy(update={"mps_kernel_us": mps})
        vars(profile).update(gpu=gpu, models=profile.without_profiler().models)
        return profile

    def without_profiler(self) -> "Profile":
        """Return a copy whose timings, taken in a profiled process, no longer count that in."""
        if not (kernel_ms := self.gpu.profiler_us.value / 1e3):
            return self
        models = {name: _less_per_kernel(model, kernel_ms) for name, model in self.models.items()}
        return self.model_copy(update={"models": models})


def _less_per_kernel(model: Model, kernel_ms: float) -> Model:
    if not model.latency_ms:
        return model
    curve = {
        size: round(ms - min(kernel_ms * model.kernels_in(size), _MOST_PROFILER_SHARE * ms), 4)
        for size, ms in model.latency_ms.items()
    }
    return model.model_copy(update={"latency_ms": curve})

"""The uncertain parameters of a profile, each declared once for ranges and for the fitter.

A profile holds each one's value, source and plausible range as a `Figure`. The declaration here
adds when it matters, what a fit believes of it beforehand, and how to measure it.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..formats.figure import Figure
from ..formats.launching import launch_ratio
from ..formats.model import SELF_CONTENTION, Model
from ..formats.profile import PRIORITY_PAIR, UNLIKE_PAIR, Profile
from .contention import Contention
from .prior import Prior

ROUGH_RANGE = (0.7, 1.4)
"""The `time_scale` of a model that a calibration never saw alone."""
NOT_PROFILED = "the runs' processes are taken not to have been profiled"

Condition = Callable[[Contention, str], bool]
"""Gets the model or codec that the parameter belongs to; "" for one of the whole device."""


@dataclass(frozen=True)
class Experiment:
    """A calibration run that determines some parameters."""

    text: str
    is_like: Callable[[Contention], bool] = lambda use: False
    """Whether a run that shows the parameter is this experiment."""


@dataclass(frozen=True)
class Procedure:
    """What a user does to narrow a range. The parameters that share one err together."""

    name: str
    text: str
    """`{models}` stands for the models' names."""
    unit: str | None = None
    """Follows a value in a sentence. None where values mean nothing to a user."""


@dataclass(frozen=True, eq=False)
class ParameterKind:
    """One key of a profile's GPU, board or models."""

    key: str
    matters: Condition
    """False where it cannot change any frame's timing."""
    measurement: Procedure | None = None
    """By default it is calibrated on its own."""
    prior: Prior | Callable[[Any], Prior | None] | None = None
    """For a fit. A function gets the GPU's figures or the model. None leaves it as it is."""
    experiment: Experiment | None = None
    fitted_if: Callable[[Profile], bool] = lambda profile: True
    wording: str | None = None
    """Its range in a sentence, where those measured with it have other units."""
    shown_by: Condition | None = None
    """The runs that a fit learns it from, if they are not those in which it `matters`."""


PROBE = Experiment("probe the board with `jetplan calibrate SCENARIO`")
_SLICED = Experiment("run 2 looping copies of each model under time-slicing", lambda u: u.sliced)
_MPS = Experiment(
    "run 2 looping copies of each model under MPS, and in one process", lambda use: use.mps
)
_PRIORITIES = Experiment(PRIORITY_PAIR, lambda use: use.ranked)
_UNLIKE = Experiment(UNLIKE_PAIR, lambda use: len(use.models) > 1)
_COPIES = Experiment(SELF_CONTENTION, lambda use: len(use.models) == 1)


def _calibrated(what: str, name: str, unit: str | None = None) -> Procedure:
    return Procedure(name, f"Measure {what} with `jetplan calibrate` on the board", unit)


SLICING = _calibrated("time-slicing", "slicing")
TIMING = Procedure(
    "time_scale", "Time {models} on the board, with `trtexec` or `jetplan calibrate`", " ms"
)
LAYERS = Procedure(
    "kernel_count",
    "Give `jetplan import` a layer profile of {models}, from `trtexec --exportProfile`",
    " kernels",
)
_LAUNCH = _calibrated("the launch time", "launch_us", " µs")
_LAUNCHING = Procedure(
    "launch_ratio",
    "Calibrate {models} with `jetplan calibrate`, to tell its launching from its kernels' time",
    " times as long",
)
_LAUNCH_LOCK = Procedure(
    "launch_lock",
    "Time two threads that run {models}, and set how much of its launching holds Python's lock",
    "",
)
_COLD_LAUNCH = Procedure(
    "cold_launch", "Time {models} at the cameras' frame rate, and set `cold_launch`", ""
)
_WOKEN_LAUNCH = Procedure(
    "woken_launch", "Time {models} on your application's threads, and set `woken_launch`", ""
)
_CROWDED_LAUNCH = Procedure(
    "crowded_launch", "Time {models} beside the other processes, and set `crowded_launch`", ""
)
_MPS_COST = _calibrated("what MPS adds to each kernel", "mps_kernel_us", " µs")
_BLOCKS = _calibrated("how long an urgent stream waits for running blocks", "blocks")
_INTERFERENCE = _calibrated("how much overlapping kernels slow each other", "interference")
_BATCHES = Procedure(
    "batch_cost", "Time {models} at the batch sizes in use", " times the cost a frame"
)
NOISE = Procedure(
    "noise",
    "Log the time of {models} in your application, at its frame rate, and set `noise`",
    " of the time",
)
_DECODER = Procedure(
    "decoder_mpixels_per_s", "Measure how much the hardware decoder can take", " Mpixel/s"
)
_overlap = partial(_calibrated, "how well streams of {models} overlap")


def _always(use: Contention, name: str) -> bool:
    return True


def _sliced(use: Contention, name: str) -> bool:
    return use.sliced


def _under_mps(use: Contention, name: str) -> bool:
    return use.mps


def _overlapping(use: Contention, name: str) -> bool:
    return use.overlapping


def _paced(use: Contention, name: str) -> bool:
    return launch_ratio(use.models[name]) > 0


def _launches_under_lock(use: Contention, name: str) -> bool:
    system = use.setup.system
    threads = (sum(each.workers or 0 for each in process.stations) for process in system.contexts)
    return system.interpreter_lock and _paced(use, name) and max(threads) > 1


def _launches_on_threads(use: Contention, name: str) -> bool:
    return _paced(use, name) and any(process.lanes > 1 for process in use.setup.system.contexts)


def _launches_beside_others(use: Contention, name: str) -> bool:
    return _paced(use, name) and len(use.setup.system.contexts) > 1


def _lists_overlap(use: Contention, name: str) -> bool:
    return use.overlapping and bool(use.listed)


def _listed_shape(use: Contention, name: str) -> bool:
    return use.shape_matters and name in use.listed


def _loses_cache(use: Contention, name: str) -> bool:
    return name in use.listed and use.overlapping and use.lists_shared_memory


def _guessed_shape(use: Contention, name: str) -> bool:
    return use.shape_matters and name not in use.listed


def _launch_guessed(use: Contention, name: str) -> bool:
    return use.lanes > 1 and any(model.launch_ms is None for model in use.models.values())


def _past_timed_batches(use: Contention, name: str) -> bool:
    return use.largest_batch(name) > max(use.models[name].latency_ms or [1])


def _decode_time(key: str, hardware: bool) -> ParameterKind:
    def guessed(use: Contention, codec: str) -> bool:
        return any(video.cpu_ms is None for video in use.decodes(codec or None, hardware))

    text = "Measure the CPU time to decode a frame, and set `decode.cpu_ms`"
    return ParameterKind(key, guessed, Procedure(key, text, " ms a Mpixel"))


def _log_normal(centre: float, sd: float) -> Prior:
    return Prior(centre, sd, log=True)


def _launch_prior(gpu: Any) -> Prior:
    return _log_normal(max(gpu.launch_us.value, 1), 0.4)


def _switch_prior(gpu: Any) -> Prior | None:
    return None if gpu.context_switch_us.source == "measured" else _log_normal(150, 0.6)


def _idle_switch_prior(gpu: Any) -> Prior:
    """A probe of this switch includes a kernel, so even a probed one is fitted."""
    return _log_normal(max(gpu.idle_switch_us.value, 1) if gpu.idle_switch_us else 120, 0.5)


def _time_prior(model: Model) -> Prior | None:
    if model.time_scale.range == ROUGH_RANGE:
        return _log_normal(1, 0.25)
    # A GPU's speed drifts a little from one run to the next.
    return None if model.time_scale.range else _log_normal(1, 0.01)


def _ratio_prior(model: Model) -> Prior | None:
    """Only where launching sets the time alone does that hide the kernels' time."""
    if not model.launch_ratio or not model.launch_ratio.range:
        return None
    low, high = model.launch_ratio.range
    return _log_normal(math.sqrt(low * high), math.log(high / low) / 4)


def _some_listed(profile: Profile) -> bool:
    return any(model.kernels for model in profile.models.values())


def _by_listing(listed: Prior | None, guessed: Prior | None) -> Callable[[Model], Prior | None]:
    return lambda model: listed if model.kernels else guessed


def _kernel_count_prior(model: Model) -> Prior | None:
    return None if model.kernels or model.layers_ms else Prior(150, 0.6, log=True, highest=2000)


_GPU = (
    ParameterKind(
        "timeslice_ms", _sliced, SLICING, None, PROBE, wording="the slice could be {} ms"
    ),
    ParameterKind(
        "context_switch_us",
        _sliced,
        SLICING,
        _switch_prior,
        PROBE,
        wording="a context switch could be {} µs",
    ),
    ParameterKind(
        "idle_switch_us",
        _sliced,
        SLICING,
        _idle_switch_prior,
        _SLICED,
        wording="a switch from an idle context could be {} µs",
    ),
    ParameterKind("launch_us", _launch_guessed, _LAUNCH, _launch_prior, _SLICED),
    ParameterKind("mps_kernel_us", _under_mps, _MPS_COST, Prior(0.45, 0.25), _MPS),
    ParameterKind("mps_gap_us", _under_mps, _MPS_COST, Prior(0.45, 0.25), _MPS),
    ParameterKind(
        "profiler_us",
        lambda use, name: use.setup.scenario.gpu.profiled,
        prior=lambda gpu: None if gpu.profiler_us.note == NOT_PROFILED else Prior(0.15, 0.25),
        shown_by=lambda use, name: use.sliced or use.mps,
    ),
    ParameterKind(
        "block_wait",
        lambda use, name: use.ranked,
        _BLOCKS,
        Prior(0.55, 0.15, highest=1),
        _PRIORITIES,
        _some_listed,
    ),
    ParameterKind(
        "block_us",
        lambda use, name: use.ranked and len(use.listed) < len(use.models),
        _BLOCKS,
        _log_normal(20, 0.8),
        _PRIORITIES,
        lambda profile: not all(model.kernels for model in profile.models.values()),
    ),
    ParameterKind(
        "sharing_slowdown",
        _lists_overlap,
        _INTERFERENCE,
        lambda gpu: Prior(gpu.sharing_slowdown.value, 0.15),
        _UNLIKE,
        _some_listed,
    ),
    ParameterKind(
        "memory_stall_us",
        _lists_overlap,
        _INTERFERENCE,
        _log_normal(2.5, 0.7),
        _PRIORITIES,
        _some_listed,
    ),
)
_BOARD = (
    ParameterKind(_DECODER.name, lambda use, codec: bool(use.decodes(codec, True)), _DECODER),
    _decode_time("software_decode_ms_per_mpixel", hardware=False),
    _decode_time("hardware_decode_ms_per_mpixel", hardware=True),
)
_MODEL = (
    ParameterKind("time_scale", _always, TIMING, _time_prior),
    ParameterKind("batch_cost", _past_timed_batches, _BATCHES),
    ParameterKind(
        "kernel_count",
        lambda use, name: _guessed_shape(use, name) and not use.models[name].layers_ms,
        LAYERS,
        _kernel_count_prior,
        Experiment("record its kernels or layer times"),
        shown_by=lambda use, name: use.lanes > 1 and name in use.models,
    ),
    ParameterKind("front_loading", _always),
    ParameterKind(
        "overlap",
        _guessed_shape,
        _overlap("overlap", " of the GPU left free"),
        _by_listing(None, Prior(0.25, 0.25, highest=0.95)),
        _COPIES,
    ),
    ParameterKind("slack", _listed_shape, _overlap("slack")),
    ParameterKind("sm_bound", _listed_shape, _overlap("sm_bound")),
    ParameterKind("kernel_start_us", _always),
    ParameterKind(
        "shared_time",
        _overlapping,
        _overlap("shared_time"),
        _by_listing(_log_normal(1, 0.02), _log_normal(1.03, 0.05)),
        _COPIES,
    ),
    ParameterKind("crowded_time", _overlapping, _INTERFERENCE, _log_normal(1.03, 0.04), _COPIES),
    ParameterKind(
        "small_cache_time",
        _loses_cache,
        _INTERFERENCE,
        _by_listing(Prior(1.03, 0.2, lowest=1), None),
        _COPIES,
    ),
    ParameterKind("rested_time", _always),
    ParameterKind("sliced_time", _sliced, None, _log_normal(1, 0.012)),
    ParameterKind(
        "launch_ratio",
        _paced,
        _LAUNCHING,
        _ratio_prior,
        _SLICED,
        shown_by=lambda use, name: use.lanes > 1 and name in use.models,
    ),
    ParameterKind("launch_lock", _launches_under_lock, _LAUNCH_LOCK),
    ParameterKind("cold_launch", _paced, _COLD_LAUNCH),
    ParameterKind("woken_launch", _launches_on_threads, _WOKEN_LAUNCH),
    ParameterKind("crowded_launch", _launches_beside_others, _CROWDED_LAUNCH),
    ParameterKind("noise", _always, NOISE),
)


@dataclass(frozen=True)
class Parameter:
    """One uncertain number of a profile."""

    kind: ParameterKind
    path: tuple[str, ...]
    """Its place, such as `("models", "yolov8n", "overlap")` or `("gpu", "launch_us")`."""
    owner: str = ""
    """The model or codec that it belongs to."""

    @property
    def model(self) -> str | None:
        """The model that it belongs to, if any."""
        return self.owner if self.path[0] == "models" else None

    @property
    def measurement(self) -> Procedure:
        """What narrows its range."""
        return self.kind.measurement or _calibrated(f"`{self.kind.key}`", self.kind.key, "")

    def figure(self, profile: Profile) -> Figure | None:
        """Return its value, source and range; None where the profile leaves it out."""
        figure: Figure | None = _at(profile, self.path)
        return figure

    def prior(self, profile: Profile) -> Prior | None:
        """Return what a fit that starts from `profile` believes; None if it is not fitted."""
        prior = self.kind.prior if self.kind.fitted_if(profile) else None
        return prior(_at(profile, self.path[:-1])) if callable(prior) else prior

    def experiment(self, profile: Profile) -> Experiment | None:
        """Return the run that a calibration needs for it, if it needs one."""
        if self.model and self.kind.measurement is TIMING:
            rough = profile.models[self.model].time_scale.range
            return Experiment(f"run {self.model} alone") if rough else None
        return self.kind.experiment

    def matters(self, use: Contention) -> bool:
        """Return whether it can change the timing of a system's frames."""
        return (not self.model or self.model in use.models) and self.kind.matters(use, self.owner)

    def is_shown_by(self, use: Contention) -> bool:
        """Return whether a fit can learn it from a run of a system."""
        return self.kind.shown_by(use, self.owner) if self.kind.shown_by else self.matters(use)


def parameters(profile: Profile) -> Iterator[Parameter]:
    """Yield every parameter of `profile` that bears on timing, whether or not it has a range."""
    for kind in _GPU:
        yield Parameter(kind, ("gpu", kind.key))
    for kind in _BOARD:
        held = getattr(profile.board, kind.key)
        if isinstance(held, dict):
            yield from (Parameter(kind, ("board", kind.key, codec), codec) for codec in held)
        else:
            yield Parameter(kind, ("board", kind.key))
    for name in profile.models:
        yield from (Parameter(kind, ("models", name, kind.key), name) for kind in _MODEL)


def with_figures(profile: Profile, figures: Mapping[Parameter, Figure]) -> Profile:
    """Return `profile` with these figures in place."""
    for parameter, figure in figures.items():
        profile = _with(profile, parameter.path, figure)
    return profile


def _at(node: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        node = node[key] if isinstance(node, dict) else getattr(node, key)
    return node


def _with(node: Any, path: tuple[str, ...], figure: Figure) -> Any:
    if not path:
        return figure
    changed = {path[0]: _with(_at(node, path[:1]), path[1:], figure)}
    return node | changed if isinstance(node, dict) else node.model_copy(update=changed)

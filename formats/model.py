"""A network's timing on one device, as a profile or a scenario gives it."""

import re
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field, field_validator, model_validator

from . import limits
from .dla import DlaKeys
from .engine import EngineKeys
from .fields import Clocks, Count, KeyProblem, Name, NonNegative, Positive, Section, Source
from .figure import Figure, assumed
from .language import LanguageKeys
from .migrations import current_model

Launcher = Literal["pytorch", "tensorrt", "unknown"]

SELF_CONTENTION = "run 2, 4 and 8 looping copies of the model in one process"
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_POSITIVE = rf"(?=[\d.]*[1-9]){_NUMBER}"
_KERNEL = rf"{_NUMBER}(?: +{_POSITIVE}){{3}}(?: +{_NUMBER})?"
_BAD_KERNEL = re.compile(rf"^(?! *(?:{_KERNEL})? *$).*", re.MULTILINE)


class MeasuredOn(Section):
    """Where a timing was taken. It is rescaled when the scenario's board differs."""

    device: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    """A bundled profile, the path of your own, or another GPU's name. Default: the file's."""
    power_mode: Name | None = None
    """Default: the file's, or on another device, any of its modes."""
    possible_modes: tuple[Name, ...] = ()
    """In place of `power_mode`, where that is unknown: a move's range covers each of these."""
    clocks: Clocks | None = None
    """Default: the file's."""

    @model_validator(mode="after")
    def _check(self) -> "MeasuredOn":
        if self.power_mode and self.possible_modes:
            raise KeyProblem("possible_modes", "`power_mode` replaces it; remove one of them")
        return self


class Model(EngineKeys, LanguageKeys, DlaKeys):
    """A network. `latency_ms` is enough; the other keys narrow the prediction's range."""

    latency_ms: dict[Count, Positive] | None = None
    """Time alone on the GPU, from submit to result: one number, or one for each batch size."""
    source: Source = "measured"
    """How `latency_ms` was obtained. An `assumed` timing gets a wide range."""
    note: str | None = None
    """Where the timing came from."""
    measured_on: MeasuredOn | None = None
    """Where `latency_ms` was taken, if not on the board that the file names."""
    time_scale: Figure = Figure(value=1)
    """Multiplies `latency_ms`. Its range is the uncertainty of the timing."""
    batch_cost: Figure = assumed(1, 0.5, 1.1, "time the model at larger batch sizes")
    """Multiplies what each further frame costs, past the largest measured batch."""
    launch_ms: NonNegative | None = None
    """Host time before the GPU sees the first kernel, a part of `latency_ms`."""
    enqueue_ms: NonNegative | None = None
    """The host's time to launch an inference. Without a CUDA graph it paces the kernels."""
    launcher: Launcher | None = None
    """What launched the kernels, if `latency_ms` is from an application's log. `launch_ratio`,
    `launch_lock` and `cold_launch` then default to estimates."""
    launch_ratio: Figure | None = None
    """The host's time to launch the kernels over their own time, at the smallest batch. Above 1 the
    host sets `latency_ms`. Default: `enqueue_ms` over `latency_ms`, up to 1."""
    launch_lock: Figure = Figure(value=0, source="assumed")
    """The share of launching that holds Python's interpreter lock: none with TensorRT."""
    cold_launch: Figure = Figure(value=0, source="assumed")
    """How much longer launching takes, as a share, after the thread has rested for long."""
    woken_launch: Figure = Figure(value=0, source="assumed")
    """How much longer it takes, as a share, in a process whose threads are woken for each frame."""
    crowded_launch: Figure = Figure(value=0, source="assumed")
    """How much longer it takes, as a share, beside other processes that use the GPU."""
    memory_mb: Figure | None = None
    """Memory for one loaded engine."""
    tokens: Count | None = None
    """The request length at which `latency_ms` holds. Default: the entry's mean length."""
    kernels: dict[Count, str] = {}
    """For each batch size, one line a kernel: gap in µs, duration in µs, blocks, blocks an SM,
    and if known the KiB of shared memory that those take."""
    layers_ms: tuple[NonNegative, ...] | None = None
    """Each layer's time, in order, for a model with no kernel list."""
    kernel_count: Figure = assumed(120, 40, 400, "record the model's kernels or layer times")
    """Kernels in one inference, for a model with neither a kernel list nor layer times."""
    front_loading: Figure = Figure(value=1.5, source="assumed")
    """With no kernel list, kernels shrink from first to last by e to this power, since early layers
    see larger images."""
    overlap: Figure = assumed(0, 0, 0.3, SELF_CONTENTION)
    """The share of the GPU that one inference leaves to others, with no kernel list."""
    slack: Figure = assumed(1, 0, 1, SELF_CONTENTION)
    """How much of the room that listed kernels leave is of use to other streams."""
    sm_bound: Figure = assumed(0.7, 0.4, 1, SELF_CONTENTION)
    """How far a listed kernel's few blocks keep a whole SM busy (1), or only their part (0)."""
    kernel_start_us: Figure = Figure(value=1, source="assumed")
    """The part of a listed kernel's duration that holds no SMs."""
    shared_time: Figure = Figure(value=1, source="assumed")
    """Multiplies the time of its kernels while two streams are busy in one context."""
    crowded_time: Figure = assumed(1, 1, 1.08, SELF_CONTENTION)
    """Like `shared_time`, with eight busy streams. Other counts are interpolated by doublings."""
    small_cache_time: Figure = assumed(1, 1, 1.2, SELF_CONTENTION)
    """Multiplies a listed kernel's time on SMs that another's has left with little L1 cache."""
    rested_time: Figure = Figure(value=1, source="assumed")
    """Its time at a light load over its time back to back, where a power limit or a clock that
    follows the load makes them differ."""
    sliced_time: Figure = Figure(value=1, source="assumed")
    """Multiplies its GPU time among time-sliced processes, where caches refill after a switch."""
    one_submission: bool = False
    """The GPU gets the whole inference at once, with no further command waiting behind it."""
    noise: Figure = Figure(value=0, source="assumed")
    """Standard deviation of the time alone, as a share of it. Left out, a Jetson's has a range."""

    @model_validator(mode="before")
    @classmethod
    def _from_stored(cls, keys: object) -> object:
        return current_model(keys) if isinstance(keys, dict) else keys

    @field_validator("latency_ms", mode="before")
    @classmethod
    def _as_curve(cls, latency_ms: object) -> object:
        return latency_ms if latency_ms is None or isinstance(latency_ms, dict) else {1: latency_ms}

    @model_validator(mode="after")
    def _check(self) -> "Model":
        if self.latency_ms == {}:
            raise KeyProblem("latency_ms", "give one time, or a time for each batch size")
        for key in ("time_scale", "rested_time", "sliced_time", "launch_ratio"):
            if (figure := getattr(self, key)) and figure.bounds[0] == 0:
                raise KeyProblem(key, "must be above 0")
        for key in ("overlap", "slack", "sm_bound", "launch_lock", "noise"):
            if getattr(self, key).bounds[1] > 1:
                raise KeyProblem(key, "is a share, from 0 to 1; write 0.3 for 30%")
        counts = {
            "kernel_count": self.kernel_count.bounds[1],
            "layers_ms": len(self.layers_ms or ()),
        }
        for key, count in counts.items():
            if count > limits.KERNELS:
                raise KeyProblem(key, f"the limit is {limits.KERNELS:,} kernels")
        for batch, listing in self.kernels.items():
            _check_listing(batch, listing)
        return self

    def kernels_in(self, batch: int) -> int:
        """Return how many kernels one inference has."""
        if self.kernels:
            return len(kernel_rows(self.kernel_list(batch)[1]))
        layers = sum(layer_ms > 0 for layer_ms in self.layers_ms or ())
        return layers or max(round(self.kernel_count.value), 1)

    def kernel_list(self, batch: int) -> tuple[int, str]:
        """Return the listed batch size that is nearest to `batch`, and its kernels."""
        listed = min(self.kernels, key=lambda size: abs(size - batch))
        return listed, self.kernels[listed]


@lru_cache(maxsize=256)
def kernel_rows(listing: str) -> tuple[tuple[float, ...], ...]:
    """Return the five numbers of each listed kernel. Shared memory that is left out is 0."""
    lines = filter(None, map(str.split, listing.splitlines()))
    return tuple((*map(float, line), 0.0)[:5] for line in lines)


def _check_listing(batch: int, listing: str) -> None:
    if not listing.strip() or listing.count("\n") > limits.KERNELS:
        raise KeyProblem(("kernels", batch), f"list from 1 to {limits.KERNELS:,} kernels")
    if bad := _BAD_KERNEL.search(listing):
        raise KeyProblem(
            ("kernels", batch),
            f"{bad[0]!r:.60} is not a kernel. Each line holds gap in µs, duration in µs,"
            " blocks, blocks that fit on an SM, and if known their KiB of shared memory",
        )

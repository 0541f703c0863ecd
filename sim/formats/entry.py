"""One item of a scenario's `streams`: like cameras and the pipeline that serves them."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from .fields import Count, Name, NonNegative, Positive, Section, Whole


class Distribution(Section):
    """A random amount: `mean` and `sd` (log-normal), `min` and `max` (uniform), or `values`."""

    mean: NonNegative | None = None
    sd: NonNegative | None = None
    min: NonNegative | None = None
    max: NonNegative | None = None
    values: tuple[NonNegative, ...] | None = None
    weights: tuple[NonNegative, ...] | None = None


Amount = NonNegative | Distribution


class Queue(Section):
    """Frames waiting, not counting those in flight."""

    size: Whole | None = None
    drop: Literal["oldest", "newest"] = "oldest"


class Batching(Section):
    """One queue and engine for all of an entry's streams."""

    max_batch: Count
    max_wait_ms: NonNegative = 0
    fixed: bool = False
    """Wait for a full batch, however long it takes."""
    preferred_sizes: tuple[Count, ...] = ()
    instances: Count = 1
    max_tokens: Count | None = None
    """A budget for one batch, counted after padding."""
    order: Literal["arrival", "shortest-first"] = "arrival"


class Muxer(Section):
    """DeepStream's nvstreammux, ahead of the engine."""

    batch_size: Count
    timeout_ms: NonNegative | None = None
    """From the batch's first frame. Left out, the muxer waits for a full batch."""


class Decode(Section):
    """The video that each stream decodes, including frames that skip inference."""

    codec: Literal["h264", "h265"] = "h264"
    width: Count = 1920
    height: Count = 1080
    hardware: bool = True
    cpu_ms: NonNegative | None = None
    """CPU time a frame for decoding and copying."""


class Stage(Section):
    """A later model that works on crops from each inferred frame."""

    model: Name
    crops: Amount = 1
    infer_every: Count = 1
    batching: Batching | None = None


class Slo(Section):
    """What each stream must achieve. Without `min_fps` it must also keep up with its source."""

    p99_ms: Positive | None = None
    min_fps: Positive | None = None


class Entry(Section):
    """`count` streams that run one model."""

    name: Name
    model: Name
    count: Count = 1
    fps: Positive | tuple[NonNegative, ...] | Literal["max"] | None = None
    """One rate, one for each stream (0 is an offline camera), or `max` for a closed loop."""
    arrivals: Literal["periodic", "poisson"] = "periodic"
    phase_ms: tuple[NonNegative, ...] | None = None
    jitter_ms: NonNegative = 0
    trace: Path | None = None
    pause_ms: Amount = 0
    queue: Queue = Queue()
    max_age_ms: Positive | None = None
    """A frame that has waited longer is dropped."""
    infer_every: Count = 1
    priority: Literal["low", "normal", "high"] = "normal"
    process: Name | None = None
    mps_thread_percent: Annotated[Positive, Field(le=100)] | None = None
    batching: Batching | None = None
    muxer: Muxer | None = None
    decode: Decode | None = None
    preprocess_ms: Amount = 0
    postprocess_ms: Amount = 0
    pipelined: bool = False
    cascade: tuple[Stage, ...] = ()
    tokens: Amount | None = None
    """The length of each request."""
    slo: Slo | None = None

    @property
    def stream_names(self) -> list[str]:
        """The names that frame records use: `name/index`."""
        return [f"{self.name}/{index}" for index in range(self.count)]

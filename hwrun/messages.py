"""What the runner and its workers send each other. Imports no GPU library."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..sim.board.setup import Setup
    from ..sim.formats.frames import Times
    from .engines.spec import EngineSpec

PATIENCE_S = 120.0
"""How long a worker may show no sign of progress, by default."""
KEPT_NETWORKS = 2
"""How many networks a worker keeps loaded for later runs."""


class Heartbeat:
    """A worker's sign that its run is still making progress."""


@dataclass(frozen=True)
class GpuFacts:
    """What the driver tells one process."""

    name: str
    pci_bus: str
    cuda: tuple[int, int]
    sms: int
    threads_per_sm: int
    blocks_per_sm: int
    shared_bytes_per_sm: int
    priority_levels: int
    memory_mb: float
    integrated: bool
    """Whether the GPU shares the CPU's memory, as on a Jetson."""
    mps: bool | None
    """Whether the process is attached to MPS. None if this CUDA can't say."""


@dataclass(frozen=True)
class Job:
    """One process's part of a run."""

    setup: "Setup"
    specs: "dict[str, EngineSpec]"
    schedules: "list[Times]"
    """For every stream of the scenario; empty for a closed loop or another process's stream."""
    starts_ms: dict[int, float]
    """When each of its closed loops starts, by stream number."""
    seed: int
    cores: list[int]
    """The CPU cores that it may use."""
    spin: bool


@dataclass(frozen=True)
class Loaded:
    """A worker is ready to run, and this is what it read back."""

    facts: GpuFacts
    sms: int
    wanted_priorities: tuple[int, ...]
    priorities: tuple[int, ...]
    versions: dict[str, str]


@dataclass(frozen=True)
class Survey:
    """What one model turned out to be like, alone."""

    latency_ms: float
    max_batch: int

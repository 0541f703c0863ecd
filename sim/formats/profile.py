"""The profile format: what belongs to one device in one power mode."""

from typing import Literal

from .board import Board
from .fields import Clocks, Count, Name, Section, Sharing
from .figure import Figure, assumed
from .model import Model


class GpuFigures(Section):
    """The GPU's scheduling constants."""

    timeslice_ms: Figure = assumed(2, 1, 3)
    """How long a context keeps the GPU while another waits."""
    context_switch_us: Figure = assumed(150, 30, 240)
    """Lost when a slice expires."""
    idle_switch_us: Figure | None = None
    """Lost switching away from a context that ran out of work. Default: `context_switch_us`."""
    launch_us: Figure = assumed(15, 5, 60)
    """Host time before the first kernel, for a model with no `launch_ms`."""
    mps_kernel_us: Figure = assumed(0.8, 0, 2)
    """What MPS adds to every kernel."""
    priority_levels: Count = 6


class Profile(Section):
    """A device in one power mode, and the models timed on it."""

    version: Literal[1] = 1
    name: Name
    description: str | None = None
    hardware: str | None = None
    """The GPU or module, as its driver names it."""
    power_mode: Name | None = None
    clocks: Clocks | None = None
    jetpack: str | None = None
    sms: Count
    gpu: GpuFigures = GpuFigures()
    board: Board = Board()
    models: dict[Name, Model] = {}
    fitted_runs: dict[str, str] = {}
    """Digest and name of each run that the profile was fitted to."""
    p99_error: dict[Sharing, Figure] = {}
    """The model's own relative P99 error on this device, at the 90th percentile."""

"""The scenario format: a device, how it is shared, and the streams on it."""

from typing import Literal

from pydantic import PrivateAttr

from ..errors import InputError
from .entry import Entry
from .fields import Clocks, Count, Key, Name, NonNegative, Positive, Section, Sharing
from .model import Model
from .origin import Origin
from .problems import label


class GpuOverrides(Section):
    """What-ifs over the profile's GPU figures."""

    timeslice_ms: Positive | None = None
    context_switch_us: NonNegative | None = None
    idle_switch_us: NonNegative | None = None
    priority_levels: Count | None = None
    sm_limit: Count | None = None
    """Confine every stream to this many SMs (a green context)."""


class CpuOverrides(Section):
    """How CPU work runs."""

    cores: Count | None = None
    interpreter_lock: bool = True
    """Threads of one process take turns, as in Python. False for C++, DeepStream or Triton."""


class MemoryOverrides(Section):
    """Measured memory figures, over the profile's."""

    total_mb: Positive | None = None
    system_mb: NonNegative | None = None
    process_mb: NonNegative | None = None


class Constraints(Section):
    """What the planner's advice must respect."""

    fault_isolation: bool = False
    per_process_profiling: bool = False


class Scenario(Section):
    """What to simulate or run."""

    version: Literal[1] = 1
    device: str
    """A bundled profile's name, or the path of a profile, relative to this file."""
    power_mode: Name | None = None
    clocks: Clocks | None = None
    jetpack: str | None = None
    sharing: Sharing = "time-slicing"
    warmup_s: NonNegative = 1
    duration_s: Positive = 30
    """Measured time, after the warm-up."""
    gpu: GpuOverrides = GpuOverrides()
    cpu: CpuOverrides = CpuOverrides()
    memory: MemoryOverrides = MemoryOverrides()
    constraints: Constraints = Constraints()
    models: dict[Name, Model] = {}
    streams: tuple[Entry, ...]

    _origin: Origin = PrivateAttr(default=Origin())

    @property
    def origin(self) -> Origin:
        """The file that this came from, if any, and the line of each key."""
        return self._origin

    def located(self, origin: Origin) -> "Scenario":
        """Return a copy whose errors point into `origin`."""
        copy = self.model_copy()
        copy._origin = origin
        return copy

    def error(self, key: Key, message: str) -> InputError:
        """Return an error that names the file, line and key, such as `("streams", 0, "model")`."""
        return InputError(self._origin.describe(key, label(self, key), message))

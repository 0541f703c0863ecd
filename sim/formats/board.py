"""What a profile says about the board around the GPU."""

from .fields import Count, Name, Positive, Section
from .figure import Figure


class PowerMode(Section):
    """What one `nvpmodel` mode leaves switched on."""

    sms: Count
    gpu_mhz: Positive
    cpu_cores: Count
    cpu_mhz: Positive | None = None


class Board(Section):
    """CPU, memory and decoder. A figure left out is unknown and sets no limit."""

    cpu_cores: Count | None = None
    memory_mb: Figure | None = None
    system_mb: Figure | None = None
    """Memory in use before any worker starts."""
    process_mb: Figure | None = None
    """Memory for one process with a CUDA context, before its engines."""
    decoder_mpixels_per_s: dict[Name, Figure] = {}
    """The hardware decoder's capacity, by codec."""
    modes: dict[Name, PowerMode] = {}

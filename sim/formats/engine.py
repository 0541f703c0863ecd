"""The keys of a model that tell the runner what to execute. The simulator does not read them."""

from pathlib import Path
from typing import Literal

from .fields import Count, Section


class EngineKeys(Section):
    """What to run for a model. With neither `engine` nor `torch`, synthetic kernels stand in."""

    engine: Path | None = None
    """A TensorRT `.engine` file, an `.onnx` file to build one from, or a PyTorch `.pt2`."""
    torch: str | None = None
    """A torchvision model name."""
    precision: Literal["fp32", "fp16", "int8"] | None = None
    input_shape: tuple[Count, ...] | None = None
    """One frame's input, without the batch dimension."""
    cuda_graph: bool | None = None

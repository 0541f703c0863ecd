"""How a model's time alone divides between its host's launching and its kernels."""

import math
from collections.abc import Callable

from .figure import Figure, assumed
from .model import Model

MOST_LAUNCH = 0.9
"""The largest share of an inference that `launch_ms` may take, so that the GPU has some."""
GPU_BOUND = 1.15
"""A batch that takes this many times its launching is paced by its kernels."""
AT_ONCE_MS = 0.1
"""A launch this short is one call, as of a CUDA graph."""
COOLING_MS = 20.0
"""A thread's caches and core lose 63% of their warmth in a rest this long. On an H100's host,
launching took 7% longer after 10 ms, 13% after 24 ms and 16% after 50 ms."""
HOST_SHARE_UNKNOWN = "it is not known how much of the time is the host's"
PYTORCH_LOCK = assumed(0.92, 0.75, 1, "as measured with PyTorch on an H100's host")
"""The `launch_lock` of PyTorch. Handing the lock over counts, so threads gain little."""
LOCK_CROWDING = 0.13
"""What each doubling of the threads that sleep on the lock adds. On an H100's host, 2, 3, 4 and 8
threads took 0.90, 0.90, 1.05 and 1.20 of a lone thread's time for each launch."""


def lock_crowding(threads: int) -> float:
    """Return how many times longer launching holds the lock while so many threads launch."""
    return 1 + LOCK_CROWDING * math.log2(max(threads - 2, 1))


def coldness(rest_ms: float) -> float:
    """Return the share of a model's `cold_launch` that a thread suffers after a rest."""
    return -math.expm1(-rest_ms / COOLING_MS)


def launch_ratio(model: Model) -> float:
    """Return the host's time to launch the smallest batch, over its kernels' time.

    It is 0 where the GPU gets the whole inference at once.
    """
    if model.cuda_graph or model.one_submission:
        return 0.0
    if model.launch_ratio:
        return model.launch_ratio.value
    if not model.enqueue_ms or model.enqueue_ms < AT_ONCE_MS:
        return 0.0
    return min(model.enqueue_ms / (smallest_batch(model)[1] * model.time_scale.value), 1)


def launching_ms(model: Model) -> float:
    """Return the host's time to launch any batch kernel by kernel, before `time_scale`."""
    return smallest_batch(model)[1] * min(launch_ratio(model), 1)


def kernels_curve_ms(model: Model) -> dict[int, float]:
    """Return `latency_ms` as it would be if the host were never late.

    Batches that launching paces lie on a line from the smallest to the first that it does not.
    """
    curve, ratio = model.latency_ms or {}, launch_ratio(model)
    if ratio <= 1:
        return curve
    first, host_ms = smallest_batch(model)
    first_ms = host_ms / ratio
    clear = min((size for size in curve if curve[size] > GPU_BOUND * host_ms), default=None)
    slope_ms = (curve[clear] - first_ms) / (clear - first) if clear else first_ms / first
    return {
        size: ms if clear and size >= clear else min(first_ms + slope_ms * (size - first), ms)
        for size, ms in curve.items()
    }


def on_other_hardware(
    model: Model, kernels_ms: Callable[[float], float], host_factor: float
) -> Model:
    """Return a model whose kernels' times, and whose host's, have each changed in their own way."""
    host_ms = launching_ms(model) * host_factor
    moved = {size: kernels_ms(ms) for size, ms in kernels_curve_ms(model).items()}
    changes: dict[str, object] = {"latency_ms": {n: max(ms, host_ms) for n, ms in moved.items()}}
    if model.enqueue_ms:
        changes["enqueue_ms"] = model.enqueue_ms * host_factor
    ratio = host_ms / moved[min(moved)]
    if ratio and (model.launch_ratio or ratio > 1):
        stated = model.launch_ratio or Figure(value=launch_ratio(model))
        ends = stated.range and tuple(end / stated.value * ratio for end in stated.range)
        changes["launch_ratio"] = stated.model_copy(update={"value": ratio, "range": ends})
    return model.model_copy(update=changes)


def at_ratio_bounds(model: Model) -> list[Model]:
    """Return the model at each end of the range of its `launch_ratio`, if that has one."""
    ends = model.launch_ratio.range or () if model.launch_ratio else ()
    return [model.model_copy(update={"launch_ratio": Figure(value=end)}) for end in ends]


def smallest_batch(model: Model) -> tuple[int, float]:
    """Return the smallest batch that a timed model lists, and its time."""
    assert model.latency_ms
    return min(model.latency_ms.items())

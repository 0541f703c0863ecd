"""Turns what is known about a model into a chain of kernels.

`docs/background/gpu.md` gives the reasons for the constants, which are the same for every network.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....formats.launching import MOST_LAUNCH, kernels_curve_ms
from ....formats.model import Model, kernel_rows
from ....formats.profile import Profile
from .curve import host_ms, kernels_ms, latency_ms
from .lane import Timing
from .state import KERNEL

Column = NDArray[np.float64]

PART_WAVE = 0.7
"""Blocks on a part-filled SM take its fill to the power of this times the model's `sm_bound`."""
HALF_PRESSURE_MS = 0.012
"""A kernel this long loads memory half as hard as an endless one."""
LEAST_GAP_MS = 1e-6
"""Even a chain that leaves nothing to others lets their blocks in between its kernels."""
CACHE_TAKEN = 0.43
"""A kernel that needs this much of an SM's shared memory leaves it little L1 cache."""
STAGGERED_WAIT = 0.5
"""Blocks that share an SM end at different times, so one is free in this part of `block_wait`."""
GOLDEN_RATIO = 0.6180339887498949
"""The fractional parts of its multiples spread evenly, however many there are."""


@dataclass(frozen=True)
class Shape:
    """A chain's kernels on a whole device, alone, as columns."""

    gap_ms: Column
    run_ms: Column
    blocks_per_sm: Column
    """Blocks to run, over the device's SMs."""
    room_per_sm: Column
    """Blocks that fit on one SM at once."""
    takes_cache: NDArray[np.bool_] | bool = False


def build_chain(
    model: Model, batch: int, gpu_ms: float, profile: Profile, share: float, mps: bool
) -> NDArray[Any]:
    """Return KERNEL records for one batch that takes `gpu_ms` alone on the whole device.

    The chain is confined to `share` of the SMs, and widths are fractions of those. With `mps`,
    each kernel pays for having other MPS clients beside it.
    """
    extra_ms, delay_ms = 0.0, 0.0
    if mps:
        extra_ms = profile.gpu.mps_kernel_us.value / 1e3
        delay_ms = profile.gpu.mps_gap_us.value / 1e3
    shape = _shape(model, batch, gpu_ms, profile)
    full, part, _ = _waves(shape, 1, model)
    wave_ms = shape.run_ms / (full + part)
    full, part, last_width = _waves(shape, share, model)
    chain = np.zeros(len(wave_ms) + 1, KERNEL)
    kernels = chain[:-1]
    kernels["gap_ms"] = shape.gap_ms + delay_ms
    kernels["wave_ms"], kernels["last_ms"] = wave_ms, wave_ms * part
    kernels["last_width"] = last_width
    kernels["work_ms"] = wave_ms * (full + part * last_width) + extra_ms
    width = np.minimum(shape.blocks_per_sm / shape.room_per_sm, share)
    kernels["pressure"] = width * shape.run_ms / (shape.run_ms + HALF_PRESSURE_MS)
    kernels["takes_cache"] = shape.takes_cache
    kernels["needs_cache"] = _cache_need(shape)
    wait = profile.gpu.block_wait.value
    fills_sms = shape.room_per_sm == 1
    kernels["wave_wait"] = np.where(fills_sms, 1, STAGGERED_WAIT * wait) if model.kernels else wait
    chain["start_ms"][1:] = np.cumsum(kernels["gap_ms"] + extra_ms + wave_ms * (full + part))
    return chain


def timing_alone(model: Model, batch: int, profile: Profile) -> Timing:
    """Return the parts of a batch's `latency_ms`: the host's, and its kernels' on the whole GPU."""
    alone_ms, gpu_ms = latency_ms(model, batch), kernels_ms(model, batch)
    launch_ms = profile.gpu.launch_us.value / 1e3 if model.launch_ms is None else model.launch_ms
    launch_ms = min(launch_ms, MOST_LAUNCH * gpu_ms)
    after_ms, launching_ms = alone_ms - launch_ms, host_ms(model) - launch_ms
    if launching_ms <= 0:
        enqueue_ms = max(min(model.enqueue_ms or 0, alone_ms) - launch_ms, 0)
        return Timing(id=0, launch_ms=launch_ms, enqueue_ms=enqueue_ms, gpu_ms=after_ms)
    gpu_ms -= launch_ms
    fit = after_ms / _paced_ms(model, batch, gpu_ms, launching_ms, profile)
    return Timing(
        id=0,
        launch_ms=launch_ms,
        gpu_ms=fit * gpu_ms,
        launching_ms=fit * launching_ms,
        starved_ms=after_ms - fit * gpu_ms,
    )


def _paced_ms(model: Model, batch: int, gpu_ms: float, over_ms: float, profile: Profile) -> float:
    """Return the time alone of kernels that take `gpu_ms`, launched evenly over `over_ms`."""
    shape = _shape(model, batch, gpu_ms, profile)
    left_ms = np.cumsum((shape.gap_ms + shape.run_ms)[::-1])[::-1]
    launched_ms = np.linspace(0, over_ms, len(left_ms), endpoint=False)
    return float(np.max(launched_ms + left_ms))


def _shape(model: Model, batch: int, gpu_ms: float, profile: Profile) -> Shape:
    if model.kernels:
        return _listed(model, batch, gpu_ms, profile)
    return _guessed(model, gpu_ms, profile)


def _cache_need(shape: Shape) -> Column:
    """Return how much each kernel suffers from a small cache, 1 on average over their time.

    Long kernels are those that reuse what they read.
    """
    run_ms = np.where(shape.takes_cache, 0, shape.run_ms)
    return np.asarray(run_ms * run_ms.sum() / (run_ms @ run_ms or 1))


def _waves(shape: Shape, share: float, model: Model) -> tuple[Column, Column, Column]:
    """Return each kernel's full waves, and its last wave's relative length and width."""
    room, bound = shape.room_per_sm, model.sm_bound.value
    waves = shape.blocks_per_sm / share / room
    full = np.ceil(waves * (1 - 1e-9)) - 1
    fill = np.minimum(waves - full, 1)
    width = fill ** (1 - bound) * np.minimum(fill * room, 1) ** bound
    part = (np.ceil(fill * room * (1 - 1e-9)) / room) ** (PART_WAVE * bound)
    if not model.kernels:  # the waves are a guess, so time goes with the work and not in steps
        return full, fill, np.ones_like(fill)
    width = 1 - (1 - width) * min(model.slack.value, 1)
    return full, part, width


@lru_cache(maxsize=256)
def _columns(listing: str) -> Column:
    return np.array(kernel_rows(listing)).T


def _listed(model: Model, batch: int, gpu_ms: float, profile: Profile) -> Shape:
    """Stretch the kernel list of the nearest batch size to `gpu_ms`."""
    listed, listing = model.kernel_list(batch)
    gap_us, duration_us, blocks, room, shared_kib = _columns(listing)
    ms_per_us = gpu_ms / (gap_us.sum() + duration_us.sum())
    span_ms = (gap_us + duration_us) * ms_per_us
    start_up_ms = np.minimum(model.kernel_start_us.value / 1e3, 0.9 * duration_us * ms_per_us)
    gap_ms = (gap_us * ms_per_us + start_up_ms) * min(model.slack.value, 1)
    blocks_per_sm = np.ceil(blocks * batch / listed) / profile.sms
    takes_cache = shared_kib * 1024 > CACHE_TAKEN * profile.sm.shared_bytes
    return Shape(gap_ms, span_ms - gap_ms, blocks_per_sm, room, takes_cache)


def _guessed(model: Model, gpu_ms: float, profile: Profile) -> Shape:
    """Make full-width kernels from layer times, or from a count. Gaps hold all the overlap."""
    if model.layers_ms and any(model.layers_ms):
        weights = np.array([layer_ms for layer_ms in model.layers_ms if layer_ms > 0])
    else:  # evenly drawn from an exponential distribution, with long and short ones mixed
        count = model.kernels_in(1)
        weights = -np.log((np.arange(1, count + 1) * GOLDEN_RATIO) % 1)
        weights *= np.exp(-min(model.front_loading.value, 10) * np.arange(count) / count)
    # A larger batch fills the GPU better: it leaves others no more time than the smallest does.
    smallest_ms = min(kernels_curve_ms(model).values()) * model.time_scale.value
    spare_ms = max(model.overlap.value * min(gpu_ms, smallest_ms), LEAST_GAP_MS * len(weights))
    spare_ms = min(spare_ms, 0.99 * gpu_ms)
    run_ms = weights / weights.sum() * (gpu_ms - spare_ms)
    waves = np.ceil(run_ms / (max(profile.gpu.block_us.value, 0.1) / 1e3))
    gap_ms = np.full(len(weights), spare_ms / len(weights))
    return Shape(gap_ms, run_ms, waves, np.ones(len(weights)))

"""Turns what is known about a model into a chain of kernels."""

import os
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.model import Model
from ..formats.profile import Profile
from .state import KERNEL


@lru_cache(maxsize=256)
def _parse(listing: str) -> NDArray[np.float64]:
    return np.array(listing.split(), dtype=float).reshape(-1, 4).T


def build(
    model: Model,
    batch: int,
    gpu_ms: float,
    profile: Profile,
    sms: float,
    whole_sms: int,
    extra_ms: float,
) -> NDArray[Any]:
    if model.kernels:
        gap, duration, blocks, per_sm = _parse(
            model.kernels[min(model.kernels, key=lambda size: abs(size - batch))]
        )
        waves = blocks / per_sm / profile.sms
    else:
        count = round(model.kernel_count.value)
        gap, duration = np.zeros(count), np.ones(count)
        waves = np.full(count, max(1 - model.overlap.value, 0.01))
    unit = gpu_ms / (gap.sum() + duration.sum())
    block = duration * unit / np.ceil(waves)
    waves = waves * profile.sms / sms
    ceiling = sms / whole_sms
    chain = np.zeros(len(gap) + 1, KERNEL)
    body = chain[:-1]
    body["gap_ms"] = np.maximum(gap * unit + extra_ms, 0)
    body["block_ms"] = block
    body["work_ms"] = waves * block * ceiling
    body["last_width"] = (waves - np.ceil(waves) + 1) * ceiling
    chain["ready_ms"] = np.cumsum(chain["gap_ms"] + np.r_[0, np.ceil(waves) * block])
    return chain

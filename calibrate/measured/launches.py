"""How each model was launched, read from the host's time in its launch calls."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...formats.figure import Figure, assumed
from ...formats.launching import (
    AT_ONCE_MS,
    PYTORCH_LOCK,
    lock_crowding,
    smallest_batch,
)
from ...formats.model import Model, kernel_rows
from ...formats.runs import RunFolder
from .host_pace import host_pace
from .solo import HOST_BOUND, solo_runs

QUEUED_GAP_US = 0.65
"""What a kernel that is already queued takes beyond its profiled duration."""
LISTED_SPREAD = 1.08
MOST_RATIO = 3
PACED = 0.97
"""A batch whose launching takes this share of its time follows the host's speed."""
_FIX = "run 2 and 4 looping copies of the model under time-slicing"


def launch_keys(model: str, runs: Sequence[RunFolder]) -> dict[str, Any]:
    """Return a model's `enqueue_ms` and `cuda_graph`, as far as its runs alone show them."""
    busy = _launch_ms(solo_runs(model, runs, back_to_back=True))
    enqueue_ms = busy or _launch_ms(solo_runs(model, runs, back_to_back=False))
    if enqueue_ms is None:
        return {}
    machines = [run.machine for run in runs if run.machine]
    stated = {each.cuda_graphs[model] for each in machines if model in each.cuda_graphs}
    graph = all(stated) if stated else enqueue_ms < AT_ONCE_MS
    return {"enqueue_ms": round(enqueue_ms, 4), "cuda_graph": graph}


def with_host(models: Mapping[str, Model], runs: Sequence[RunFolder]) -> dict[str, Model]:
    """Give the models that are launched kernel by kernel the host's pace over all the runs."""
    paced = {name: model for name, model in models.items() if model.cuda_graph is False}
    pace = host_pace({name: smallest_batch(model)[0] for name, model in paced.items()}, runs)
    for name, model in paced.items():
        if name in pace.launch_ms:
            model = _at_pace(model, pace.launch_ms[name])
        changes = dict(pace.slowdowns)
        if all(run.machine.engines.get(name) != "tensorrt" for run in runs if run.machine):
            changes["launch_lock"] = _lock_share(name, runs, model.enqueue_ms or 0)
        paced[name] = _with_launch_ratio(model.model_copy(update=changes))
    return {**models, **paced}


def _at_pace(model: Model, launch_ms: float) -> Model:
    """Return a model whose launching, and so each batch that this paces, takes `launch_ms`."""
    timed_ms = model.enqueue_ms or launch_ms
    curve_ms = {
        size: round(ms * launch_ms / timed_ms, 4) if timed_ms > PACED * ms else ms
        for size, ms in (model.latency_ms or {}).items()
    }
    return model.model_copy(update={"latency_ms": curve_ms, "enqueue_ms": round(launch_ms, 4)})


def _lock_share(model: str, runs: Sequence[RunFolder], enqueue_ms: float) -> Figure:
    """Return PyTorch's usual share, or what looping threads show where their launching binds."""
    shares = []
    for run in runs:
        entry, *others = run.scenario.streams
        threads = run.scenario.sharing == "single-process" and entry.count > 1
        if others or not (threads and entry.closed_loop and entry.model == model) or entry.batching:
            continue
        frames = run.frames
        cycle_ms = float(np.nanmedian(frames.latency_ms))
        if (_launch_ms([run]) or 0) > HOST_BOUND * cycle_ms:
            locked_ms = cycle_ms / entry.count / lock_crowding(entry.count)
            shares.append(locked_ms / enqueue_ms)
    if not shares:
        return PYTORCH_LOCK
    lowest, value, highest = (
        round(min(share, 1.0), 3) for share in (min(shares), float(np.mean(shares)), max(shares))
    )
    return Figure(value=value, source="measured", range=(lowest, highest))


def _with_launch_ratio(model: Model) -> Model:
    """Return a model with a first guess at its kernels' time, if launching hides that."""
    batch, alone_ms = smallest_batch(model)
    if (model.enqueue_ms or 0) < HOST_BOUND * alone_ms:
        return model
    ratio = assumed(1, 1, MOST_RATIO, _FIX)
    if batch in model.kernels:
        durations_us = np.array(kernel_rows(model.kernels[batch]))[:, 1]
        value = max(1e3 * alone_ms / float(np.sum(durations_us + QUEUED_GAP_US)), HOST_BOUND)
        lowest, highest = round(value / LISTED_SPREAD, 3), round(value * LISTED_SPREAD, 3)
        ratio = assumed(round(value, 3), lowest, highest, _FIX)
    return model.model_copy(update={"launch_ratio": ratio})


def _launch_ms(runs: Sequence[RunFolder]) -> float | None:
    """Return the median time to launch the smallest batch of some runs."""
    timed = [run.frames for run in runs if "launch_ms" in run.frames.extra]
    times_ms = np.concatenate([[], *(frames.extra["launch_ms"] for frames in timed)])
    sizes = np.concatenate([[], *(frames.batch for frames in timed)])[times_ms > 0]
    return float(np.median(times_ms[times_ms > 0][sizes == sizes.min()])) if len(sizes) else None

"""The compiled scheduler: round robin between contexts, and kernel placement within one.

It is one file because numba's cache only notices changes to the file that it compiled.
"""

from math import inf, log, sqrt, cos, pi, floor
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Records = NDArray[Any]

KERNEL_SPAN, SLICE_SPAN, SWITCH_SPAN = 0, 1, 2
NOTHING, LOG_FULL = -1, -2
SLIVER = 1e-9

inner = njit(inline="always")


@inner
def _log(
    device: Any,
    spans: Records,
    kind: int,
    owner: int,
    kernel: int,
    start_ms: float,
    end_ms: float,
    width: float,
) -> None:
    if device.spans < len(spans):
        span = spans[device.spans]
        span.kind, span.owner, span.kernel = kind, owner, kernel
        span.start_ms, span.end_ms, span.width = start_ms, end_ms, width
        device.spans += 1


@inner
def _uniform(lane: Any) -> float:
    lane.random = lane.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return ((lane.random >> np.uint64(11)) + 0.5) / 2.0**53


@inner
def _queue_kernel(lane: Any, kernels: Records, index: int, after_ms: float) -> None:
    lane.kernel = index
    lane.ready_ms = lane.queued_ms = after_ms + kernels[index].gap_ms * lane.scale
    lane.work_ms = kernels[index].work_ms * lane.scale
    lane.began_ms = inf


@njit(cache=True)
def submit(
    devices: Records,
    lanes: Records,
    slots: Records,
    chains: Records,
    index: int,
    chain: int,
    submit_ms: float,
    scale: float,
) -> None:
    device, lane = devices[0], lanes[index]
    noise = chains[chain].noise
    if noise > 0:
        normal = (_uniform(lane) + _uniform(lane) + _uniform(lane) - 1.5) * 2
        scale *= max(1 + noise * normal, 0.1)
    lane.submit_ms, lane.scale, lane.crowding = submit_ms, scale, chains[chain].crowding
    lane.first, lane.last = chains[chain].first, chains[chain].last
    place = len(lanes) + device.launching
    while place > len(lanes) and lanes[slots[place - 1]].submit_ms <= submit_ms:
        slots[place] = slots[place - 1]
        place -= 1
    slots[place] = index
    device.launching += 1


@inner
def _run_context(
    device: Any,
    context: Any,
    lanes: Records,
    slots: Records,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> int:
    low, high = context.first_slot, context.first_slot + context.busy
    now_ms = context.settled_ms
    while True:
        if high - low == 1:
            lane = lanes[slots[low]]
            if (
                lane.began_ms == inf
                and now_ms <= lane.ready_ms <= until_ms
                and lane.kernel < lane.last
            ):
                origin_ms = lane.ready_ms - kernels[lane.kernel].ready_ms * lane.scale
                left, right = lane.kernel, lane.last
                while left < right:
                    middle = (left + right + 1) // 2
                    if (
                        origin_ms + (kernels[middle].ready_ms - kernels[middle].gap_ms) * lane.scale
                        <= until_ms
                    ):
                        left = middle
                    else:
                        right = middle - 1
                if left > lane.kernel:
                    now_ms = (
                        origin_ms + (kernels[left].ready_ms - kernels[left].gap_ms) * lane.scale
                    )
                    _queue_kernel(lane, kernels, left, now_ms)
        free, next_ms, front, done = 1.0, inf, -1, -1
        for slot in range(low, high):
            lane = lanes[slots[slot]]
            if lane.held_until_ms > now_ms:
                free -= lane.held
                next_ms = min(next_ms, lane.held_until_ms)
            elif lane.ready_ms > now_ms:
                next_ms = min(next_ms, lane.ready_ms)
            elif lane.kernel == lane.last:
                done = slot
            elif (
                front < 0
                or lane.priority > lanes[front].priority
                or (
                    lane.priority == lanes[front].priority
                    and lane.queued_ms < lanes[front].queued_ms
                )
            ):
                front = slots[slot]
        context.settled_ms = now_ms
        if done >= 0:
            index = slots[done]
            slots[done] = slots[high - 1]
            context.busy -= 1
            return index
        if front < 0 or free < SLIVER:
            if next_ms > until_ms:
                return NOTHING
            now_ms = next_ms
            continue
        lane = lanes[front]
        kernel = kernels[lane.kernel]
        slow = 1 + lane.crowding * (high - low - 1)
        share = min(free, lane.ceiling)
        block_ms = kernel.block_ms * lane.scale
        last_work_ms = min(share, kernel.last_width) * block_ms
        began_ms = min(lane.began_ms, now_ms)
        placed_ms = now_ms + max(lane.work_ms - last_work_ms, 0.0) * slow / share
        if placed_ms <= next_ms:
            if placed_ms > until_ms:
                return NOTHING
            lane.held = min(lane.work_ms, last_work_ms) / block_ms
            lane.held_until_ms = placed_ms + block_ms * slow
            _queue_kernel(lane, kernels, lane.kernel + 1, lane.held_until_ms)
            now_ms = placed_ms
            continue
        if next_ms > until_ms:
            return NOTHING
        lane.work_ms -= share * (next_ms - now_ms) / slow
        lane.began_ms = began_ms
        now_ms = next_ms
        for slot in range(low, high):
            other = lanes[slots[slot]]
            if (
                other.priority > lane.priority
                and other.ready_ms <= now_ms
                and other.kernel < other.last
            ):
                wave_ms = block_ms * slow
                left_ms = wave_ms - (now_ms - began_ms) % wave_ms
                left_ms = min(left_ms, lane.work_ms * slow / share * (1 - SLIVER))
                lane.work_ms -= share * left_ms / slow
                lane.held, lane.held_until_ms, lane.began_ms = share, now_ms + left_ms, inf
                lane.ready_ms = lane.held_until_ms
                break


@njit(cache=True)
def advance(
    devices: Records,
    lanes: Records,
    slots: Records,
    contexts: Records,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> tuple[int, float]:
    device = devices[0]
    while True:
        horizon_ms = until_ms
        while device.launching:
            index = slots[len(lanes) + device.launching - 1]
            lane = lanes[index]
            if lane.submit_ms > device.now_ms:
                horizon_ms = min(horizon_ms, lane.submit_ms)
                break
            device.launching -= 1
            context = contexts[lane.context]
            slots[context.first_slot + context.busy] = index
            if context.busy == 0:
                context.settled_ms = context.clock_ms
                device.busy_contexts += 1
            context.busy += 1
            _queue_kernel(lane, kernels, lane.first, context.clock_ms)
            lane.held, lane.held_until_ms = 0.0, context.clock_ms
        if device.busy_contexts == 0:
            if horizon_ms > device.now_ms:
                device.resting = 1
            if horizon_ms < inf:
                device.now_ms = max(device.now_ms, horizon_ms)
            if horizon_ms >= until_ms:
                return NOTHING, device.now_ms
            continue
        current = device.context
        emptied = current < 0 or contexts[current].busy == 0
        others = device.busy_contexts > (0 if emptied else 1)
        expired = device.now_ms >= device.turn_ms + device.slice_ms and not device.resting
        if others and (emptied or expired):
            following = (current + 1) % len(contexts)
            while contexts[following].busy == 0:
                following = (following + 1) % len(contexts)
            cost_ms = (
                device.wake_switch_ms
                if device.resting
                else device.idle_switch_ms
                if emptied
                else device.expiry_switch_ms
            )
            device.context, device.turn_ms = (
                following,
                device.now_ms + (0.0 if current < 0 else cost_ms),
            )
            device.switches += current >= 0
        elif device.resting:
            device.turn_ms = device.now_ms
        device.resting = 0
        if device.now_ms < device.turn_ms:
            reached_ms = max(min(horizon_ms, device.turn_ms), device.now_ms)
            device.switch_ms += reached_ms - device.now_ms
        else:
            context = contexts[device.context]
            reached_ms = horizon_ms
            if device.busy_contexts > 1:
                reached_ms = min(reached_ms, device.turn_ms + device.slice_ms)
            reached_ms = max(reached_ms, device.now_ms)
            lag_ms = device.now_ms - context.clock_ms
            index = _run_context(device, context, lanes, slots, kernels, spans, reached_ms - lag_ms)
            if index >= 0:
                reached_ms = max(min(context.settled_ms + lag_ms, reached_ms), device.now_ms)
            context.clock_ms = max(reached_ms - lag_ms, context.settled_ms)
            device.busy_ms += reached_ms - device.now_ms
            if device.busy_contexts == 1:
                device.turn_ms += (
                    floor((reached_ms - device.turn_ms) / device.slice_ms) * device.slice_ms
                )
            if index >= 0:
                device.now_ms = reached_ms
                device.busy_contexts -= context.busy == 0
                return index, reached_ms
        device.now_ms = reached_ms
        if reached_ms >= until_ms:
            return NOTHING, reached_ms

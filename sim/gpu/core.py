"""The compiled scheduler: kernel placement within a context, and round robin between contexts.

It is one file because numba's cache notices changes only in the file that it compiled.
`docs/gpu-model.md` explains the rules, and `state.py` the records.
"""

from collections.abc import Callable
from math import floor, inf, log2
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .state import KERNEL_SPAN, SLICE_SPAN, SWITCH_SPAN

Record = Any
Records = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

NO_LANE = -1
SLIVER = 1e-9
"""A share of the GPU too small to hold a block."""
MOST_CROWDED = 16
"""Streams past which crowding grows no worse."""

# Nothing here allocates, so reference counting is off: it would cost more than the scheduling.
entry = njit(cache=True, error_model="numpy", _nrt=False)


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, njit(error_model="numpy", _nrt=False, **options)(function))


@inner
def _log(
    device: Record, spans: Records, kind: int, owner: int, start_ms: float, end_ms: float
) -> Record:
    """Add a span and return it. When the log is full, its last record is overwritten."""
    span = spans[device.spans]
    device.spans = min(device.spans + 1, len(spans) - 1)
    span.kind, span.owner, span.start_ms, span.end_ms = kind, owner, start_ms, end_ms
    return span


@inner
def _queue_kernel(
    lane: Record, chain: Record, kernels: Records, index: int, after_ms: float
) -> None:
    """Make `index` the lane's next kernel."""
    kernel = kernels[index]
    ready_ms = inf if index == chain.closing else after_ms + kernel.gap_ms * lane.scale
    lane.kernel, lane.ready_ms, lane.queued_ms, lane.began_ms = index, ready_ms, ready_ms, inf
    lane.work_ms, lane.pressure = kernel.work_ms * lane.scale, kernel.pressure


@inner
def _run_alone(
    device: Record,
    lanes: Records,
    index: int,
    chain: Record,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> None:
    """Pass over the kernels of a context's only busy lane that end by `until_ms`."""
    lane = lanes[index]
    kernel = kernels[lane.kernel]
    origin_ms = lane.ready_ms - (kernel.start_ms + kernel.gap_ms) * lane.scale
    reached, beyond = lane.kernel, chain.closing + 1
    while beyond - reached > 1:
        middle = (reached + beyond) // 2
        if origin_ms + kernels[middle].start_ms * lane.scale <= until_ms:
            reached = middle
        else:
            beyond = middle
    if reached == lane.kernel:
        return
    for passed in range(lane.kernel, reached if device.tracing else 0):
        kernel = kernels[passed]
        start_ms = origin_ms + (kernel.start_ms + kernel.gap_ms) * lane.scale
        end_ms = origin_ms + kernels[passed + 1].start_ms * lane.scale
        span = _log(device, spans, KERNEL_SPAN, index, start_ms, end_ms)
        span.kernel, span.width = passed - chain.first, kernel.last_width
    lane.held, lane.held_until_ms = 0.0, origin_ms + kernels[reached].start_ms * lane.scale
    _queue_kernel(lane, chain, kernels, reached, lane.held_until_ms)


@inner
def _by_rank(lanes: Records, busy: Records, front: int, now_ms: float) -> tuple[int, float]:
    """Return the ready lane that goes first, and when a more urgent one will be ready."""
    for index in busy:
        lane, best = lanes[index], lanes[front]
        earlier = lane.priority == best.priority and lane.queued_ms < best.queued_ms
        if lane.ready_ms <= now_ms and (lane.priority > best.priority or earlier):
            front = index
    urgent_ms = inf
    for index in busy:
        if lanes[index].priority > lanes[front].priority:
            urgent_ms = min(urgent_ms, lanes[index].ready_ms)
    return front, urgent_ms


@inner
def _room(lanes: Records, busy: Records, front: int, now_ms: float) -> tuple[float, float, float]:
    """Return the share that is free for `front`, the next release, and the others' pressure."""
    ceiling = lanes[front].ceiling
    free, release_ms, pressure = ceiling, inf, 0.0
    for index in busy:
        lane = lanes[index]
        # Read first and choose afterwards, so that the loop compiles without branches.
        held, until_ms = lane.held, lane.held_until_ms
        held_pressure, next_pressure = lane.held_pressure, lane.pressure
        if ceiling < 1:  # a smaller ceiling's SMs lie within a larger one's
            held *= min(ceiling / lane.ceiling, 1.0)
        holding = until_ms > now_ms
        free -= held * holding
        release_ms = min(release_ms, until_ms + 1e300 * (not holding))
        felt = held_pressure * holding + next_pressure * (not holding)
        pressure = max(pressure, felt * (index != front))
    return free, release_ms, pressure


@inner
def _pause(lane: Record, share: float, now_ms: float, hold_ms: float, slowdown: float) -> None:
    """Stop placing blocks. Those already placed keep `share` for `hold_ms`."""
    if share > SLIVER:
        hold_ms = min(hold_ms, lane.work_ms * slowdown / share * (1 - SLIVER))
        lane.work_ms -= share * hold_ms / slowdown
        lane.held, lane.held_pressure, lane.held_until_ms = share, lane.pressure, now_ms + hold_ms
    lane.ready_ms, lane.began_ms = now_ms + hold_ms, inf


@inner
def _run_context(
    device: Record,
    context: Record,
    lanes: Records,
    busy: Records,
    chains: Records,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> int:
    """Place blocks up to `until_ms`; return the first lane to finish by then, or NO_LANE.

    The front kernel takes all the room that appears until its last wave is placed. Only then does
    the next one get a turn, with whatever that wave leaves.
    """
    now_ms, crowd = context.settled_ms, log2(min(len(busy), MOST_CROWDED))
    finished, finish_ms = NO_LANE, inf
    for index in busy:
        if lanes[index].ready_ms == inf and lanes[index].held_until_ms < finish_ms:
            finished, finish_ms = index, lanes[index].held_until_ms
    while True:
        lane = lanes[busy[0]]
        if (
            len(busy) == 1
            and lane.began_ms == inf
            and now_ms <= lane.queued_ms == lane.ready_ms < inf
        ):
            _run_alone(device, lanes, busy[0], chains[lane.chain], kernels, spans, until_ms)
            if lane.ready_ms == inf:
                finished, finish_ms = busy[0], lane.held_until_ms
        stop_ms = min(until_ms, finish_ms)
        front, ready_ms, urgent_ms = NO_LANE, inf, inf
        for index in busy:
            sooner = lanes[index].ready_ms < ready_ms
            front += (index - front) * sooner
            ready_ms = min(ready_ms, lanes[index].ready_ms)
        if max(now_ms, ready_ms) >= stop_ms:
            break
        now_ms = max(now_ms, ready_ms)
        if context.ranked:
            front, urgent_ms = _by_rank(lanes, busy, front, now_ms)
        lane = lanes[front]
        chain, kernel = chains[lane.chain], kernels[lane.kernel]
        place, slowdown = lane.kernel - chain.first, 1 + chain.crowding * crowd
        last_ms = kernel.last_ms * lane.scale
        while True:
            share, release_ms, pressure = _room(lanes, busy, front, now_ms)
            change_ms = min(release_ms, urgent_ms)
            last_work_ms = min(share, kernel.last_width) * last_ms
            placed_ms = now_ms + max(lane.work_ms - last_work_ms, 0.0) * slowdown / share
            if share <= SLIVER:
                placed_ms = inf
            if placed_ms <= change_ms or change_ms > stop_ms or lane.ceiling < 1:
                break
            if share > SLIVER:
                lane.work_ms -= share * (change_ms - now_ms) / slowdown
                lane.began_ms = min(lane.began_ms, now_ms)
            now_ms = change_ms
            if now_ms >= urgent_ms:
                placed_ms = inf
                break
        began_ms, wave_ms = min(lane.began_ms, now_ms), kernel.wave_ms * lane.scale * slowdown
        if lane.ceiling < 1 and placed_ms > now_ms + wave_ms * SLIVER:
            # Under a ceiling a kernel goes wave by wave, so it never bars the SMs beyond it.
            hold_ms = min(wave_ms, placed_ms - now_ms) if share > SLIVER else release_ms - now_ms
            _pause(lane, share, now_ms, hold_ms, slowdown)
        elif now_ms >= urgent_ms:
            left_ms = wave_ms - (now_ms - began_ms) % wave_ms
            _pause(lane, share, now_ms, left_ms * device.block_wait * (share > SLIVER), slowdown)
        elif min(placed_ms, change_ms) > stop_ms:
            lane.began_ms = began_ms if share > SLIVER else lane.began_ms
            break
        else:
            now_ms, taken = placed_ms, 1 - share / lane.ceiling
            run_ms = last_ms * slowdown * (1 + chain.sharing_slowdown * taken)
            lane.held, lane.held_pressure = min(lane.work_ms, last_work_ms) / last_ms, lane.pressure
            lane.held_until_ms = now_ms + run_ms + chain.block_stall_ms * pressure
            after_ms = lane.held_until_ms + chain.start_stall_ms * pressure
            _queue_kernel(lane, chain, kernels, lane.kernel + 1, after_ms)
            if lane.ready_ms == inf and lane.held_until_ms < finish_ms:
                finished, finish_ms = front, lane.held_until_ms
        if device.tracing and lane.held_until_ms > now_ms:
            span = _log(device, spans, KERNEL_SPAN, front, began_ms, lane.held_until_ms)
            span.kernel, span.width = place, lane.held
    context.settled_ms = now_ms
    return finished if finish_ms <= until_ms else NO_LANE


@inner
def _admit(
    device: Record,
    lanes: Records,
    slots: Records,
    contexts: Records,
    chains: Records,
    kernels: Records,
) -> float:
    """Give contexts the inferences whose launch has ended; return when the next one's will."""
    while device.launching:
        index = slots[len(lanes) + device.launching - 1]
        lane = lanes[index]
        if lane.submit_ms > device.now_ms:
            return float(lane.submit_ms)
        device.launching -= 1
        context, chain = contexts[lane.context], chains[lane.chain]
        device.busy_contexts += context.busy == 0
        slots[context.first_slot + context.busy] = index
        context.busy += 1
        lane.held, lane.held_until_ms = 0.0, 0.0
        _queue_kernel(lane, chain, kernels, chain.first, context.clock_ms)
    return inf


@inner
def _next_with_work(contexts: Records, current: int) -> int:
    following = (current + 1) % len(contexts)
    while contexts[following].busy == 0:
        following = (following + 1) % len(contexts)
    return following


@inner
def _rotate(device: Record, contexts: Records) -> None:
    """Start a switch if another context has work and this one's turn is over."""
    current, resting = device.context, device.resting
    device.resting = 0
    emptied = current < 0 or contexts[current].busy == 0
    if resting and not emptied:
        device.turn_ms = device.now_ms
    expired = device.now_ms >= device.turn_ms + device.slice_ms
    if not (emptied or (expired and device.busy_contexts > 1)):
        return
    device.context = device.chosen if device.chosen >= 0 else _next_with_work(contexts, current)
    device.chosen, device.turn_ms = -1, device.now_ms
    if current >= 0:
        idle_ms = device.wake_switch_ms if resting else device.idle_switch_ms
        device.turn_ms += idle_ms if emptied else device.expiry_switch_ms
        device.switches += 1


@inner
def _take_turn(
    device: Record,
    contexts: Records,
    lanes: Records,
    slots: Records,
    chains: Records,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> int:
    """Run the loaded context until `until_ms`, its slice's end or a result; return that lane."""
    context = contexts[device.context]
    lag_ms = device.now_ms - context.clock_ms
    busy = slots[context.first_slot : context.first_slot + context.busy]
    feeding = False  # while it has work to hand over, the scheduler looks no further
    for index in busy:
        feeding |= not chains[lanes[index].chain].one_submission
    if device.busy_contexts > 1:
        until_ms = min(until_ms, device.turn_ms + device.slice_ms)
        if device.chosen < 0 and not feeding:
            device.chosen = _next_with_work(contexts, device.context)
    index = _run_context(device, context, lanes, busy, chains, kernels, spans, until_ms - lag_ms)
    if index != NO_LANE:
        until_ms = max(min(lanes[index].held_until_ms + lag_ms, until_ms), device.now_ms)
        for slot in range(len(busy) - 1):
            if busy[slot] == index:
                busy[slot], busy[slot + 1] = busy[slot + 1], index
    if device.tracing:
        span = _log(device, spans, SLICE_SPAN, device.context, device.now_ms, until_ms)
        span.clock_ms = context.clock_ms
    if device.busy_contexts == 1 and feeding:  # with nobody waiting, slices renew at no cost
        device.turn_ms += floor((until_ms - device.turn_ms) / device.slice_ms) * device.slice_ms
    device.busy_ms += until_ms - device.now_ms
    device.now_ms, context.clock_ms = until_ms, until_ms - lag_ms
    if index != NO_LANE:
        context.busy -= 1
        device.busy_contexts -= context.busy == 0
    return index


@entry
def advance(
    devices: Records,
    lanes: Records,
    slots: Records,
    contexts: Records,
    chains: Records,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> tuple[int, float]:
    """Run to the first result by `until_ms`; return its lane, or NO_LANE, and the time reached."""
    device = devices[0]
    until_ms = max(until_ms, device.now_ms)
    while True:
        horizon_ms = min(until_ms, _admit(device, lanes, slots, contexts, chains, kernels))
        device.tracing = horizon_ms >= device.trace_from_ms and device.now_ms <= device.trace_to_ms
        if device.busy_contexts == 0:
            if horizon_ms == inf:
                return NO_LANE, device.now_ms
            device.resting |= horizon_ms > device.now_ms
            device.now_ms = horizon_ms
        else:
            _rotate(device, contexts)
            if device.now_ms < device.turn_ms:
                end_ms = min(horizon_ms, device.turn_ms)
                if device.tracing:
                    _log(device, spans, SWITCH_SPAN, device.context, device.now_ms, end_ms)
                device.switch_ms += end_ms - device.now_ms
                device.now_ms = end_ms
            else:
                index = _take_turn(
                    device, contexts, lanes, slots, chains, kernels, spans, horizon_ms
                )
                if index != NO_LANE:
                    return index, device.now_ms
        if device.now_ms >= until_ms:
            return NO_LANE, device.now_ms


@entry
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
    """Start launching `chain` on an idle lane; the GPU sees it at `submit_ms`."""
    device, lane = devices[0], lanes[index]
    lane.random = lane.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    # Three uniform draws of 16 bits add up to something near a normal one, with no wild tail.
    bits = np.int64(lane.random >> np.uint64(16))
    normal = ((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32)) / 0x8000 - 3
    lane.chain, lane.submit_ms = chain, submit_ms
    lane.scale = scale * max(1 + chains[chain].noise * normal, 0.1)
    slot = len(lanes) + device.launching  # kept in order, with the soonest last
    while slot > len(lanes) and lanes[slots[slot - 1]].submit_ms <= submit_ms:
        slots[slot] = slots[slot - 1]
        slot -= 1
    slots[slot] = index
    device.launching += 1

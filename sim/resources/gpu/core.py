"""The compiled scheduler: kernel placement within a context, and round robin between contexts.

It is one file because numba's cache notices changes only in the file that it compiled. Its parts
are the line of ready lanes, placing a kernel, running a context, time-slicing, and submitting.
`docs/background/gpu.md` explains the rules, and `state.py` the records. `busy` holds a context's
lanes that have an inference, and a slot is an index into it.
"""

from collections.abc import Callable
from math import exp, floor, inf, log2
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .state import KERNEL_SPAN, MOST_RESIDENT, SLICE_SPAN, SWITCH_SPAN

Record = Any
Records = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

NO_LANE = -1
DRAINED = 0.5
"""With this share of the SMs idle, a kernel starts on ones that are set up anew for it."""
SLIVER = 1e-9
"""A share of the GPU too small to hold a block."""
LEAST_SCALE = 0.1
"""No gain from sharing, and no draw of noise, shortens kernels to less than this share."""
MOST_CROWDED = 8
"""Streams past which crowding grows no worse."""
STALL_ON_SMS = 0.4
"""The part of a memory stall in which blocks hold their SMs. The rest delays the next kernel."""
STRAIN_MS = 100.0
"""How far back a power limit, or a clock that follows the load, looks."""
LIGHT_LOAD = 0.25
"""The busy share of the time up to which a model takes its `rested_time`."""
ROUNDING_MS = 1e-9
"""A launch this close to the present counts as made."""
ONE = np.uint64(1)
"""Indices are unsigned, which spares numba a check for negative ones."""

_signed: Any = np.int64
_unsigned: Any = np.uint64
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"nnan", "contract"},
    "_nrt": False,  # nothing allocates, and counting references costs more than the scheduling
}
_INLINED: dict[str, Any] = {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


class Holders(NamedTuple):
    """When placed blocks release their SMs. Mostly one kernel holds any, which spares a search."""

    last_ms: float
    last_share: float
    """What the kernel that is last to release holds."""
    others_ms: float
    """When all the others have released theirs."""


class Line(NamedTuple):
    """The slots at both ends of the busy lanes, which are linked in order of readiness."""

    front: int
    back: int


class Placing(NamedTuple):
    """Where the front kernel stands."""

    share: float
    """The room that it has."""
    work_ms: float
    """What it has left, at its present slowdown."""


class Rivals(NamedTuple):
    """What lanes of another priority or ceiling mean for the kernel that is being placed."""

    urgent_ms: float
    """When a more urgent one will be ready."""
    confined: bool
    """Whether one may use SMs that this kernel may not."""


def entry(function: Function) -> Function:
    """Compile a function that Python calls."""
    return cast(Function, njit(**_OPTIONS)(function))


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, njit(**_OPTIONS, **_INLINED)(function))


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
def _queue_kernel(lane: Record, kernels: Records, index: int, after_ms: float) -> None:
    """Make `index` the lane's next kernel."""
    kernel = kernels[index]
    ready_ms = inf if index == lane.closing else after_ms + kernel.gap_ms * lane.scale
    lane.kernel, lane.ready_ms, lane.queued_ms, lane.began_ms = index, ready_ms, ready_ms, inf
    lane.work_ms, lane.pressure = kernel.work_ms * lane.scale, kernel.pressure


# The line of ready lanes


@inner
def _is_ahead(busy: Records, slot: int, other: int) -> bool:
    """Return whether a lane is ready before another, or as soon and was admitted before it."""
    if busy[slot].ready_ms < busy[other].ready_ms:
        return True
    return bool(busy[slot].ready_ms == busy[other].ready_ms and slot < other)


@inner
def _link(busy: Records, ahead: int, behind: int) -> None:
    busy[ahead].behind, busy[behind].ahead = behind, ahead


@inner
def _insert(busy: Records, line: Line, slot: int) -> Line:
    """Return the line with one more lane in its place, which is mostly at the back."""
    if _is_ahead(busy, line.back, slot):
        _link(busy, line.back, slot)
        return Line(line.front, slot)
    if _is_ahead(busy, slot, line.front):
        _link(busy, slot, line.front)
        return Line(slot, line.back)
    behind = line.back
    while _is_ahead(busy, slot, busy[behind].ahead):
        behind = busy[behind].ahead
    _link(busy, busy[behind].ahead, slot)
    _link(busy, slot, behind)
    return line


@inner
def _remove(busy: Records, line: Line, slot: int) -> Line:
    """Return the line without one of its lanes. If that leaves none, the ends mean nothing."""
    if slot == line.front:
        return Line(busy[slot].behind, line.back)
    if slot == line.back:
        return Line(line.front, busy[slot].ahead)
    _link(busy, busy[slot].ahead, busy[slot].behind)
    return line


@inner
def _rank(lane: Record) -> tuple[int, int, float]:
    """Return what decides between ready lanes. Among equals, the front one stays in front."""
    return lane.priority, lane.placing, -lane.queued_ms


@inner
def _most_urgent(busy: Records, front: int, now_ms: float) -> int:
    """Return the slot of the ready lane that goes first."""
    slot = front
    for other in range(_unsigned(len(busy))):
        if busy[other].ready_ms <= now_ms and _rank(busy[other]) > _rank(busy[slot]):
            slot = other
    return slot


# Placing a kernel


@inner
def _rivals(busy: Records, front: Record) -> tuple[Rivals, int]:
    """Return what the other lanes mean for `front`, and how many streams it feels."""
    urgent_ms, lower, confined = inf, 0, False
    for lane in busy:
        if lane.priority > front.priority:
            urgent_ms = min(urgent_ms, lane.ready_ms)
        lower += lane.priority < front.priority
        confined |= lane.ceiling > front.ceiling
    # Less urgent lanes get so few turns that together they count as one.
    return Rivals(urgent_ms, confined), len(busy) - max(lower - 1, 0)


@inner
def _slowdown(chain: Record, streams: int, unlike: bool) -> float:
    """Return what stretches a chain's kernels among so many busy streams."""
    slowdown = 1.0
    if streams > 1:
        doublings = log2(min(streams, MOST_CROWDED))
        slowdown = max(chain.shared_time + chain.crowding * (doublings - 1), LEAST_SCALE)
    if unlike:  # what copies of one model gain from each other is lost
        slowdown = max(slowdown, 1.0)
    return slowdown


@inner
def _cache_time(
    context: Record, lane: Record, chain: Record, kernels: Records, drained: bool
) -> float:
    """Return what stretches the lane's kernel for want of L1 cache.

    An SM divides its memory between shared memory and cache anew only once it has drained.
    """
    kernel = kernels[lane.kernel]
    if lane.began_ms == inf:
        context.small_cache = kernel.takes_cache or (context.small_cache and not drained)
    lost = (chain.small_cache_time - 1) * kernel.needs_cache
    return float(1 + lost) if context.small_cache else 1.0


@inner
def _with_holder(holders: Holders, lane: Record) -> Holders:
    """Return `holders` with the blocks that `lane` has placed."""
    share, until_ms = lane.held, lane.held_until_ms
    return Holders(
        max(holders.last_ms, until_ms),
        share if until_ms > holders.last_ms else holders.last_share,
        max(holders.others_ms, min(holders.last_ms, until_ms)),
    )


@inner
def _room(busy: Records, holders: Holders, ceiling: float, now_ms: float) -> tuple[float, float]:
    """Return the share that is free under `ceiling`, and when more is released."""
    if holders.last_ms <= now_ms:
        return ceiling, inf
    if holders.others_ms <= now_ms and ceiling == 1:
        return 1 - holders.last_share, holders.last_ms
    taken, release_ms = 0.0, inf
    for slot in range(_unsigned(len(busy))):
        # Read first and choose afterwards, so that the loop compiles without branches.
        held, until_ms = busy[slot].held, busy[slot].held_until_ms
        if ceiling < 1:  # a smaller ceiling's SMs lie within a larger one's
            held *= min(ceiling / busy[slot].ceiling, 1.0)
        holding = until_ms > now_ms
        taken += held if holding else 0.0
        release_ms = min(release_ms, until_ms if holding else inf)
    return ceiling - taken, release_ms


@inner
def _pressure(busy: Records, priority: int, now_ms: float) -> float:
    """Return the highest pressure. Of less urgent kernels that wait, only the first counts."""
    highest, first, first_ms = 0.0, 0.0, inf
    for slot in range(_unsigned(len(busy))):
        lane = busy[slot]
        placed, waiting, holding = lane.held_pressure, lane.pressure, lane.held_until_ms > now_ms
        if priority <= 0 or holding or lane.priority >= priority:
            highest = max(highest, placed if holding else waiting)
        elif lane.queued_ms < first_ms:
            first, first_ms = waiting, lane.queued_ms
    return max(highest, first) if priority > 0 else highest


@inner
def _wave_wait(busy: Records, kernels: Records, running: Record, urgent_ms: float) -> float:
    """Return how much of `running`'s wave the kernel that is ready at `urgent_ms` waits for."""
    wait = 1.0
    for lane in busy:
        if lane.ready_ms == urgent_ms:
            wait = min(wait, kernels[lane.kernel].wave_wait)
    return float(max(wait, running.wave_wait))


@inner
def _pause(lane: Record, kernel: Record, placing: Placing, now_ms: float, hold_ms: float) -> None:
    """Stop placing blocks. Those already placed keep their share for `hold_ms`."""
    share, work_ms = placing
    lane.pressure = kernel.pressure
    if share > SLIVER:
        hold_ms = min(hold_ms, work_ms / share * (1 - SLIVER))
        work_ms -= share * hold_ms
        lane.held, lane.held_pressure, lane.held_until_ms = share, lane.pressure, now_ms + hold_ms
    lane.work_ms, lane.ready_ms, lane.began_ms = work_ms / lane.slowdown, now_ms + hold_ms, inf


@inner
def _place_last_wave(
    lane: Record,
    chain: Record,
    kernels: Records,
    placing: Placing,
    ceiling: float,
    pressure: float,
    now_ms: float,
) -> None:
    """Place the kernel's last blocks, and queue the lane's next kernel behind them."""
    kernel, (share, work_ms) = kernels[lane.kernel], placing
    last_ms, stall_ms = kernel.last_ms * (lane.scale * lane.slowdown), chain.stall_ms * pressure
    run_ms = last_ms * (1 + chain.sharing_slowdown * (1 - share * (1 / ceiling)))
    lane.held = min(work_ms * (1 / last_ms), min(share, kernel.last_width))
    lane.held_pressure = kernel.pressure
    lane.held_until_ms = now_ms + (run_ms + stall_ms * STALL_ON_SMS)
    after_ms = lane.held_until_ms + stall_ms * (1 - STALL_ON_SMS)
    _queue_kernel(lane, kernels, lane.kernel + ONE, after_ms)


@inner
def _place(
    ranked: bool,
    busy: Records,
    holders: Holders,
    rivals: Rivals,
    lane: Record,
    chain: Record,
    kernels: Records,
    now_ms: float,
    stop_ms: float,
) -> tuple[float, float, bool]:
    """Let the front kernel take all the room that appears, until its last wave is placed.

    It pauses for a more urgent kernel. Returns when it began, the time reached, and whether
    `stop_ms` came first.
    """
    kernel, stretch = kernels[lane.kernel], lane.scale * lane.slowdown
    urgent_ms, confined = rivals
    ceiling, priority = (lane.ceiling, lane.priority) if ranked else (1.0, 0)
    wave_ms, last_ms = kernel.wave_ms * stretch, kernel.last_ms * stretch
    began_ms, work_ms = lane.began_ms, lane.work_ms * lane.slowdown
    lane.pressure = 0.0  # it feels only the others'
    while True:
        share, release_ms = _room(busy, holders, ceiling, now_ms)
        placing, placed_ms = Placing(share, work_ms), inf
        if share > SLIVER:
            began_ms = min(began_ms, now_ms)
            full_waves_ms = max(work_ms - min(share, kernel.last_width) * last_ms, 0.0)
            placed_ms = now_ms + full_waves_ms * (1 / share)
        if ranked and now_ms >= urgent_ms:
            left_ms = wave_ms - (now_ms - began_ms) % wave_ms if share > SLIVER else 0.0
            left_ms *= _wave_wait(busy, kernels, kernel, urgent_ms)
            _pause(lane, kernel, placing, now_ms, left_ms)
            return began_ms, now_ms, False
        if confined and placed_ms > now_ms + wave_ms * SLIVER:  # never bar the SMs beyond its own
            hold_ms = placed_ms - now_ms
            if share <= SLIVER:
                hold_ms = release_ms - now_ms
            elif share <= ceiling - SLIVER or urgent_ms < inf:  # its share may yet change
                hold_ms = min(hold_ms, wave_ms)
            _pause(lane, kernel, placing, now_ms, hold_ms)
            return began_ms, now_ms, False
        change_ms = min(release_ms, urgent_ms)
        if placed_ms <= min(change_ms, stop_ms):
            pressure = _pressure(busy, priority, now_ms) if chain.stall_ms != 0 else 0.0
            _place_last_wave(lane, chain, kernels, placing, ceiling, pressure, placed_ms)
            return began_ms, placed_ms, False
        if change_ms > stop_ms:
            lane.began_ms, lane.work_ms = began_ms, work_ms / lane.slowdown
            return began_ms, now_ms, True
        work_ms -= max(share, 0.0) * (change_ms - now_ms)
        now_ms = change_ms


# Running a context


@inner
def _run_alone(
    device: Record, lane: Record, chain: Record, kernels: Records, spans: Records, until_ms: float
) -> None:
    """Pass over the kernels of a context's only busy lane that end by `until_ms`."""
    kernel = kernels[lane.kernel]
    origin_ms = lane.ready_ms - (kernel.start_ms + kernel.gap_ms) * lane.scale
    reached, beyond = lane.kernel, lane.closing + ONE
    while beyond - reached > ONE:
        middle = (reached + beyond) >> ONE
        if origin_ms + kernels[middle].start_ms * lane.scale <= until_ms:
            reached = middle
        else:
            beyond = middle
    if reached == lane.kernel:
        return
    for passed in range(lane.kernel, reached if device.tracing else lane.kernel):
        kernel = kernels[passed]
        start_ms = origin_ms + (kernel.start_ms + kernel.gap_ms) * lane.scale
        end_ms = origin_ms + kernels[passed + ONE].start_ms * lane.scale
        span = _log(device, spans, KERNEL_SPAN, lane.index, start_ms, end_ms)
        span.kernel, span.width = passed - chain.first, kernel.last_width
    lane.held, lane.held_until_ms = 0.0, origin_ms + kernels[reached].start_ms * lane.scale
    _queue_kernel(lane, kernels, reached, lane.held_until_ms)


@inner
def _regroup(context: Record, busy: Records, chains: Records) -> None:
    """Work out what stays the same until a lane joins the busy ones or leaves them."""
    context.regroup, context.unlike, context.cache_matters = False, False, False
    context.small_cache &= len(busy) > 1
    for lane in busy:
        context.cache_matters |= len(busy) > 1 and chains[lane.chain].small_cache_time != 1
        context.unlike |= chains[lane.chain].model != chains[busy[0].chain].model
    for lane in busy:  # SMs drain for an urgent stream's kernels all the time
        context.cache_matters &= lane.priority == busy[0].priority
    for lane in busy:
        lane.crowded = lane.slowdown = _slowdown(chains[lane.chain], len(busy), context.unlike)
    line = Line(context.front, context.back)
    for slot in range(context.linked, _unsigned(len(busy))):
        line = _insert(busy, line, slot) if slot else Line(slot, slot)
    context.linked, (context.front, context.back) = len(busy), line


@inner
def _note_finish(context: Record, lane: Record, slot: int) -> bool:
    """Keep the lane as the first to finish, if it is that so far. Return whether it is."""
    if lane.ready_ms == inf and lane.held_until_ms < context.finish_ms:
        context.finished, context.finish_ms = slot, lane.held_until_ms
        return True
    return False


@inner
def _survey(context: Record, busy: Records) -> Holders:
    """Note which lane finishes first, if any has placed its last kernel, and return the holders."""
    context.finish_ms, holders = inf, Holders(0.0, 0.0, 0.0)
    for slot, lane in enumerate(busy):
        holders = _with_holder(holders, lane)
        _note_finish(context, lane, slot)
    return holders


@inner
def _run_context(
    ranked: bool,
    device: Record,
    context: Record,
    busy: Records,
    chains: Records,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> int:
    """Place kernels in order up to `until_ms`; return the first slot to finish, or NO_LANE."""
    if len(busy) < 1:  # ruling this out spares each loop below a test
        return NO_LANE
    holders = _survey(context, busy)
    now_ms, stop_ms = context.settled_ms, min(until_ms, context.finish_ms)
    line, alone = Line(context.front, context.back), len(busy) == 1
    while True:
        start_ms = max(now_ms, busy[line.front].ready_ms)
        if start_ms >= stop_ms:
            break
        queue_emptied = start_ms > now_ms
        now_ms, rivals = start_ms, Rivals(inf, False)
        slot = _most_urgent(busy, line.front, now_ms) if ranked else line.front
        lane = busy[slot]
        chain, kernel = chains[lane.chain], lane.kernel
        if ranked:
            rivals, streams = _rivals(busy, lane)
            lane.crowded = lane.slowdown = _slowdown(chain, streams, context.unlike)
        if context.cache_matters:
            drained = queue_emptied and _room(busy, holders, 1.0, now_ms)[0] > DRAINED
            lane.slowdown = lane.crowded * _cache_time(context, lane, chain, kernels, drained)
        if alone and lane.began_ms == inf and now_ms == lane.queued_ms:
            _run_alone(device, lane, chain, kernels, spans, until_ms)
        began_ms, stopped = inf, False
        if lane.kernel == kernel:
            began_ms, now_ms, stopped = _place(
                ranked, busy, holders, rivals, lane, chain, kernels, now_ms, stop_ms
            )
        if ranked:
            lane.placing = stopped
        if stopped:
            break
        holders = _with_holder(holders, lane)
        if _note_finish(context, lane, slot):
            stop_ms = min(until_ms, context.finish_ms)
        if device.tracing and began_ms <= now_ms < lane.held_until_ms:
            span = _log(device, spans, KERNEL_SPAN, lane.index, began_ms, lane.held_until_ms)
            span.kernel, span.width = kernel - chain.first, lane.held
        if not alone:
            line = _insert(busy, _remove(busy, line, slot), slot)
    context.settled_ms, (context.front, context.back) = now_ms, line
    return int(context.finished) if context.finish_ms <= until_ms else NO_LANE


# Time-slicing


@inner
def _await_launch(device: Record, lanes: Records, launches: Records, index: int) -> None:
    """List a lane among those whose next kernel the GPU has yet to see, the soonest last."""
    place = device.launching
    while place > 0 and lanes[launches[place - 1]].submit_ms <= lanes[index].submit_ms:
        launches[place] = launches[place - 1]
        place -= 1
    launches[place] = index
    device.launching += 1


@inner
def _admit(
    device: Record,
    lanes: Records,
    running: Records,
    launches: Records,
    contexts: Records,
    kernels: Records,
) -> float:
    """Give contexts the kernels that have been launched; return when a lane's next will be."""
    while device.launching:
        lane = lanes[launches[device.launching - 1]]
        if lane.submit_ms > device.now_ms:
            return float(lane.submit_ms)
        device.launching -= 1
        context = contexts[lane.context]
        device.busy_contexts += context.busy == 0
        lane.closing = lane.end
        if lane.pace_ms > 0:
            late_ms = device.now_ms - lane.submit_ms + ROUNDING_MS
            launched = min(floor(late_ms / lane.pace_ms) + 1, _signed(lane.end - lane.kernel))
            lane.closing = lane.kernel + _unsigned(launched)
            lane.submit_ms += launched * lane.pace_ms
        _queue_kernel(lane, kernels, lane.kernel, context.clock_ms)
        running[context.first_slot + context.busy] = lane
        context.busy += 1
        context.regroup = True
    return inf


@inner
def _moved_up(slot: int, retired: int) -> int:
    """Return a lane's slot once another has left the busy ones."""
    if slot > retired:
        slot -= _unsigned(1)
    return slot


@inner
def _retire(device: Record, context: Record, busy: Records, slot: int) -> int:
    """Take a lane whose kernels have all ended from its context, and return it."""
    index: int = busy[slot].index
    retired = _unsigned(slot)
    front, back = _remove(busy, Line(context.front, context.back), retired)
    context.front, context.back = _moved_up(front, retired), _moved_up(back, retired)
    context.linked -= ONE
    for later in range(slot + 1, len(busy)):
        busy[later - 1] = busy[later]
    for lane in busy[: context.linked]:
        lane.ahead, lane.behind = _moved_up(lane.ahead, retired), _moved_up(lane.behind, retired)
    context.busy -= 1
    context.regroup = True
    device.busy_contexts -= context.busy == 0
    return index


@inner
def _next_with_work(contexts: Records, current: int) -> int:
    """Return the first context after `current`, round robin, that has work. There must be one."""
    following = current
    while True:
        following = following + 1 if following + 1 < len(contexts) else 0
        if contexts[following].busy:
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
        device.turn_ms += device.idle_switch_ms if emptied else device.expiry_switch_ms
        device.switches += 1


@inner
def _take_turn(
    device: Record,
    contexts: Records,
    running: Records,
    chains: Records,
    kernels: Records,
    spans: Records,
    until_ms: float,
) -> int:
    """Run the loaded context until `until_ms`, its slice's end or a result; return that lane."""
    context = contexts[device.context]
    speed = device.speed
    lag_ms = device.now_ms - context.clock_ms / speed
    busy = running[context.first_slot : context.first_slot + context.busy]
    feeding = False  # while it has work to hand over, the scheduler looks no further
    for lane in busy:
        feeding |= not chains[lane.chain].one_submission
    others_wait = device.busy_contexts > 1
    if others_wait:
        until_ms = min(until_ms, device.turn_ms + device.slice_ms)
        if device.chosen < 0 and not feeding:
            device.chosen = _next_with_work(contexts, device.context)
    resident = busy[:MOST_RESIDENT]
    if context.regroup:
        _regroup(context, resident, chains)
    turn = device, context, resident, chains, kernels, spans, (until_ms - lag_ms) * speed
    # Given a constant, the compiler makes a leaner loop for lanes that are all equal.
    slot = _run_context(True, *turn) if context.ranked else _run_context(False, *turn)
    index = NO_LANE
    if slot != NO_LANE:
        until_ms = max(min(busy[slot].held_until_ms / speed + lag_ms, until_ms), device.now_ms)
        index = _retire(device, context, busy, slot)
    if device.tracing:
        span = _log(device, spans, SLICE_SPAN, device.context, device.now_ms, until_ms)
        span.clock_ms, span.width = context.clock_ms, speed
    if not others_wait and feeding:  # with nobody waiting, slices renew at no cost
        device.turn_ms += floor((until_ms - device.turn_ms) / device.slice_ms) * device.slice_ms
    device.busy_ms += until_ms - device.now_ms
    device.now_ms, context.clock_ms = until_ms, (until_ms - lag_ms) * speed
    return index


@entry
def advance(
    devices: Records,
    lanes: Records,
    running: Records,
    launches: Records,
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
        launched_ms = _admit(device, lanes, running, launches, contexts, kernels)
        horizon_ms = min(until_ms, launched_ms)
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
                index = _take_turn(device, contexts, running, chains, kernels, spans, horizon_ms)
                if index != NO_LANE:
                    lane = lanes[index]
                    if lane.closing == lane.end:
                        return index, device.now_ms
                    lane.kernel = lane.closing  # if the host is not there yet, the lane runs dry
                    _await_launch(device, lanes, launches, index)
                    continue
        if device.now_ms >= until_ms:
            return NO_LANE, device.now_ms


# Submitting


@inner
def _throttle(device: Record, chain: Record, gpu_ms: float, now_ms: float) -> tuple[float, float]:
    """Return the relative time and noise of work under a power limit. Both follow the load."""
    device.strain *= exp(min(device.strain_at_ms - now_ms, 0.0) / STRAIN_MS)
    device.strain_at_ms = max(device.strain_at_ms, now_ms)
    device.strain += gpu_ms / STRAIN_MS
    throttle = min(max(device.strain, chain.rested_time), 1.0)
    return throttle, chain.noise * (throttle - chain.rested_time) / (1 - chain.rested_time)


@inner
def _idleness(device: Record, now_ms: float) -> float:
    """Return how idle the GPU has been lately: 0 if never, and 1 at a light load."""
    passed_ms, busy_ms = now_ms - device.load_at_ms, device.busy_ms + device.switch_ms
    if passed_ms > 0:
        share = (busy_ms - device.load_busy_ms) / passed_ms
        device.load += (share - device.load) * (1 - exp(-passed_ms / STRAIN_MS))
        device.load_at_ms, device.load_busy_ms = now_ms, busy_ms
    return float(min(max((1 - device.load) / (1 - LIGHT_LOAD), 0.0), 1.0))


@inner
def _scale(device: Record, lane: Record, chain: Record, gpu_ms: float) -> float:
    """Return what the load and chance do to the time of the lane's next `gpu_ms` of work."""
    lane.random = lane.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    # Three uniform draws of 16 bits add up to something near a normal one, with no wild tail.
    bits = np.int64(lane.random >> np.uint64(16))
    normal = ((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32)) / 0x8000 - 3
    factor, noise = 1.0, chain.noise
    if chain.rested_time < 1:
        factor, noise = _throttle(device, chain, gpu_ms, lane.submit_ms)
    elif chain.rested_time > 1:
        factor += (chain.rested_time - 1) * _idleness(device, lane.submit_ms)
    return float(factor * max(1 + noise * normal, LEAST_SCALE))


@entry
def submit(
    devices: Records,
    lanes: Records,
    launches: Records,
    chains: Records,
    index: int,
    chain: int,
    submit_ms: float,
    scale: float,
) -> None:
    """Start launching `chain` on an idle lane; the GPU sees all of it at `submit_ms`."""
    device, lane, whole = devices[0], lanes[index], chains[chain]
    lane.chain, lane.submit_ms, lane.pace_ms = chain, submit_ms, 0.0
    lane.kernel, lane.end = whole.first, whole.closing
    lane.scale = scale * _scale(device, lane, whole, whole.gpu_ms)
    _await_launch(device, lanes, launches, index)


@entry
def submit_paced(
    devices: Records,
    lanes: Records,
    launches: Records,
    chains: Records,
    index: int,
    chain: int,
    submit_ms: float,
    scale: float,
    pace_ms: float,
    first: int,
    count: int,
) -> None:
    """Like `submit`, for some of a chain's kernels, of which the GPU sees one every `pace_ms`."""
    device, lane, whole = devices[0], lanes[index], chains[chain]
    lane.chain, lane.submit_ms, lane.pace_ms = chain, submit_ms, pace_ms
    lane.kernel = whole.first + _unsigned(first)
    lane.end = lane.kernel + _unsigned(count)
    gpu_ms = whole.gpu_ms * count / (whole.closing - whole.first)
    lane.scale = scale * _scale(device, lane, whole, gpu_ms)
    _await_launch(device, lanes, launches, index)

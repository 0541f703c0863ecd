"""The record types that hold the compiled scheduler's state.

Each context has a clock of its own that runs only while it holds the GPU, which is how a slice
cuts through kernels. Fields marked (c) are on that clock; other instants are on the wall clock.
Widths and shares are fractions of the GPU.
"""

import numpy as np

MOST_RESIDENT = 128
"""A GPU works on this many kernels at once; further streams wait for a place."""

KERNEL = np.dtype(
    [
        ("gap_ms", "f8"),  # before the kernel is ready; holds no SMs
        ("work_ms", "f8"),  # width times time
        ("wave_ms", "f8"),  # how long a block runs
        ("last_ms", "f8"),  # how long the last wave of blocks runs
        ("last_width", "f8"),
        ("pressure", "f8"),  # how hard it loads memory, from 0 to 1
        ("wave_wait", "f8"),  # the least share of a wave that it waits for, or is waited for
        ("takes_cache", "i8"),  # whether its shared memory leaves SMs little L1 cache
        ("needs_cache", "f8"),  # its part of what the chain loses then, over its part of the time
        ("start_ms", "f8"),  # when its gap starts if the chain runs alone
    ]
)
"""Chains lie end to end. Each closes with an empty record, which starts when the chain is done."""

CHAIN = np.dtype(
    [
        ("first", "u8"),
        ("closing", "u8"),
        ("model", "i8"),
        ("one_submission", "i8"),
        ("gpu_ms", "f8"),  # alone
        ("rested_time", "f8"),
        ("noise", "f8"),
        ("shared_time", "f8"),  # stretches kernels beside one other busy stream
        ("crowding", "f8"),  # adds to that for each further doubling
        ("small_cache_time", "f8"),
        ("sharing_slowdown", "f8"),
        ("stall_ms", "f8"),
    ]
)

LANE = np.dtype(
    [
        ("ready_ms", "f8"),  # (c) when the kernel can next place blocks; infinite after the last
        ("held_until_ms", "f8"),  # (c)
        ("held", "f8"),  # the share under blocks that are already placed
        ("held_pressure", "f8"),
        ("pressure", "f8"),  # of the kernel that is next to be placed
        ("queued_ms", "f8"),  # (c) when that kernel was first ready: its place in the queue
        ("began_ms", "f8"),  # (c) when it began placing blocks; infinite until then
        ("work_ms", "f8"),  # what it has left
        ("kernel", "u8"),
        ("chain", "u8"),
        ("scale", "f8"),  # stretches this inference
        ("submit_ms", "f8"),  # when the GPU sees it
        ("context", "i8"),
        ("priority", "i8"),
        ("ceiling", "f8"),  # the share that its process may use
        ("random", "u8"),
        ("placing", "i8"),  # whether its kernel was in front when the clock last stopped
        ("ahead", "u8"),  # the slot of the lane that is ready just before it
        ("behind", "u8"),  # and just after
        ("index", "i8"),
        ("closing", "u8"),  # the first kernel that had not been launched when it was admitted
        ("end", "u8"),  # the kernel after the last that was submitted
        ("pace_ms", "f8"),  # from one kernel's launch to the next; `submit_ms` is for `kernel`
        ("crowded", "f8"),  # stretches its kernels beside the other busy lanes
        ("slowdown", "f8"),  # that, and what the present one loses for want of cache
    ]
)
"""A context works on copies of its busy lanes, which lie in `running` in order of admission."""

CONTEXT = np.dtype(
    [
        ("clock_ms", "f8"),
        ("settled_ms", "f8"),  # (c) blocks are placed up to here
        ("first_slot", "i8"),  # where its lanes begin in `running`
        ("busy", "i8"),  # how many of them have an inference
        ("ranked", "i8"),  # whether its lanes differ in priority or have ceilings
        ("unlike", "i8"),  # whether the busy ones run different models
        ("cache_matters", "i8"),  # whether a busy one is slower with little L1 cache
        ("small_cache", "i8"),  # whether the SMs have been left so
        ("regroup", "i8"),  # whether one has joined or left since its last turn
        ("linked", "u8"),  # how many of the first slots are linked in order of readiness
        ("front", "u8"),  # the slot that is ready first
        ("finished", "i8"),  # the slot of the first lane whose last kernel is placed
        ("finish_ms", "f8"),  # (c) when that ends; infinite with no such lane
        ("back", "u8"),  # the slot that is ready last
    ]
)

DEVICE = np.dtype(
    [
        ("slice_ms", "f8"),
        ("expiry_switch_ms", "f8"),
        ("idle_switch_ms", "f8"),
        ("speed", "f8"),  # of the contexts' clocks
        ("now_ms", "f8"),
        ("context", "i8"),  # loaded or being loaded; -1 at first
        ("chosen", "i8"),  # the context that goes next, if that is decided; otherwise -1
        ("turn_ms", "f8"),  # when its slice starts, after the switch
        ("resting", "i8"),  # whether time has passed with no work at all
        ("busy_contexts", "i8"),
        ("launching", "i8"),  # lanes submitted but not yet seen, listed in `launches`
        ("strain", "f8"),  # power-limited work submitted lately, as a share of the time
        ("strain_at_ms", "f8"),
        ("load", "f8"),  # the busy share of the time lately
        ("load_at_ms", "f8"),
        ("load_busy_ms", "f8"),  # `busy_ms` then
        ("busy_ms", "f8"),
        ("switch_ms", "f8"),
        ("switches", "i8"),
        ("trace_from_ms", "f8"),
        ("trace_to_ms", "f8"),
        ("tracing", "i8"),
        ("spans", "i8"),
    ]
)

SPAN = np.dtype(
    [
        ("kind", "i8"),
        ("owner", "i8"),  # a kernel's lane; otherwise a context
        ("kernel", "i8"),
        ("start_ms", "f8"),  # (c) for a kernel
        ("end_ms", "f8"),  # (c) for a kernel
        ("width", "f8"),  # for a slice, the speed of its context's clock
        ("clock_ms", "f8"),  # (c) the start of a slice
    ]
)
KERNEL_SPAN, SLICE_SPAN, SWITCH_SPAN = range(3)

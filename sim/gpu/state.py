"""The record types that hold the compiled scheduler's state.

Each context has a clock of its own that runs only while it holds the GPU, which is how a slice
cuts through kernels. Fields marked (c) are on that clock; other instants are on the wall clock.
"""

import numpy as np

KERNEL = np.dtype(
    [
        ("gap_ms", "f8"),  # before the kernel is ready; holds no SMs
        ("work_ms", "f8"),  # time on the whole GPU
        ("block_ms", "f8"),  # how long a placed block runs
        ("last_width", "f8"),  # share of the GPU that the last wave holds
        ("ready_ms", "f8"),  # when it is ready, from the chain's start, if alone
    ],
    align=True,
)
"""Chains lie end to end. Each closes with a record of no work, ready when the chain is done."""

LANE = np.dtype(
    [
        ("context", "i8"),
        ("process", "i8"),
        ("priority", "i8"),
        ("ceiling", "f8"),  # share of the GPU that the lane's process may hold
        ("random", "u8"),
        ("submit_ms", "f8"),  # when the GPU sees the submitted inference
        ("first", "i8"),
        ("kernel", "i8"),
        ("last", "i8"),  # the chain's closing record
        ("scale", "f8"),
        ("crowding", "f8"),
        ("ready_ms", "f8"),  # (c) when the kernel can next place blocks
        ("queued_ms", "f8"),  # (c) when it first could: its place in the queue
        ("began_ms", "f8"),  # (c) when it began placing
        ("work_ms", "f8"),  # what it has left
        ("held", "f8"),  # share of the GPU under blocks that are already placed
        ("held_until_ms", "f8"),  # (c)
    ],
    align=True,
)

CHAIN = np.dtype([("first", "i8"), ("last", "i8"), ("noise", "f8"), ("crowding", "f8")], align=True)

CONTEXT = np.dtype(
    [
        ("clock_ms", "f8"),
        ("settled_ms", "f8"),  # (c) the last scheduling event
        ("first_slot", "i8"),  # where its busy lanes are listed
        ("busy", "i8"),  # how many of them there are
    ],
    align=True,
)

DEVICE = np.dtype(
    [
        ("slice_ms", "f8"),
        ("expiry_switch_ms", "f8"),
        ("idle_switch_ms", "f8"),
        ("wake_switch_ms", "f8"),
        ("now_ms", "f8"),
        ("context", "i8"),  # loaded or being loaded; -1 at first
        ("turn_ms", "f8"),  # when its turn starts, after the switch
        ("resting", "i8"),  # no context had work, so none has a turn
        ("busy_contexts", "i8"),
        ("launching", "i8"),  # lanes submitted but not yet seen; listed in the last slots
        ("busy_ms", "f8"),
        ("switch_ms", "f8"),
        ("switches", "i8"),
        ("spans", "i8"),
    ],
    align=True,
)

SPAN = np.dtype(
    [
        ("kind", "i8"),
        ("owner", "i8"),
        ("kernel", "i8"),
        ("start_ms", "f8"),  # (c) for a kernel
        ("end_ms", "f8"),
        ("width", "f8"),
    ],
    align=True,
)

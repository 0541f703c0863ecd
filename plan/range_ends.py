"""The devices at the two ends of a scenario's range, found by arithmetic in place of runs.

As in `analysis.ranges`, the unknowns move together, each by its share of the harm. Here the harm
is the change in what the streams ask of the resources.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ..analysis.generation import generating
from ..analysis.parameters import SLICING, TIMING
from ..analysis.records import Load
from ..analysis.uncertainty import Extreme, Uncertainty, uncertainties, vary
from ..analysis.verdict import Outlook
from ..formats.profile import Profile
from ..sim.system.setup import Setup
from .needs import Needs

_UNSEEN_HARMS = {
    "interference": 0.07,
    "kernel_count": 0.02,
    "launch_us": 0.02,
    "launch_lock": 0.02,
    "cold_launch": 0.02,
    "woken_launch": 0.02,
    "crowded_launch": 0.02,
    "mps_kernel_us": 0.02,
    "noise": 0.02,
    "shared_time": 0.02,
    "sm_bound": 0.02,
    "memory_traffic": 0.05,
    "dla_switch": 0.02,
    "overlap": -0.1,
    "slack": -0.1,
}
"""Typical harms of the upper bounds that `demand` does not see. They only steer the search."""
_BLOCKS = "blocks"
"""The wait for running blocks harms urgent streams alone, and more than all else does."""


@dataclass(frozen=True)
class RangeEnd:
    """A plausible device at one end of the range."""

    setup: Setup
    harm: float
    """How much more, or less, work it has than the central one, in logarithms."""
    needs: tuple[Load, ...]
    """The central needs, with ranges that reach this device, and each unknown's own bound."""


def range_end(setup: Setup, outlook: Outlook) -> RangeEnd:
    """Return the cautious, the hopeful or the central device."""
    needs = Needs(setup)
    if outlook == "nominal":
        return RangeEnd(setup, 0, needs.loads([]))
    way = 1 if outlook == "cautious" else -1
    harms: dict[Extreme, float] = {}
    whole: dict[Extreme, float] = {}
    others = []
    for uncertainty in uncertainties(setup):
        if uncertainty.measurement.name == _BLOCKS:
            whole[max(uncertainty.extremes, key=lambda end: way * sum(end.values))] = 1
            continue
        ends = _ends(setup, needs, uncertainty)
        harm, end, shares = max(ends, key=lambda found: way * found[0])
        if way * harm > 0:
            harms[end] = way * harm
            others.append(shares)
    if not (harms or whole):
        return RangeEnd(setup, 0, needs.loads([]))
    length = math.hypot(*harms.values())
    moved = whole | {end: harm / length for end, harm in harms.items()}
    if generating(setup):  # as in `analysis.generation`
        moved |= {end: 1 for end in moved if end.uncertainty.measurement is TIMING}
    device = vary(setup, moved)
    return RangeEnd(device, length, needs.loads([*others, needs.shares(device.profile)]))


def _ends(
    setup: Setup, needs: Needs, uncertainty: Uncertainty
) -> Iterator[tuple[float, Extreme, dict[str, float]]]:
    """Yield the harm of each of an uncertainty's extremes, with the needs there."""
    unseen = _UNSEEN_HARMS.get(uncertainty.measurement.name)
    central = sum(figure.value for figure in uncertainty.figures.values())
    nominal = _work(setup, setup.profile, needs.nominal)
    for end in uncertainty.extremes:
        shares = needs.nominal
        if unseen is not None:
            yield math.copysign(unseen, unseen * (sum(end.values) - central)), end, shares
            continue
        profile = vary(setup, {end: 1}).profile
        if uncertainty.measurement is not SLICING:
            shares = needs.shares(profile)
        yield math.log(_work(setup, profile, shares) / nominal), end, shares


def _work(setup: Setup, profile: Profile, shares: dict[str, float]) -> float:
    """Return the sum of the loads, with what time-slicing loses of a busy GPU."""
    lost = 0.0
    if setup.system.time_sliced:
        lost = profile.gpu.context_switch_us.value / 1000 / profile.gpu.timeslice_ms.value
    return sum(shares.values()) + shares["gpu"] * lost + 1e-9

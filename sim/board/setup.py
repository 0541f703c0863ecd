"""A scenario joined with its device: everything that one simulation needs."""

from dataclasses import dataclass

from ..formats.profile import Profile
from ..formats.scenario import Scenario


@dataclass(frozen=True)
class Setup:
    """A scenario, and its profile as the scenario sees it.

    The profile is in the scenario's power mode and clock state, with its overrides applied. Its
    `models` are exactly those that the scenario uses, and each has a `latency_ms`.
    """

    scenario: Scenario
    profile: Profile

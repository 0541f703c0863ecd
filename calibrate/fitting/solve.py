"""Finds the figures that fit the targets best, and how sure each is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from ...sim.formats.figure import Figure
from ...sim.formats.profile import Profile
from .targets import Target, Values
from .unknowns import Unknown, with_figures

ROUNDS = 16
SLOPE_ROUNDS = 3
"""The first rounds also measure slopes, which takes most of the time."""
STEP = 0.7
"""In spreads. A simulation is rough at finer scales, so slopes are taken over a long step."""
CLEARLY_BETTER = 2
"""In squared standard errors."""
SLICES_MS = np.geomspace(0.5, 8, 17)


@dataclass(frozen=True)
class Estimate:
    """Where a figure ended, and its standard error, both in spreads."""

    steps: float
    error: float


class _Problem:
    """The targets' misfits as a function of the unknowns, which are counted in spreads."""

    def __init__(self, profile: Profile, unknowns: Sequence[Unknown], targets: Sequence[Target]):
        self._profile, self._unknowns, self._targets = profile, unknowns, targets
        self.bounds = np.transpose([unknown.bounds() for unknown in unknowns])

    def misfits(self, steps: Values, replication: int) -> list[Values]:
        profile = self._profile_at(steps)
        return [target.misfit(profile, replication) for target in self._targets]

    def slope(self, steps: Values, replication: int, here: Sequence[Values], index: int) -> Values:
        """Return how the misfits move with one unknown. Only targets that show it are simulated."""
        unknown, moved = self._unknowns[index], steps.copy()
        step = STEP if replication % 2 else -STEP
        step *= 1 if self.bounds[0, index] <= steps[index] + step <= self.bounds[1, index] else -1
        moved[index] += step
        profile = self._profile_at(moved)
        there = [
            target.misfit(profile, replication) if unknown.shown_by(target) else misfit
            for target, misfit in zip(self._targets, here, strict=True)
        ]
        return (np.concatenate(there) - np.concatenate(here)) / step

    def _profile_at(self, steps: Values) -> Profile:
        pairs = zip(self._unknowns, steps, strict=True)
        figures = {unknown: Figure(value=unknown.value(at)) for unknown, at in pairs}
        return with_figures(self._profile, figures)


def _tempered(errors: Values) -> Values:
    """Make large errors count in proportion, not squared, so that one odd run can't steer."""
    return np.asarray(np.sign(errors) * np.sqrt(2 * (np.hypot(1, errors) - 1)))


def solve(
    profile: Profile,
    unknowns: Sequence[Unknown],
    targets: Sequence[Target],
    on_progress: Callable[[float], None],
) -> dict[Unknown, Estimate]:
    """Return the estimate of each unknown. The same inputs always give the same result.

    A simulation is chaotic, so an optimiser that trusts each evaluation stalls. Each round instead
    simulates a fresh replication and fits a straight-line stand-in, averaged over recent rounds.
    """
    problem, count = _Problem(profile, unknowns, targets), len(unknowns)
    steps = np.zeros(count)
    slopes: list[Values] = []
    seen: list[tuple[Values, Values]] = []
    for turn in range(ROUNDS):
        here = problem.misfits(steps, turn)
        seen.append((steps, np.concatenate(here)))
        if turn < SLOPE_ROUNDS:
            columns = []
            for index in range(count):
                on_progress(0.9 * (turn + index / count) / SLOPE_ROUNDS)
                columns.append(problem.slope(steps, turn, here, index))
            slopes.append(np.transpose(columns))
        slope = np.mean(slopes[1:] or slopes, axis=0)
        origin = np.mean([misfit - slope @ at for at, misfit in seen[len(seen) // 2 :]], axis=0)
        result = least_squares(_stand_in, steps, bounds=problem.bounds, args=(origin, slope))
        steps = result.x
    errors = np.sqrt(np.diag(np.linalg.inv(result.jac.T @ result.jac)))
    return dict(zip(unknowns, map(Estimate, steps, errors), strict=True))


def _stand_in(steps: Values, origin: Values, slope: Values) -> Values:
    """Return the misfits on a straight line, then each unknown's distance from its prior."""
    return np.append(_tempered(origin + slope @ steps), steps)


def _cost(profile: Profile, targets: Sequence[Target]) -> float:
    return sum(float(np.sum(_tempered(target.misfit(profile, 0)) ** 2)) for target in targets)


def with_submissions(profile: Profile, targets: Sequence[Target]) -> Profile:
    """Set `one_submission` for each model without a kernel list whose runs clearly fit better."""
    for name, model in profile.models.items():
        shown = [target for target in targets if target.sliced and name in target.models]
        whole = {name: model.model_copy(update={"one_submission": True})}
        trial = profile.model_copy(update={"models": profile.models | whole})
        if not model.kernels and _cost(trial, shown) < _cost(profile, shown) - CLEARLY_BETTER:
            profile = trial
    return profile


def likeliest_slice_ms(profile: Profile, targets: Sequence[Target]) -> float:
    """Search for the slice on a grid, since latency moves with it in steps that have no slope."""

    def cost(slice_ms: float) -> float:
        gpu = profile.gpu.model_copy(update={"timeslice_ms": Figure(value=slice_ms)})
        trial = profile.model_copy(update={"gpu": gpu})
        return _cost(trial, targets) + float(np.log(slice_ms / profile.gpu.timeslice_ms.value)) ** 2

    coarse_ms = min(SLICES_MS.tolist(), key=cost)
    return float(min((coarse_ms * np.geomspace(0.85, 1.18, 15)).tolist(), key=cost))

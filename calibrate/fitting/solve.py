"""Finds the figures that fit the targets best, and how sure each is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from ...sim.formats.figure import Figure
from ...sim.formats.profile import Profile
from .targets import Target, Values
from .unknowns import Unknown, with_figures

ROUNDS = 7
STEP = 0.3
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
    """Misfits of all targets, then each figure's distance from its prior."""

    def __init__(self, profile: Profile, unknowns: Sequence[Unknown], targets: Sequence[Target]):
        self._profile, self._unknowns, self._targets = profile, unknowns, targets
        self._shown = np.array([[each.shown_by(target) for each in unknowns] for target in targets])
        self._known: dict[tuple[int, bytes], Values] = {}
        self.bounds = np.transpose([unknown.bounds() for unknown in unknowns])

    def residuals(self, steps: Values) -> Values:
        values = map(Unknown.value, self._unknowns, steps)
        figures = {each: Figure(value=v) for each, v in zip(self._unknowns, values, strict=True)}
        profile = with_figures(self._profile, figures)
        parts = []
        for index, target in enumerate(self._targets):
            key = (index, steps[self._shown[index]].tobytes())  # others can't change this target
            if key not in self._known:
                self._known[key] = _tempered(target.misfit(profile))
            parts.append(self._known[key])
        return np.concatenate([*parts, steps])

    def slopes(self, steps: Values, on_column: Callable[[], None]) -> Values:
        here, columns = self.residuals(steps), []
        for index, unit in enumerate(np.eye(len(steps))):
            step = STEP if steps[index] + STEP <= self.bounds[1, index] else -STEP
            columns.append((self.residuals(steps + step * unit) - here) / step)
            on_column()
        return np.transpose(columns)


def _tempered(errors: Values) -> Values:
    """Make large errors count in proportion, not squared, so that one odd run can't steer."""
    return np.sign(errors) * np.sqrt(2 * (np.sqrt(1 + errors**2) - 1))


def solve(
    profile: Profile,
    unknowns: Sequence[Unknown],
    targets: Sequence[Target],
    on_progress: Callable[[float], None],
) -> dict[Unknown, Estimate]:
    """Return the estimate of each unknown. The same inputs always give the same result."""
    problem = _Problem(profile, unknowns, targets)
    columns = iter(range(1, ROUNDS * len(unknowns) + 1))

    def slopes(steps: Values) -> Values:
        total = ROUNDS * len(unknowns)
        return problem.slopes(steps, lambda: on_progress(next(columns, total) / total))

    result = least_squares(
        lambda moved: problem.residuals(moved - 1),  # the first trust region has the start's size
        np.ones(len(unknowns)),
        lambda moved: slopes(moved - 1),
        bounds=problem.bounds + 1,
        max_nfev=ROUNDS,
        ftol=0.005,
    )
    errors = np.sqrt(np.diag(np.linalg.inv(result.jac.T @ result.jac)))
    return dict(zip(unknowns, map(Estimate, result.x - 1, errors), strict=True))


def _cost(profile: Profile, targets: Sequence[Target]) -> float:
    return sum(float(np.sum(_tempered(target.misfit(profile)) ** 2)) for target in targets)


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

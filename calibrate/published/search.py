"""Finding the parameter values whose simulations come closest to the summary figures."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.stats import qmc

from ...sim.answer.simulate import Result, simulate
from ...sim.board.setup import Setup
from ...sim.formats.load import edit
from ...sim.formats.scenario import Scenario
from .figures import Case, Summary

Vector = NDArray[np.float64]

TRIAL_S = 20
"""The longest simulated time for one trial of one row."""
STEP = 0.05
"""The slope's step, as a share of a parameter's range: wide enough to see past sampling noise."""
STARTS, FINALISTS, ROUNDS = 64, 3, 6
"""Points tried, how many of the best are refined, and the steps that each refinement may take."""
TYPICAL_ERROR = 0.03
"""Errors larger than this count in proportion, not squared, so one odd figure can't rule."""
NO_FIGURE_ERROR = 3.0
"""The error, in logarithms, for a latency that the trial lacks because it is overloaded."""


def changes_for(summary: Summary, case: Case, values: Mapping[str, float]) -> dict[str, float]:
    """Return the scenario keys of one row that the parameters' `values` set."""
    return {
        key: values[name]
        for name, parameter in summary.parameters.items()
        for key in parameter.keys
        if case.takes(key)
    }


def predict(scenario: Scenario | Setup, seed: int, replications: int | None = None) -> Result:
    """Simulate a row, without the extra runs that only a reader needs."""
    return simulate(scenario, seed=seed, replications=replications, ranges=False, unlocked=False)


@dataclass
class Search:
    """Least squares over the unit cube that the parameters' ranges span."""

    summary: Summary
    on_trial: Callable[[], None] = lambda: None
    _trials: dict[tuple[int, tuple[float, ...]], list[float]] = field(default_factory=dict)

    @property
    def most_trials(self) -> int:
        """A bound on how often `best` calls `on_trial`."""
        return STARTS + FINALISTS + (FINALISTS + 1) * ROUNDS * (len(self.summary.parameters) + 2)

    def values(self, point: Vector) -> dict[str, float]:
        """Return the parameters at a point of the cube, by name."""
        return {
            name: float(p.range[0] + share * (p.range[1] - p.range[0]))
            for (name, p), share in zip(self.summary.parameters.items(), point, strict=True)
        }

    def errors(self, point: Vector, rows: Sequence[int]) -> Vector:
        """Return log(predicted / seen) for every figure of the given rows."""
        self.on_trial()
        return np.array([error for row in rows for error in self._row_errors(point, row)])

    def slopes(self, point: Vector, rows: Sequence[int]) -> Vector:
        """Return the Jacobian of `errors`."""
        steps = np.diag(np.where(point + STEP > 1, -STEP, STEP))
        here = self.errors(point, rows)
        return np.column_stack([(self.errors(point + s, rows) - here) / s.sum() for s in steps])

    def best(self, rows: Sequence[int]) -> Vector:
        """Return the point that fits `rows` best. No other row has a say, even in the start."""

        def misfit(point: Vector) -> float:
            return float(np.abs(self.errors(point, rows)).sum())

        starts = sorted(qmc.Sobol(len(self.summary.parameters), seed=0).random(STARTS), key=misfit)
        finalists = [self._descend(start, rows) for start in starts[:FINALISTS]]
        return self._descend(min(finalists, key=misfit), rows)

    def _descend(self, start: Vector, rows: Sequence[int]) -> Vector:
        found = least_squares(
            self.errors,
            start,
            self.slopes,
            bounds=(0, 1),
            args=(rows,),
            loss="soft_l1",
            f_scale=TYPICAL_ERROR,
            xtol=1e-3,
            ftol=1e-3,
            max_nfev=ROUNDS,
        )
        return np.asarray(found.x)

    def _row_errors(self, point: Vector, row: int) -> list[float]:
        case = self.summary.cases[row]
        changes = changes_for(self.summary, case, self.values(point))
        trial = (row, tuple(changes.values()))
        if trial not in self._trials:
            shortened = {"duration_s": min(case.scenario.duration_s, TRIAL_S)}
            result = predict(edit(case.scenario, changes | shortened), seed=1, replications=1)
            self._trials[trial] = [
                math.log(predicted / seen) if predicted else NO_FIGURE_ERROR
                for (entry, metric), seen in case.figures.items()
                for predicted in [getattr(result[entry], metric)]
            ]
        return self._trials[trial]

"""Find the largest step that fits, when a smaller one need not.

A fixed batch fills too slowly for few cameras, a muxer waits for cameras that are not there, and
an unlocked GPU speeds up under load. Only saturation is monotonic. So cheap screens find where the
board saturates and walk down from there, and full checks then settle the edge.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Test = Callable[[int], bool]
Stress = Callable[[int], float]
"""How near a step's worst target is to its limit: at most 1 where it fits."""

NEAR = 1.1
"""A step whose screen is within this of its targets may yet pass a full check."""
FAR = 6
"""A step whose screen is beyond this cannot."""

BLUR = 0.02
"""Screens cannot place an edge more finely than this share of the step."""

_RUNG = 0.07  # the walk's stride, as a share of the step
_MOST_ISLANDS = 3
_MOST_BIAS = 1.8
_GUIDED = 2  # full checks that the screens aim, before plain bisection takes over


@dataclass(frozen=True)
class Screens:
    """Cheap, slightly noisy answers about steps 1 to `last`."""

    stress: Stress
    saturated: Test
    last: int

    def fits(self, step: int) -> bool:
        """Return whether a step seems to fit."""
        return self.stress(step) <= 1


def edge(holds: Test, start: int, last: int, reach: float, blur: float = 0) -> int:
    """Return a step near `start` that holds while the next does not; 0 if none is found below.

    The first stride is `reach` of `start`. Strides double from the third on, then are halved,
    until the step that fails is within the share `blur` of the one that holds.
    """
    if last < 1:
        return 0
    start = min(max(start, 1), last)
    strides = _strides(max(1, int(start * reach)))
    low, high = (start, last + 1) if holds(start) else (0, start)
    rising = low > 0
    while high - low > 1:
        step = min(low + next(strides), last) if rising else max(high - next(strides), 1)
        low, high = (step, high) if holds(step) else (low, step)
        if (low == step) != rising:
            break
    while high - low > max(1, low * blur):
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def _strides(first: int) -> Iterator[int]:
    yield first
    while True:
        yield first
        first *= 2


def estimate(screens: Screens, guess: int) -> tuple[int, list[int]]:
    """Return the largest step that seems to fit, or 0, and the screened steps above it."""
    roomy = edge(lambda s: not screens.saturated(s), guess, screens.last, 0.15, _RUNG)
    step = min(roomy + max(2, int(roomy * _RUNG)), screens.last)
    above: list[int] = []
    while step >= 1 and not screens.fits(step):
        above.append(step)
        step -= max(1, int(step * _RUNG))
    if step < 1:
        return 0, above
    last = above[-1] - 1 if above else screens.last
    return edge(screens.fits, step, last, _RUNG / 2, BLUR), above


def settle(screens: Screens, truth: Stress, start: int, doubt: float, floor: int = 0) -> int:
    """Return a step near `start` at which the costly `truth` is at most 1, or else `floor`.

    Each answer corrects the screens' bias, and they then say where to ask next. The step above
    the result has failed, or has a corrected screen beyond `doubt`.
    """
    low, high = floor, screens.last + 1
    step = min(max(start, floor + 1), screens.last)
    strides = _strides(max(1, step // 100))
    for asked in itertools.count():
        stress = truth(step)
        low, high = (step, high) if stress <= 1 else (low, step)
        bias = bias_of(stress, screens.stress(step))
        if high - low == 1 or (low == step and screens.stress(step + 1) * bias > doubt):
            break
        # Screens that mislead must not slow the search to a crawl.
        least = next(strides) if asked else 1
        if asked > _GUIDED and low and high <= screens.last:
            step = (low + high) // 2
        elif low == step:
            step = min(max(_aim(screens, bias, step), low + least), high - 1)
        else:
            step = max(min(_aim(screens, bias, step) or high, high - least), low + 1)
    return low


def bias_of(true: float, screened: float) -> float:
    """Return the factor that corrects screens near a step whose true stress is known."""
    comparable = 0 < screened < math.inf and 1 / _MOST_BIAS <= true / screened <= _MOST_BIAS
    return true / screened if comparable else 1.0  # past a cliff, the ratio says nothing


def _aim(screens: Screens, bias: float, near: int) -> int:
    return edge(lambda step: screens.stress(step) * bias <= 1, near, screens.last, BLUR, BLUR)


def largest(screens: Screens, truth: Stress, guess: int, doubt: float = math.inf) -> int:
    """Return the largest step at which the costly `truth` is at most 1; 0 if there is none."""
    start, above = estimate(screens, guess)
    start = start or min(above, key=screens.stress)
    best = settle(screens, truth, start, doubt) if screens.stress(start) <= doubt else 0
    for _ in range(_MOST_ISLANDS):
        bias = bias_of(truth(best), screens.stress(best)) if best else 1.0
        others = {*above, best + 2, start * 3 // 4, start // 2}
        beyond = (step for step in others if best + 2 <= step <= screens.last)
        near = [s for s in sorted(beyond) if screens.stress(s) * bias <= NEAR]
        likeliest = sorted(near, key=screens.stress)[:_MOST_ISLANDS]
        island = next((step for step in likeliest if truth(step) <= 1), None)
        if island is None:
            break
        best = settle(screens, truth, island, doubt)
    return best

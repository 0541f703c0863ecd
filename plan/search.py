"""Find the largest step that fits, when a smaller one need not.

A fixed batch fills too slowly for few cameras, a muxer waits for cameras that are not there, and
an unlocked GPU speeds up under load. Only saturation is monotonic. So cheap screens find where the
board saturates and walk down from there, and full checks then settle the edge.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

Test = Callable[[int], bool]

NEAR = 1.15
"""A step whose screen is within this of its targets may yet pass a full check."""
FAR = 1.6
"""A step whose screen is beyond this cannot."""

_RUNG = 0.07  # the walk's stride, as a share of the step
_MOST_ISLANDS = 4


@dataclass(frozen=True)
class Screens:
    """Cheap, slightly noisy answers about steps 1 to `last`."""

    stress: Callable[[int], float]
    """At most 1 where the step seems to fit."""
    saturated: Test
    last: int

    def fits(self, step: int) -> bool:
        """Return whether a step seems to fit."""
        return self.stress(step) <= 1


def edge(holds: Test, start: int, last: int, reach: float = 0.1) -> int:
    """Return a step near `start` that holds while the next does not; 0 if none is found below.

    The first stride is `reach` of `start`. Strides double from the third on, then are halved.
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
    while high - low > 1:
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
    step = min(edge(lambda s: not screens.saturated(s), guess, screens.last) + 2, screens.last)
    above: list[int] = []
    while step >= 1 and not screens.fits(step):
        above.append(step)
        step -= max(1, int(step * _RUNG))
    if step < 1:
        return 0, above
    return edge(screens.fits, step, above[-1] - 1 if above else screens.last, _RUNG / 2), above


def largest(screens: Screens, holds: Test, guess: int) -> int:
    """Return the largest step at which `holds`, the costly truth; 0 if there is none."""

    def worth_it(step: int) -> bool:
        return screens.stress(step) <= FAR and holds(step)

    start, above = estimate(screens, guess)
    best = edge(worth_it, start or min(above, key=screens.stress), screens.last, 0.02)
    for _ in range(_MOST_ISLANDS):
        beyond = {*above, best + 2} - set(range(best + 2))
        near = (s for s in beyond if s <= screens.last and screens.stress(s) <= NEAR)
        island = next(filter(holds, sorted(near, key=screens.stress)[:_MOST_ISLANDS]), None)
        if island is None:
            break
        best = edge(worth_it, island, screens.last, 0.02)
    return best

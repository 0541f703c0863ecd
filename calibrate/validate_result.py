"""What `validate` returns: each run's errors, and their summary for each sharing mode."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..analysis.records import EntryMetrics
from ..analysis.wording import counted, some
from ..formats.display import Displayable, flat_row
from ..formats.fields import Sharing
from ..sim.system.setup import Setup
from .repeats import repeat_errors
from .score import Metric, Pair

Standing = Literal["held out", "fitted", "repeat of a fitted run"]

_LEAST_COVERAGE = 0.85  # what ranges are meant to hold
_CHANCE = 0.01
METRICS: tuple[Metric, ...] = ("fps", "p50_ms", "p99_ms")


@dataclass(frozen=True)
class Errors:
    """The sizes of some relative errors, as shares. Infinite where an overload was misjudged."""

    count: int
    median: float
    p90: float
    worst: float

    @staticmethod
    def of(errors: Iterable[float | None]) -> "Errors | None":
        """Summarise the errors that are not None; None if there are none."""
        sizes = [abs(error) for error in errors if error is not None]
        return (
            Errors(len(sizes), *(_percentile(sizes, p) for p in (50, 90, 100))) if sizes else None
        )


@dataclass(frozen=True)
class RunScore:
    """One measured run beside its prediction."""

    name: str
    path: Path
    setup: Setup
    standing: Standing
    """Only `held out` runs count towards accuracy."""
    workload: str
    """The same for runs that repeat one another."""
    entries: tuple[Pair, ...]
    """Those that test the profile: see `score.entries_on_device`."""
    baseline: tuple[Pair, ...]
    """The same entries, predicted by a plain FIFO queue. Empty unless the run is held out."""
    cautions: tuple[str, ...]

    @property
    def device(self) -> str:
        """The name of the profile that predicted it."""
        return self.setup.profile.name

    @property
    def sharing(self) -> Sharing:
        """The run's sharing mode."""
        return self.setup.scenario.sharing


@dataclass(frozen=True)
class Summary:
    """Accuracy on the held-out runs of one device and sharing mode. Each entry counts once."""

    device: str
    sharing: Sharing
    runs: int
    entries: int
    fps: Errors | None
    p50: Errors | None
    p99: Errors | None
    baseline_p99: Errors | None
    repeat_p99: Errors | None
    """Between repeats of one scenario, fitted or not: no prediction can do much better."""
    range_coverage: float | None
    """The share of entries whose measured P99 lies in the predicted range."""
    ranges_too_narrow: bool
    """Whether the ranges held fewer than chance explains."""
    range_width: float | None
    """The median of the ranges' widths, each as a share of the predicted P99."""

    @property
    def median_error(self) -> float:
        """What the tolerance applies to: the larger of the median P99 and fps errors."""
        return max((errors.median for errors in (self.p99, self.fps) if errors), default=0.0)


@dataclass(frozen=True, repr=False)
class Validation(Displayable):
    """Predicted against measured. Errors are shares: 0.02 is 2%."""

    runs: tuple[RunScore, ...]
    left_out: Mapping[Path, str]
    """Why each run that was not predicted at all was not."""
    tolerance: float
    seed: int

    @property
    def held_out(self) -> list[RunScore]:
        """The runs that the profile has not seen, in any repeat."""
        return [run for run in self.runs if run.standing == "held out"]

    @property
    def summaries(self) -> list[Summary]:
        """One for each device and sharing mode that has held-out runs."""
        groups = sorted({(run.device, run.sharing) for run in self.held_out}, key=_table_order)
        return [
            summarise([run for run in self.runs if (run.device, run.sharing) == group])
            for group in groups
        ]

    @property
    def missed(self) -> bool:
        """Whether some sharing mode's median error is past the tolerance."""
        return any(summary.median_error > self.tolerance for summary in self.summaries)

    @property
    def overconfident(self) -> list[Summary]:
        """The sharing modes whose ranges are too narrow."""
        return [summary for summary in self.summaries if summary.ranges_too_narrow]

    @property
    def notes(self) -> list[str]:
        """Each caution once, led by the runs that it applies to, and each run left out."""
        names: dict[str, list[str]] = {}
        for run in self.runs:
            for caution in run.cautions:
                names.setdefault(caution, []).append(run.name)
        for path, reason in self.left_out.items():
            names.setdefault(f"left out, since it was {reason}", []).append(str(path))
        return [f"{some(runs)}: {text}." for text, runs in names.items()]

    @property
    def headline(self) -> str:
        """The median P99 error on held-out runs, and whether the tolerance is met."""
        held_out = self.held_out
        if not held_out:
            return (
                "No accuracy to report: the profile was fitted to every one of these runs, or to a"
                " repeat of it. Measure another scenario with `jetplan run`, and validate that."
            )
        p99 = Errors.of(pair.error("p99_ms") for run in held_out for pair in run.entries)
        found = f"median P99 error {error_text(p99.median)}" if p99 else "no P99 to compare"
        past = [s for s in self.summaries if s.median_error > self.tolerance]
        modes = ", ".join(dict.fromkeys(summary.sharing for summary in past))
        verdict = f"missed under {modes}" if past else "met"
        runs = counted(len(held_out), "held-out run")
        text = f"On {runs}: {found}. The tolerance of {self.tolerance * 100:g}% is {verdict}."
        for summary in self.overconfident:
            text += (
                f" Under {summary.sharing} the ranges held only {summary.range_coverage:.0%} of the"
                " measured P99s, so don't rely on a close call."
            )
        return text

    def data_rows(self) -> list[dict[str, Any]]:
        """Return a row for each entry of each run."""
        rows = []
        for run in map(_run_dict, self.runs):
            shared = {key: run[key] for key in ("path", "device", "sharing", "standing")}
            for entry in run["streams"]:
                own = flat_row(entry, nested=("measured", "predicted", "error", "baseline"))
                rows.append({"run": run["name"], **shared, **own})
        return rows

    def rows(self) -> list[dict[str, object]]:
        """Return each summary as text, keyed by heading."""
        return [_summary_row(summary) for summary in self.summaries]

    def to_dict(self) -> dict[str, Any]:
        """Return the document that `--json` prints. An infinite figure is null there."""
        return {
            "summary": [asdict(summary) for summary in self.summaries],
            "headline": self.headline,
            "tolerance": self.tolerance,
            "within_tolerance": not self.missed if self.held_out else None,
            "runs": [_run_dict(run) for run in self.runs],
            "left_out": [{"path": str(p), "reason": why} for p, why in self.left_out.items()],
            "notes": self.notes,
            "seed": self.seed,
        }


def summarise(runs: Sequence[RunScore]) -> Summary:
    """Summarise runs, of which at least one is held out. The first names the device and mode."""
    held_out = [run for run in runs if run.standing == "held out"]
    pairs = [pair for run in held_out for pair in run.entries]
    repeats: dict[tuple[str, str], list[list[EntryMetrics]]] = {}
    for run in runs:
        measured = [pair.measured for pair in run.entries]
        repeats.setdefault((run.device, run.workload), []).append(measured)
    covered = [pair.in_range for pair in pairs if pair.in_range is not None]
    widths = [pair.range_width for pair in pairs if pair.range_width is not None]
    fps, p50, p99 = (Errors.of(pair.error(metric) for pair in pairs) for metric in METRICS)
    return Summary(
        device=runs[0].device,
        sharing=runs[0].sharing,
        runs=len(held_out),
        entries=len(pairs),
        fps=fps,
        p50=p50,
        p99=p99,
        baseline_p99=Errors.of(pair.error("p99_ms") for run in held_out for pair in run.baseline),
        repeat_p99=Errors.of(error for same in repeats.values() for error in repeat_errors(same)),
        range_coverage=sum(covered) / len(covered) if covered else None,
        ranges_too_narrow=_too_few(sum(covered), len(covered)),
        range_width=_percentile(widths, 50) if widths else None,
    )


def _too_few(held: int, ranges: int) -> bool:
    from scipy.special import bdtr  # the binomial distribution; slow to import

    return bool(ranges and bdtr(held, ranges, _LEAST_COVERAGE) < _CHANCE)


def error_text(error: float | None, signed: bool = False) -> str:
    """Return a relative error as a percentage. A misjudged overload has no size."""
    if error is None:
        return "-"
    if math.isinf(error):
        return "unbounded"
    sign = "+" if signed else ""
    decimals = 1 if abs(error) < 0.9995 else 0
    rounded = round(error, 3) + 0.0  # adding zero turns -0.0 into 0.0
    return f"{rounded:{sign}.{decimals}%}"


def _percentile(values: Sequence[float], percent: float) -> float:
    """Return NumPy's default percentile, which is infinite once it touches an infinite value."""
    if math.isinf(np.percentile(values, percent, method="higher")):
        return math.inf
    return float(np.percentile(np.nan_to_num(values), percent))


def _table_order(group: tuple[str, Sharing]) -> tuple[str, bool, str]:
    return group[0], group[1] != "time-slicing", group[1]


def _summary_row(summary: Summary) -> dict[str, object]:
    def figure(errors: Errors | None, which: str = "median") -> str:
        return error_text(getattr(errors, which) if errors else None)

    return {
        "Device": summary.device,
        "Sharing": summary.sharing,
        "Entries": summary.entries,
        "P99 error, median": figure(summary.p99),
        "90th percentile": figure(summary.p99, "p90"),
        "Worst": figure(summary.p99, "worst"),
        "fps error, 90th percentile": figure(summary.fps, "p90"),
        "Repeat noise, median": figure(summary.repeat_p99),
        "FIFO baseline, median": figure(summary.baseline_p99),
        "In range": error_text(summary.range_coverage),
    }


def _figures(metrics: EntryMetrics) -> dict[str, Any]:
    names = (*METRICS, "overloaded", "lag_growth_ms_per_s", "samples")
    return {name: getattr(metrics, name) for name in names}


def _entry_dict(pair: Pair, baseline: Pair | None) -> dict[str, Any]:
    span = pair.predicted.range
    return {
        "name": pair.measured.name,
        "model": pair.measured.model,
        "measured": _figures(pair.measured),
        "predicted": _figures(pair.predicted),
        "error": {metric.removesuffix("_ms"): pair.error(metric) for metric in METRICS},
        "p99_range_ms": span and [span.p99_low_ms, span.p99_high_ms],
        "in_range": pair.in_range,
        "baseline": baseline and _figures(baseline.predicted),
    }


def _run_dict(run: RunScore) -> dict[str, Any]:
    baselines = run.baseline or [None] * len(run.entries)
    return {
        "name": run.name,
        "path": str(run.path),
        "device": run.device,
        "sharing": run.sharing,
        "standing": run.standing,
        "streams": list(map(_entry_dict, run.entries, baselines)),
        "cautions": list(run.cautions),
    }

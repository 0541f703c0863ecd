"""Score the measured runs in this folder under each kind of calibration."""

import json
import math
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import yaml
from jetplan.calibrate.validate import validate
from jetplan.calibrate.validate_result import Errors, RunScore, Summary, Validation, summarise
from jetplan.formats.load import load_profile
from jetplan.formats.profile import Profile
from jetplan.formats.runs import SCENARIO_FILE
from jetplan.formats.write import to_yaml
from jetplan.interop.importer.combine import import_files

HERE = Path(__file__).parent
LIMITS = HERE / "accuracy-limits.json"
DEVICES = ("h100", "h100-8sm")
FULL, NO_KERNELS, SOLO = CALIBRATIONS = ("Full", "No kernel lists", "Solo latency alone")
FIRST_SCORED = 6
"""Workloads before this one are for fitting and for tuning the ranges."""
NOISY_MODEL = "mlp-8192"
"""Its time alone wanders by over 10% under load, so the target for urgent streams leaves it out."""

TARGETS = {"p99_median": 0.01, "p99_p90": 0.04, "urgent_worst": 0.12, "fps_p90": 0.02}
NO_KERNELS_TARGET = 0.05
ULTRALYTICS = HERE / "ultralytics"
HELD_OUT_TARGETS = {
    "h100-8sm-new-graphs": (0.01, 0.04),
    "h100-8sm-new-graphs-2": (0.01, 0.04),
    "h100-8sm-new-launches": (0.02, 0.06),
    "h100-8sm-new-launches-2": (0.02, 0.06),
    ULTRALYTICS.name: (0.05, 0.15),
}
"""For the median and the 90th percentile of a set's P99 errors, over all sharing modes."""
RUNNER_TARGETS = {"h100-8sm-calibrated": 0.04, "h100-8sm-pipelines": 0.05}
"""For the median alone."""
GRAPHS = HERE / "h100-8sm-graphs"
GRAPH_TARGETS = {"p99_median": 0.03, "p99_p90": 0.08}
"""For the end-to-end entries of `GRAPHS`, over all sharing modes."""
COVERAGE_TARGET = 0.9
_SLACK, _LEAST_SLACK = 1.2, 0.003  # for another NumPy's random numbers and rounding
_COVERAGE_SLACK = 0.07
RANGES_TESTED = "h100-8sm"
"""Ranges take most of the time, so the tests check them on this device alone."""


@dataclass(frozen=True)
class Score:
    """One device and sharing mode under one calibration, on the scored workloads."""

    summary: Summary
    runs: Sequence[RunScore]

    @property
    def figures(self) -> dict[str, float | None]:
        """The figures that `TARGETS` names. None where no entry is of that kind."""
        steady = (run for run in self.runs if NOISY_MODEL not in run.setup.profile.models)
        p99, fps = self.summary.p99, self.summary.fps
        return {
            "p99_median": p99.median if p99 else None,
            "p99_p90": p99.p90 if p99 else None,
            "urgent_worst": _worst_urgent(steady),
            "fps_p90": fps.p90 if fps else None,
        }

    @property
    def worst_urgent(self) -> float | None:
        """The worst P99 error at high priority, beside the noisy model too."""
        return _worst_urgent(self.runs)


def workloads(device: str, scored: bool) -> list[Path]:
    """Return the device's mixed runs that are scored, or else those that may be fitted."""
    runs = sorted((HERE / device / "mixes").iterdir())
    return [run for run in runs if _is_scored(run) == scored]


def profile_for(device: str, calibration: str) -> Profile:
    """Return the bundled profile, or fit a cheaper one. None sees a scored workload."""
    if calibration == FULL:
        return load_profile(device)
    from jetplan.calibrate.fit import fit

    folders = [HERE / device / "solo"]
    if calibration == NO_KERNELS:
        folders += [HERE / device / "self", *workloads(device, scored=False)]
    return fit(
        folders, name=device, use_kernels=False, use_probes=calibration == NO_KERNELS
    ).profile


def check(device: str, profile: Profile) -> Validation:
    """Validate the device's mixes. The early workloads only add to the repeat noise."""
    result = validate(HERE / device / "mixes", profile)
    seen = [run.name for run in result.runs if _is_scored(run.path) and run.standing != "held out"]
    if seen or result.left_out:
        raise SystemExit(f"{device}: can't score {[*seen, *result.left_out]}")
    runs = (run if _is_scored(run.path) else replace(run, standing="fitted") for run in result.runs)
    return replace(result, runs=tuple(runs))


def scores(result: Validation) -> list[Score]:
    """Return the result's summaries, each with its held-out runs."""
    return [
        Score(summary, [run for run in result.held_out if run.sharing == summary.sharing])
        for summary in result.summaries
    ]


def runner_sets() -> list[Path]:
    """Return the folders of runs made by `jetplan run`, each with the profile fitted beside it."""
    return [*sorted(path.parent for path in HERE.glob("*/profile.yaml")), ULTRALYTICS]


def from_console_logs(folder: Path, scratch: Path) -> Validation:
    """Validate an application's runs, with each network as `jetplan import` reads its log."""
    imported = {
        log.stem: import_files(log, device="h100-8sm").scenario for log in folder.glob("logs/*.log")
    }
    for run in folder.glob("mixes/*"):
        copy = shutil.copytree(run, scratch / run.name)
        keys = yaml.safe_load((run / SCENARIO_FILE).read_text(encoding="utf-8"))
        keys["models"] = {}
        for entry in keys["streams"]:
            logged = yaml.safe_load(to_yaml(imported[entry["model"]]))
            (keys["models"][entry["model"]],) = logged["models"].values()
            entry.update(logged["streams"][0] | entry)
        (copy / SCENARIO_FILE).write_text(yaml.safe_dump(keys), encoding="utf-8")
    return validate(scratch)


def end_to_end(result: Validation) -> Validation:
    """Return the result for the entries that feed no other."""
    return replace(result, runs=tuple(map(_last_entries, result.runs)))


def graph_figures(result: Validation) -> dict[str, float]:
    """Return the figures that `GRAPH_TARGETS` names."""
    p99 = summarise(end_to_end(result).runs).p99
    assert p99
    return {"p99_median": p99.median, "p99_p90": p99.p90}


def write_limits(full: Sequence[Score], graphs: Validation) -> None:
    """Tighten the limits that the tests hold the errors to: to today's, with a little slack."""
    limits = json.loads(LIMITS.read_text(encoding="utf-8"))
    for score in full:
        own = limits["errors"].setdefault(score.summary.device, {})
        _tighten(own.setdefault(score.summary.sharing, {}), score.figures)
    _tighten(limits.setdefault("graphs", dict(GRAPH_TARGETS)), graph_figures(graphs))
    runs = [run for score in full if score.summary.device == RANGES_TESTED for run in score.runs]
    summary = summarise(runs)
    assert summary.range_coverage and summary.range_width
    ranges = limits["ranges"]
    coverage = round(summary.range_coverage - _COVERAGE_SLACK, 2)
    ranges["least_coverage"] = max(ranges["least_coverage"], coverage)
    ranges["most_width"] = min(ranges["most_width"], round(summary.range_width * _SLACK, 4))
    LIMITS.write_text(json.dumps(limits, indent=2) + "\n", encoding="utf-8")


def _tighten(limits: dict[str, float], errors: Mapping[str, float | None]) -> None:
    for name, error in errors.items():
        if error is not None and math.isfinite(error):
            limit = round(error * _SLACK + _LEAST_SLACK, 4)
            limits[name] = min(limits.get(name, limit), limit)


def _last_entries(run: RunScore) -> RunScore:
    entries = run.setup.scenario.streams
    feeding = {name for entry in entries for name in (*entry.upstream, *entry.latest)}
    return replace(
        run,
        entries=tuple(pair for pair in run.entries if pair.measured.name not in feeding),
        baseline=tuple(pair for pair in run.baseline if pair.measured.name not in feeding),
    )


def _is_scored(run: Path) -> bool:
    return int(run.name.partition("-")[0]) >= FIRST_SCORED


def _worst_urgent(runs: Iterable[RunScore]) -> float | None:
    errors = Errors.of(
        pair.error("p99_ms")
        for run in runs
        for entry, pair in zip(run.setup.scenario.streams, run.entries, strict=True)
        if entry.priority == "high"
    )
    return errors.worst if errors else None

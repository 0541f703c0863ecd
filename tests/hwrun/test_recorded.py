"""The targets that the runs made on a real GPU must keep meeting."""

import runpy
import statistics

import pytest
from jetplan.calibrate.validate import validate
from jetplan.calibrate.validate_result import Errors


@pytest.mark.parametrize(
    "runs, target", [("h100-8sm-calibrated/runs/fresh", 0.04), ("h100-8sm-pipelines", 0.05)]
)
def test_the_calibrated_profile_predicts_runs_that_it_has_not_seen(repo, runs, target):
    result = validate(repo / "validation" / runs, ranges=False)
    assert len(result.held_out) == len(result.runs) >= 9
    errors = Errors.of(pair.error("p99_ms") for run in result.runs for pair in run.entries)
    assert errors.median <= target


def test_the_runner_agrees_with_the_earlier_recordings(repo, monkeypatch):
    monkeypatch.syspath_prepend(repo / "validation/gpu")
    differences = runpy.run_path(str(repo / "validation/gpu/rerun.py"))["differences"]
    reruns = repo / "validation/gpu/reruns"
    recorded = [repo / "validation/h100-8sm/mixes" / run.name for run in reruns.iterdir()]
    assert len(recorded) >= 12
    assert statistics.median(map(abs, differences(recorded, reruns).values())) <= 0.03

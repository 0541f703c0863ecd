"""Known figures lie inside the fit's ranges, and a model that is wrong measures nothing."""

from dataclasses import replace

import numpy as np
from jetplan.analysis.parameters import parameters
from jetplan.calibrate.fit import fit
from jetplan.calibrate.validate import validate
from jetplan.formats.load import load_profile
from jetplan.formats.runs import read_run, write_run
from pytest import approx, mark

SLICING = ("timeslice_ms", "context_switch_us", "idle_switch_us")


def record_sliced(record, **keys):
    folders = [record(f"{m}-x2", {"model": m, "count": 2}, **keys) for m in ("big", "small")]
    cameras = {"model": "big", "fps": 90}, {"model": "small", "fps": 211}
    return [*folders, record("mix", *cameras, duration_s=1, **keys)]


@mark.parametrize("truth", [(1.1, 220, 90), (1.6, 140, 200), (2.8, 100, 200)])
def test_the_slice_and_the_switches_are_recovered_inside_their_ranges(runs, record, truth):
    record_sliced(record, truth=dict(zip(SLICING, truth, strict=True)))
    result = fit(runs)
    figures = [getattr(result.profile.gpu, key) for key in SLICING]
    for figure, true in zip(figures, truth, strict=True):
        assert figure.range[0] < true < figure.range[1]
    if truth[0] < 2:  # `big` meets a longer slice only once an inference, which hardly shows it
        assert (figures[0].source, figures[0].value) == ("measured", approx(truth[0], rel=0.05))
    assert (result.unexplained, result.profile.p99_error) == ([], {})
    for model in result.profile.models.values():
        assert model.time_scale.range[0] < 1 < model.time_scale.range[1]


def test_a_slice_that_no_kernel_outlasts_is_not_measured(runs, record):
    record("small-x2", {"model": "small", "count": 2}, truth={"timeslice_ms": 4})
    found = fit(runs).profile.gpu.timeslice_ms
    assert (found.source, found.value) == ("assumed", 2)
    assert found.range[0] < 4 < found.range[1]


def with_stalls(folder):
    """Rewrite a run as if the whole board stood still for 3 ms in every 10."""
    run = read_run(folder)

    def stalled(times_ms):
        return times_ms + 3 * np.floor(times_ms / 7)

    times = {key: stalled(getattr(run.frames, key)) for key in ("arrival_ms", "start_ms", "end_ms")}
    write_run(folder, run.scenario, replace(run.frames, **times), force=True)


def with_overlap(folder):
    """Relabel a run in one process as time-sliced: a board whose contexts run side by side."""
    run = read_run(folder)
    scenario = run.scenario.model_copy(update={"sharing": "time-slicing"})
    write_run(folder, scenario, run.frames, force=True)


@mark.parametrize(
    ("sharing", "mechanism"), [("time-slicing", with_stalls), ("single-process", with_overlap)]
)
def test_runs_of_another_mechanism_are_reported_and_widen_the_ranges(
    runs, record, cli, tmp_path, sharing, mechanism
):
    folders = [
        record(f"{model}-x{count}", {"model": model, "count": count}, sharing=sharing)
        for model, count in (("big", 2), ("small", 2), ("small", 4))
    ]
    held_out = record("../small-x3", {"model": "small", "count": 3}, sharing=sharing)
    for folder in (*folders, held_out):
        mechanism(folder)
    done = cli("calibrate", runs, "-o", tmp_path / "rig.yaml")
    assert "Under time-slicing the model does not explain" in " ".join(done.err.split())
    profile = load_profile(tmp_path / "rig.yaml")
    assert "the fit misses" in profile.description
    fitted = [each.figure(profile) for each in parameters(profile) if each.path[0] == "gpu"]
    assert not [figure for figure in fitted if figure and figure.source == "measured"]
    assert profile.p99_error["mps"].source == "assumed"
    assert validate(held_out, profile).runs[0].entries[0].in_range


def test_throttled_runs_are_named(record, runs):
    assert not any("throttled" in line for line in fit(runs).undetermined)
    record("hot", {"model": "big", "fps": 100}, machine={"throttled": ["heat"]})
    assert "throttled (heat) in 1 of 3 runs, such as hot" in "".join(fit(runs).undetermined)

"""Telling a host's pace, its rests and its wake-ups from its drift between runs."""

from dataclasses import replace

import pytest
from jetplan.calibrate.measured.host_pace import host_pace
from jetplan.calibrate.measured.launches import with_host
from jetplan.formats.load import parse_scenario
from jetplan.formats.model import Model
from jetplan.formats.profile import Profile
from jetplan.formats.runs import read_run, write_run
from jetplan.sim.engine.run import run
from jetplan.sim.system.setup import resolve
from pytest import approx

LOOP = {"fps": "max"}
BURSTS = {"fps": 40, "arrivals": "poisson"}
THREADS = {"count": 3, "fps": 17, "arrivals": "poisson"}


@pytest.fixture
def record(tmp_path):
    """Simulate a host that launches in 4 ms times `drift`, with kernels that take next to none."""

    def write(entry, drift=1.0, sharing="time-slicing", duration_s=6):
        model = {"latency_ms": 4 * drift, "launch_ratio": 50, "kernel_count": 400}
        model |= {"cold_launch": 0.15, "woken_launch": 0.25, "crowded_launch": 0.2}
        model |= {"launch_lock": 0.9}
        device = Profile(name="rig", sms=8, models={"m": model})
        keys = {"device": "rig", "sharing": sharing, "warmup_s": 0.1, "duration_s": duration_s}
        scenario = parse_scenario(keys | {"streams": [{"name": "e", "model": "m"} | entry]})
        frames = run(resolve(scenario, device)).frames
        waking_ms = 0.3 * 0.25 * 4 * drift * (sharing == "single-process")
        frames = replace(frames, extra={"launch_ms": frames.end_ms - frames.start_ms - waking_ms})
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        write_run(folder, scenario, frames, None)
        return read_run(folder)

    return write


def test_rests_within_a_run_show_their_cost_whatever_the_drift(record):
    runs = [record(LOOP, 1.05), record({"fps": 30}, 0.95)]  # these alone would hide it
    runs += [record(BURSTS, drift) for drift in (0.97, 1, 1.03)]
    pace = host_pace({"m": 1}, runs)
    assert pace.launch_ms["m"] == approx(4, rel=0.02)
    assert pace.slowdowns["cold_launch"].value == approx(0.15, abs=0.04)
    assert list(pace.slowdowns) == ["cold_launch"]


def test_launches_that_met_no_other_show_the_cost_of_being_woken(record):
    runs = [record(LOOP), record(BURSTS), record(THREADS, sharing="single-process")]
    assert host_pace({"m": 1}, runs).slowdowns["woken_launch"].value == approx(0.25, abs=0.02)


def test_a_host_that_other_processes_slow_keeps_its_time_alone(record):
    runs = [record(LOOP), record(BURSTS), *(record(BURSTS | {"count": n}) for n in (2, 3, 4, 5))]
    runs.append(record(LOOP | {"count": 2}, drift=1.3))  # two that shared a core
    pace = host_pace({"m": 1}, runs)
    assert pace.launch_ms["m"] == approx(4, rel=0.025)
    assert pace.slowdowns["crowded_launch"].value == approx(0.2, abs=0.04)


def test_a_host_that_drifts_more_gets_a_wider_range(record):
    steady, drifting = (
        host_pace({"m": 1}, [record(BURSTS, 1 + step * n) for n in (-2, -1, 0, 1, 2)])
        for step in (0, 0.05)
    )
    steady, drifting = steady.slowdowns["cold_launch"], drifting.slowdowns["cold_launch"]
    assert drifting.range[1] - drifting.value > 1.5 * (steady.range[1] - steady.value)
    assert (steady.source, drifting.source) == ("measured", "assumed")


def test_a_loop_says_nothing_of_rests_and_a_few_frames_nothing_at_all(record):
    assert host_pace({"m": 1}, [record(LOOP)]).slowdowns == {}
    assert host_pace({"m": 1}, [record({"fps": 3}, duration_s=1)]).launch_ms == {}


def test_only_the_batches_that_the_host_paces_follow_its_usual_speed(record):
    timed = Model(latency_ms={1: 4.4, 2: 4.4, 4: 6}, enqueue_ms=4.4, cuda_graph=False)
    runs = [record(LOOP, drift) for drift in (1.1, 1 / 1.1, 1)]
    found = with_host({"m": timed}, runs)["m"]
    assert found.latency_ms == approx({1: 4, 2: 4, 4: 6}, rel=0.005)
    assert found.enqueue_ms == approx(4, rel=0.005)


def test_the_locks_share_is_the_same_among_few_threads_and_many(record):
    timed = Model(latency_ms=4, enqueue_ms=4, cuda_graph=False)
    for count in (3, 10):
        runs = [record(LOOP), record(LOOP | {"count": count}, sharing="single-process")]
        assert with_host({"m": timed}, runs)["m"].launch_lock.value == approx(0.9, abs=0.02)

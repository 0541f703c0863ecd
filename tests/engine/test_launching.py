"""Launching kernel by kernel, on own and shared CUDA streams."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jetplan.errors import InputError
from jetplan.formats.board import PowerMode, Scaling
from jetplan.formats.model import Model
from jetplan.formats.profile import Profile
from jetplan.formats.scaling import move
from jetplan.sim.resources.gpu.curve import kernels_ms, latency_ms
from jetplan.sim.system.demand import demand
from pytest import approx

PACED = {"latency_ms": 3.5, "launch_ratio": 2, "kernels": {1: "0 500 8 1\n" * 4}}
"""Four kernels of 0.5 ms, launched 1 ms apart."""
NARROW = {"kernels": {1: "0 1000 1 1"}}
TS, ONE = "time-slicing", "single-process"


def paced(**keys):
    return {"paced": PACED | keys}


def test_alone_the_gpu_waits_for_each_launch(play):
    run = play({"model": "paced", "at": [0]}, models=paced(), trace=(0, 10))
    kernels = [(span.start_ms, span.end_ms) for span in run.spans if span.kind == "kernel"]
    assert kernels == [approx((start, start + 0.5), abs=1e-6) for start in range(4)]
    assert run.frames.end_ms.tolist() == approx([3.5])
    assert run.usage.busy == approx({"gpu": 0.002, "cpu": 0.004})


def test_a_context_that_runs_dry_loses_its_turn_and_comes_back_with_kernels_queued(ends):
    entries = {"model": "paced", "at": [0]}, {"model": 10, "at": [0.1]}
    assert ends(*entries, models=paced(), sharing=TS) == [4, 12]


def test_a_cuda_graph_is_not_paced(ends):
    entries = {"model": "paced", "at": [0]}, {"model": 10, "at": [0.1]}
    assert ends(*entries, models=paced(cuda_graph=True), sharing=TS) == [5.5, 13.5]


@pytest.mark.parametrize(
    ("sharing", "keys", "cores", "fps"),
    [
        (TS, {}, 8, 500),  # the kernels' 2 ms
        (ONE, {}, 8, 500),
        (ONE, {"launch_lock": 1}, 8, 250 / 1.13),  # the host's 4 ms, with two asleep on the lock
        (ONE, {"launch_lock": 0.75}, 8, 1000 / 3 / 1.13),
        (TS, {"launch_lock": 1}, 8, 500),  # each process has a lock of its own
        (TS, {}, 1, 250),
    ],
)
def test_loops_fill_the_gpu_or_the_lock_or_the_core(play, sharing, keys, cores, fps):
    loops = {"model": "paced", "count": 4, "fps": "max"}
    frames = play(loops, models=paced(**keys), sharing=sharing, cpu={"cores": cores}).frames
    assert (frames.end_ms < 1000).sum() == approx(fps, rel=0.02)


def test_threads_under_one_lock_launch_in_turns(ends):
    entry = {"model": "paced", "at": [[0], [0]]}
    assert ends(entry, models=paced(launch_lock=1), sharing=ONE) == [7, 8]


@pytest.mark.parametrize(("threads", "crowding"), [(2, 1), (3, 1), (6, 1.26), (10, 1.39)])
def test_handing_the_lock_over_costs_more_among_more_threads(play, threads, crowding):
    loops = {"model": "paced", "count": threads, "fps": "max"}
    frames = play(loops, models=paced(launch_lock=1), sharing=ONE).frames
    assert np.median(frames.latency_ms) == approx(4 * threads * crowding, rel=0.02)


@pytest.mark.parametrize(
    ("sharing", "lock", "alone_ms"),
    [
        (TS, 0.9, 3.5),
        (ONE, 0, 0.6 + 3 * 1.5 + 0.5),  # the wake-up, three slow launches, and the last kernel
        (ONE, 0.9, 0.6 + 3 * 1.5 + 0.9),  # the last launch holds the lock past that kernel's end
    ],
)
def test_one_of_several_threads_is_woken_and_then_launches_slowly(ends, sharing, lock, alone_ms):
    models = paced(woken_launch=0.5, launch_lock=lock)
    entry = {"model": "paced", "at": [[0], [100]]}
    assert ends(entry, models=models, sharing=sharing) == approx([alone_ms, 100 + alone_ms])


@pytest.mark.parametrize(("sharing", "alone_ms"), [(ONE, 3.5), (TS, 5), ("mps", 5)])
def test_other_processes_slow_the_launching(ends, sharing, alone_ms):
    entry = {"model": "paced", "at": [[0], [100]]}
    found = ends(entry, models=paced(crowded_launch=0.5), sharing=sharing)
    assert found == approx([alone_ms, 100 + alone_ms])


def test_a_thread_cools_while_it_waits_for_the_gpu(ends, monkeypatch):
    monkeypatch.setattr("jetplan.sim.system.nodes.launching.COLD_SCATTER", 1e-12)
    long = {"model": 26, "at": [0], "cuda_stream": "shared"}
    behind = long | {"model": "paced", "at": [1, 2]}
    _, first, second = ends(long, behind, models=paced(cold_launch=0.5), sharing=ONE)
    assert first == approx(28)  # launched from 1 to 7 ms
    assert second - first == approx(0.5 + 3 * (1 + 0.5 * (1 - math.exp(-21 / 20))))


def test_a_rested_thread_launches_more_slowly(ends, monkeypatch):
    monkeypatch.setattr("jetplan.sim.system.nodes.launching.COLD_SCATTER", 1e-12)
    first, second = ends({"model": "paced", "at": [0, 25]}, models=paced(cold_launch=0.5))
    assert first == approx(5)
    assert second - 25 == approx(0.5 + 3 * (1 + 0.5 * (1 - math.exp(-19 / 20))))


def test_what_a_long_rest_costs_varies_from_frame_to_frame(ends):
    starts = np.arange(1000) * 200.0
    alone = ends({"model": "paced", "at": starts.tolist()}, models=paced(cold_launch=0.5)) - starts
    assert alone.mean() == approx(5, abs=0.05)  # 3.5 standard errors
    assert alone.std() == approx(0.3 * 0.5 * 3, rel=0.1)


@pytest.mark.parametrize("ratio", [1.7, 3.1, 9.3])
def test_a_thread_that_never_rests_launches_at_its_usual_pace(ends, ratio):
    models = paced(cold_launch=0.5, launch_ratio=ratio, latency_ms=3.3)
    assert np.diff(ends({"model": "paced", "at": [0] * 50}, models=models)) == approx(3.3, rel=0.1)


def test_threads_on_a_shared_stream_do_not_overlap(ends):
    models = {"long": {"latency_ms": 5, **NARROW}, "short": {"latency_ms": 1, **NARROW}}

    def times(cuda_stream, sharing=ONE):
        long = {"model": "long", "at": [0], "cuda_stream": cuda_stream}
        return ends(long, long | {"model": "short", "at": [1]}, models=models, sharing=sharing)

    assert times("own") == [5, 2]
    assert times("shared") == [5, 6]
    assert times("shared", "mps") == [5, 2]  # each process has its own default stream


def test_a_thread_that_synchronises_waits_for_what_others_launched_before(ends):
    first = {"model": "paced", "at": [0], "cuda_stream": "shared"}
    assert ends(first, first | {"model": 5, "at": [1]}, models=paced(), sharing=ONE) == [8.5, 8.5]


def test_each_sync_waits_for_a_turn_of_its_own(ends):
    busy, app = {"model": 20, "at": [0]}, {"model": 1, "at": [0.5]}
    assert ends(busy, app, sharing=TS)[1] == 3
    syncs = {"preprocess_syncs": 1, "postprocess_syncs": 2}
    models = {"m": {"latency_ms": 1, "launch_ms": 0.01}}
    assert ends(busy, app | syncs | {"model": "m"}, models=models, sharing=TS)[1] >= 5.05


def test_preprocessing_that_lets_go_of_the_lock_runs_side_by_side(ends):
    entry = {"model": 1, "at": [[0], [0]], "preprocess_ms": 4}
    assert ends(entry, sharing=ONE) == [5, 9]
    assert ends(entry | {"preprocess_lock": False}, sharing=ONE) == [5, 6]


def test_a_stated_order_of_turns_holds_for_every_seed(ends):
    entries = [{"model": 3, "at": [0]}, {"model": 1, "at": [0.5]}, {"model": 1, "at": [0.6]}]
    for seed in range(4):
        keys = {"sharing": TS, "seed": seed}
        assert ends(*entries, gpu={"turn_order": ["a/0", "b/0", "c/0"]}, **keys) == [5, 3, 4]
        assert ends(*entries, gpu={"turn_order": ["a/0", "c/0", "b/0"]}, **keys) == [5, 4, 3]
    with pytest.raises(InputError, match=r"turn_order.*no stream 'b'"):
        ends(*entries, gpu={"turn_order": ["b"]})


def test_a_clock_that_follows_the_load_slows_only_a_lightly_loaded_gpu(play):
    models = {"m": {"latency_ms": 1, "rested_time": 1.04}}
    light = play({"model": "m", "fps": 10}, models=models, duration_s=2).frames
    full = play({"model": "m", "fps": "max"}, models=models).frames
    assert (light.latency_ms[-1], full.latency_ms[-1]) == approx((1.04, 1), abs=1e-4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    durations=st.lists(st.integers(1, 900), min_size=1, max_size=30),
    ratio=st.floats(0.05, 5),
    shared=st.booleans(),
)
def test_alone_any_split_takes_the_stated_latency(ends, durations, ratio, shared):
    listing = "".join(f"1 {us} 8 1\n" for us in durations)
    models = paced(kernels={1: listing}, launch_ratio=ratio, launch_lock=0.9)
    entry = {"model": "paced", "at": [0], "cuda_stream": "own"}
    assert ends(entry | ({"cuda_stream": "shared"} if shared else {}), models=models) == [3.5]


def test_demand_tells_the_hosts_time_from_the_gpus(ideal):
    setup = ideal({"model": "paced", "fps": 100}, models=paced())
    asked = demand(setup.system, setup.profile)
    assert (asked.share("gpu"), asked.share("cpu")) == approx((0.175, 0.35))


def test_a_batch_adds_kernel_time_and_no_launching():
    model = Model(latency_ms={1: 4, 2: 4, 5: 7}, launch_ratio=4)
    assert [kernels_ms(model, size) for size in (1, 2, 5)] == approx([1, 2.5, 7])
    lone = Model(latency_ms=4, launch_ratio=4)
    assert [latency_ms(lone, size) for size in (1, 3, 6)] == approx([4, 4, 6])


def test_a_faster_gpu_does_not_speed_the_host_up():
    slow, fast = (PowerMode(sms=8, gpu_mhz=mhz, cpu_cores=6, cpu_mhz=1500) for mhz in (500, 1000))
    scaling = Scaling(clock_exponent=1, serial_factor=1e-9, doubt=0.1)
    model = Model(latency_ms=12, launch_ratio=1.5)
    faster, slower = move(model, slow, fast, scaling), move(model, fast, slow, scaling)
    assert (latency_ms(faster, 1), kernels_ms(faster, 1)) == approx((12, 4))
    assert (latency_ms(slower, 1), kernels_ms(slower, 1)) == approx((16, 16))
    slow_cpu = slow.model_copy(update={"cpu_mhz": 750})
    assert latency_ms(move(model, slow, slow_cpu, scaling), 1) == approx(24)


def test_a_stored_profile_loses_the_profilers_cost_from_its_timings():
    gpu = {"sliced_saving_us": 0.5, "mps_kernel_us": 0.6, "wake_factor": 1.3, "unlike_time": 1.01}
    model = {"latency_ms": 2, "kernel_count": 200, "mps_factor": 1.1}
    profile = Profile.model_validate({"name": "old", "sms": 8, "gpu": gpu, "models": {"m": model}})
    assert profile.models["m"].latency_ms == {1: 1.9}
    assert (profile.gpu.profiler_us.value, profile.gpu.mps_kernel_us.value) == approx((0.5, 1.1))
    assert Profile.model_validate(profile.model_dump()).models["m"].latency_ms == {1: 1.9}

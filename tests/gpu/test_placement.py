"""Worked timelines within a context, on 8 SMs that hold one block each."""

from pytest import approx, mark

ONE = "single-process"
URGENT = {"priority": 1}


@mark.parametrize("sharing", [ONE, "mps"])
def test_kernels_overlap_as_far_as_their_widths_allow(bench, sharing):
    half = bench.model((0, 2, 4))
    assert bench.run(sharing, (half, 0), (half, 0), (half, 0)) == approx([2, 2, 4])


def test_the_next_kernel_takes_what_the_last_wave_leaves(bench):
    ends_ms = bench.run(ONE, (bench.model((0, 3, 20)), 0), (bench.model((0, 0.5, 4)), 0.1))
    assert ends_ms == approx([3, 2.5])


def test_equal_streams_alternate_kernel_by_kernel(bench):
    two = bench.model((0, 1, 8), (0, 1, 8))
    assert bench.run(ONE, (two, 0), (two, 0.1)) == approx([3, 4])
    assert bench.spans("kernel") == [(0, 0, 1), (1, 1, 2), (0, 2, 3), (1, 3, 4)]


def test_short_kernels_pass_a_long_one_that_leaves_them_room(bench):
    long, short = bench.model((0, 3, 4), (0, 1, 8)), bench.model(*[(0, 0.5, 4)] * 3)
    assert bench.run(ONE, (long, 0), (short, 0.1)) == approx([4, 1.6])


def test_a_kernel_takes_each_share_as_it_is_released(bench):
    quarters = [(bench.model((0, ms, 2)), 0) for ms in (2, 1, 3)]
    # Of 4 ms of work, it does 0.25 + 0.5 + 0.75 before it has the GPU to itself at 3 ms.
    assert bench.run(ONE, *quarters, (bench.model((0, 4, 32)), 0)) == approx([2, 1, 3, 5.5])


def test_kernels_that_are_ready_together_go_in_order_of_submission(bench):
    late, early = bench.model((0.5, 1, 8)), bench.model((1, 1, 8))
    assert bench.run(ONE, (late, 0.5), (early, 0)) == approx([3, 2])


def test_a_gap_holds_no_sms_unless_there_is_no_slack(bench):
    other = bench.model((0, 1, 8))
    assert bench.run(ONE, (bench.model((1, 1, 8)), 0), (other, 0)) == approx([2, 1])
    assert bench.run(ONE, (bench.model((1, 1, 8), slack=0), 0), (other, 0)) == approx([2, 3])


def test_an_urgent_kernel_overtakes_waiting_blocks_but_evicts_none(bench):
    small = bench.model((0, 0.2, 8))
    twenty_waves, one_wave = bench.model((0, 10, 160)), bench.model((0, 10, 8))
    assert bench.run(ONE, (twenty_waves, 0), (small, 1.1)) == approx([10, 10.2])
    assert bench.run(ONE, (twenty_waves, 0), (small, 1.1, URGENT)) == approx([10.2, 1.7])
    assert bench.run(ONE, (one_wave, 0), (small, 1.1, URGENT)) == approx([10, 10.2])


def test_an_urgent_stream_waits_before_every_kernel(bench):
    urgent = bench.model(*[(0.01, 0.1, 8)] * 3)
    ends_ms = bench.run(ONE, (bench.model((0, 10, 160)), 0), (urgent, 0.1, URGENT))
    assert ends_ms == approx([10.3, 3 * (0.5 + 0.1)])


@mark.parametrize(
    ("running", "urgent", "wait_ms"),
    [
        ("0 10000 320 2", "0 200 16 2", 0.1),  # half of `block_wait`, of the wave's last 0.4 ms
        ("0 10000 320 2", "0 200 8 1", 0.4),
        ("0 10000 160 1", "0 200 16 2", 0.4),
    ],
)
def test_an_urgent_kernel_waits_for_the_whole_wave_if_either_needs_whole_sms(
    bench, running, urgent, wait_ms
):
    background = {"latency_ms": 10, "kernels": {1: running}, "kernel_start_us": 0}
    small = background | {"latency_ms": 0.2, "kernels": {1: urgent}}
    ends_ms = bench.run(ONE, (background, 0), (small, 1.1, URGENT), block_wait=0.5)
    assert ends_ms[1] == approx(1.1 + wait_ms + 0.2)


def test_priority_does_nothing_on_a_device_with_one_level(bench):
    jobs = (bench.model((0, 10, 160)), 0), (bench.model((0, 0.2, 8)), 1, URGENT)
    assert bench.run(ONE, *jobs, priority_levels=1) == approx([10, 10.2])


def test_mps_adds_to_every_kernel_once_there_are_two_clients(bench):
    model = bench.model(*[(0, 1, 8)] * 4)
    assert bench.run("mps", (model, 0), mps_kernel_us=10) == approx([4])
    assert bench.run("mps", (model, 0), (model, 10), mps_kernel_us=10) == approx([4.04, 14.04])
    assert bench.run(ONE, (model, 0), (model, 10), mps_kernel_us=10) == approx([4, 14])


def test_what_mps_adds_to_a_gap_delays_a_kernel_and_leaves_the_gpu_to_others(bench):
    model = bench.model(*[(0, 1, 8)] * 4)
    assert bench.run("mps", (model, 0), (model, 10), mps_gap_us=10) == approx([4.04, 14.04])
    # Side by side, each one's gap passes behind the other's kernel. Only the first shows.
    assert bench.run("mps", (model, 0), (model, 0), mps_gap_us=10) == approx([7.01, 8.01])
    assert bench.run("mps", (model, 0), (model, 0), mps_kernel_us=10) == approx([7.07, 8.08])


def test_a_thread_percentage_is_a_ceiling_that_leaves_the_rest_to_others(bench):
    wide, half = bench.model((0, 2, 16)), {"thread_percent": 50}
    assert bench.run("mps", (wide, 0, half)) == approx([4])
    assert bench.run("mps", (wide, 0, half), (bench.model((0, 1, 4)), 0.5)) == approx([4, 1.5])
    assert bench.run("mps", (wide, 0, half), (wide, 0, half)) == approx([4, 8])
    assert bench.run(ONE, (wide, 0, half)) == approx([2])


def test_an_sm_limit_slows_only_kernels_that_are_wider(bench):
    model = bench.model((0, 1, 8), (0, 1, 2))
    assert bench.run(ONE, (model, 0), overrides={"sm_limit": 2}) == approx([5])


def test_a_last_wave_runs_longer_beside_other_blocks(bench):
    half = bench.model((0, 2, 4))
    assert bench.run(ONE, (half, 0), (half, 0), sharing_slowdown=0.5) == approx([2, 2.5])


def test_memory_pressure_delays_each_kernel_of_another_stream(bench):
    heavy, light = bench.model((0, 12, 4)), bench.model((0, 1, 1), (0, 1, 1))
    pressure = 0.5 * 12 / 12.012
    ends_ms = bench.run(ONE, (heavy, 0), (light, 1), memory_stall_us=100)
    assert ends_ms == approx([12, 3 + pressure * (0.06 + 2 * 0.04)])


def test_crowding_grows_with_each_doubling_of_busy_streams(bench):
    narrow = bench.model((0, 1, 1), shared_time=1.1, crowded_time=1.3)
    assert bench.run(ONE, *[(narrow, 0)] * 4) == approx([1.2] * 4)


def test_what_copies_gain_from_each_other_is_lost_among_unlike_models(bench):
    narrow = bench.model((0, 1, 1), shared_time=0.9, crowded_time=0.9)
    assert bench.run(ONE, (narrow, 0), (narrow, 0)) == approx([1, 1])


def test_a_kernel_that_follows_anothers_large_shared_memory_has_little_cache(bench):
    large = {"latency_ms": 1, "kernels": {1: "0 1000 8 1 160"}, "kernel_start_us": 0}
    cached = bench.model((0, 1, 8), small_cache_time=2)
    assert bench.run(ONE, (large, 0), (cached, 0)) == approx([1, 3])
    assert bench.run(ONE, (large, 0), (cached, 1.5)) == approx([1, 2.5])
    assert bench.run(ONE, (bench.model((0, 1, 8)), 0), (cached, 0)) == approx([1, 2])


def test_overlap_is_the_most_that_many_streams_gain(bench):
    for overlap in (0, 0.4):
        jobs = [({"latency_ms": 5, "overlap": overlap}, 0)] * 16
        assert max(bench.run(ONE, *jobs)) == approx(16 * 5 * (1 - overlap), rel=0.01)


def test_layer_times_become_the_kernels(bench):
    bench.run(ONE, ({"latency_ms": 8, "layers_ms": [1, 0, 3]}, 0))
    assert [end - start for _, start, end in bench.spans("kernel")] == approx([2, 6], abs=1e-4)


def test_sms_drain_for_an_urgent_stream_and_so_keep_their_cache(bench):
    large = {"latency_ms": 1, "kernels": {1: "0 1000 8 1 160"}, "kernel_start_us": 0}
    cached = bench.model((0, 1, 8), small_cache_time=2)
    assert bench.run(ONE, (large, 0, {"priority": 1}), (cached, 0)) == approx([1, 2])

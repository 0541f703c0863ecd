import pytest

LINE = "Speed: 2.0ms preprocess, {}ms inference, 1.5ms postprocess per image at shape ({})\n"


def test_the_median_after_the_warm_up(imported, save):
    text = "Ultralytics 8.3.1 Python-3.10.12 torch-2.3.0 CUDA:0 (Orin, 62841MiB)\n"
    text += "Loading /w/yolo11n.engine for TensorRT inference...\n"
    text += "".join(LINE.format(ms, "1, 3, 384, 640") for ms in (900.0, 6.0, 7.0, 30.0))
    document = imported(save("out.txt", text))
    (entry,) = document["streams"]
    assert document["models"]["yolo11n"]["latency_ms"] == 7
    assert (entry["preprocess_ms"], entry["postprocess_ms"]) == (2, 1.5)
    assert document["scenario"]["device"] == "agx-orin-64gb"


@pytest.mark.parametrize(
    ("line", "latency_ms"),
    [
        (LINE.format(2.5, "8, 3, 640, 640"), {"8": 20}),
        ("Speed: 1ms pre-process, 9.1ms inference, 1ms NMS per image at shape (1, 3, 64, 64)", 9.1),
        ("Speed: 0.4ms preprocess, 3.0ms inference, 0.0ms loss, 2.1ms postprocess per image", 3),
    ],
)
def test_times_are_for_one_image(imported, save, line, latency_ms):
    assert imported(save("net.txt", line))["models"]["net"]["latency_ms"] == latency_ms


def test_trtexec_gives_the_gpu_time_and_ultralytics_the_cpu_time(imported, save, trtexec):
    speeds = save("det.txt", LINE.format(7.0, "1, 3, 640, 640"))
    document = imported(speeds, save("a.log", trtexec()))
    assert document["models"]["det"]["latency_ms"] == 4.5
    assert document["streams"][0]["preprocess_ms"] == 2


def test_a_run_on_the_cpu_is_refused(refusal, save):
    text = "Ultralytics 8.3.1 Python-3.10.12 torch-2.3.0 CPU (Cortex-A78AE)\n"
    assert "without CUDA" in refusal(save("a.txt", text + LINE.format(300.0, "1, 3, 640, 640")))

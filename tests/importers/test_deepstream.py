import pytest

CLASSIFIER = """
    [secondary-gie{number}]
    enable=1
    batch-size=16
    model-engine-file=models/{name}/resnet18.onnx_b16_gpu0_int8.engine
    config-file=second.txt
"""


def test_sources_muxer_and_interval(imported, save, application):
    document = imported(save("app.txt", application), "--fps", 25)
    assert document["streams"] == [
        {
            "name": "cameras",
            "model": "det",
            "count": 4,
            "fps": 25,
            "infer_every": 3,
            "decode": {"codec": "h264", "width": 1280, "height": 720},
            "muxer": {"batch_size": 4, "timeout_ms": 33},
            "batching": {"max_batch": 4},
            "pipelined": True,
        }
    ]
    assert document["scenario"]["cpu"] == {"interpreter_lock": False}
    assert document["models"]["det"]["source"] == "assumed"
    assert any("a timing for det" in need for need in document["needs"])


def test_the_application_overrides_the_nvinfer_file(imported, save, application):
    text = application + "  interval = 0\nbatch-size=8\nbatch-size=2  # the last one counts\n"
    (entry,) = imported(save("app.txt", text))["streams"]
    assert "infer_every" not in entry
    assert entry["batching"] == {"max_batch": 2}


@pytest.mark.parametrize("engine", ["det.engine", "model_b4_gpu0_fp16.engine", "unrelated.engine"])
def test_a_log_times_the_model(imported, save, application, trtexec, engine):
    log = save("a.log", trtexec(f"--loadEngine={engine}", dims="4x3x640x640"))
    document = imported(save("app.txt", application), log)
    assert document["models"][document["streams"][0]["model"]]["latency_ms"] == {"4": 4.5}


def test_secondary_models_become_a_cascade(imported, save, application, trtexec):
    save("second.txt", "[property]\nprocess-mode=2\nsecondary-reinfer-interval=5")
    stages = [CLASSIFIER.format(number=n, name=name) for n, name in enumerate(["make", "colour"])]
    files = [
        save("app.txt", application + "".join(stages)),
        save("a.log", trtexec("--loadEngine=/x/make/resnet18.onnx_b16_gpu0_int8.engine", 1)),
        save("b.log", trtexec("--loadEngine=/x/colour/resnet18.onnx_b16_gpu0_int8.engine", 2)),
    ]
    document = imported(*files, "--crops", 12, "--use", "det=yolov8n")
    assert document["streams"][0]["model"] == "yolov8n"
    assert document["streams"][0]["cascade"] == [
        {"model": model, "crops": 12, "infer_every": 5, "batching": {"max_batch": 16}}
        for model in ("resnet18-make", "resnet18-colour")
    ]


def test_cameras_keep_their_own_rates_and_need_no_decoder(imported, save):
    camera = "[source{}]\nenable=1\ntype=5\ncamera-fps-n={}\ncamera-fps-d=2\n"
    text = camera.format(0, 60) + camera.format(1, 15)
    text += "[streammux]\nbatched-push-timeout=-1\n[primary-gie]\nenable=1\nconfig-file=gone.txt"
    document = imported(save("app.txt", text))
    (entry,) = document["streams"]
    assert (entry["fps"], entry["muxer"]) == ([30, 7.5], {"batch_size": 2})
    assert "decode" not in entry
    assert "gone.txt is missing" in document["needs"][0]


def test_a_source_list(imported, save):
    text = """
        [source-list]
        list=file:///a_4k_hevc.mp4;file:///b_4k_hevc.mp4;file:///c_4k_hevc.mp4;
        [source-attr-all]
        drop-frame-interval=2
        [primary-gie]
        enable=1
        config-file=/opt/elsewhere/detector.txt
    """
    (entry,) = imported(save("app.txt", text))["streams"]
    assert (entry["count"], entry["infer_every"], entry["batching"]) == (3, 6, {"max_batch": 3})
    assert entry["decode"] == {"codec": "h265", "width": 3840, "height": 2160}


def test_the_yaml_form(imported, save):
    save("sources.csv", "enable,type,uri,num-sources\n1,3,file://a.mp4,5\n0,3,file://b.mp4,2\n")
    save("infer.yml", "property:\n  onnx-file: det.onnx\n  interval: 1\n")
    text = """
        source:
          csv-file-path: sources.csv
        primary-gie:
          enable: 0
          enable: 1
          config-file: infer.yml
    """
    (entry,) = imported(save("app.yml", text))["streams"]
    assert (entry["model"], entry["count"], entry["infer_every"]) == ("det", 5, 2)


def test_two_applications_are_two_processes(imported, save, application):
    document = imported(save("east.txt", application), save("west.txt", application))
    assert document["scenario"]["sharing"] == "time-slicing"
    assert [entry["process"] for entry in document["streams"]] == ["east", "west"]


def test_an_nvinfer_file_alone_asks_for_its_application(imported, save, tmp_path):
    document = imported(tmp_path / "detector.txt")
    assert document["streams"][0]["infer_every"] == 3
    assert "no sources or muxer" in document["needs"][0]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("batch-size=4", "batch-size=four", "[streammux]: batch-size must be a whole number"),
        ("num-sources=3", "num-sources=999999999", "limit"),
        ("enable=1\ntype", "enable=0\ntype", "no source is enabled"),
        ("enable=1\nconfig", "config", "runs no model"),
        ("enable=1\nconfig", "enable=1\nenable-dla=1\nconfig", "DLA"),
        ("width=1280", "width 1280", "app.txt:16: expected key=value"),
    ],
)
def test_what_cannot_be_used(refusal, save, application, old, new, words):
    assert words in refusal(save("app.txt", application.replace(old, new)))

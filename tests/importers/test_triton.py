import pytest


def test_batching_instances_priority_and_queue_policy(imported, save):
    config = """
        platform: "tensorrt_plan"  # The folder names it.
        max_batch_size: 8
        optimization { priority: PRIORITY_MAX }
        instance_group [{count: 2, gpus: [0, 1]}, {count: 5, gpus: 1}, {kind: KIND_CPU}, {}]
        dynamic_batching {
          preferred_batch_size: [8, 4]
          max_queue_delay_microseconds: 2500
          default_queue_policy { max_queue_size: 16 default_timeout_microseconds: 90000 }
        }
    """
    document = imported(save("plates/config.pbtxt", config), "--count", 6, "--use", "plates=1.5")
    assert document["streams"] == [
        {
            "name": "cameras",
            "model": "plates",
            "count": 6,
            "fps": 30,
            "batching": {
                "max_batch": 8,
                "max_wait_ms": 2.5,
                "preferred_sizes": [4, 8],
                "instances": 3,
            },
            "queue": {"size": 16, "drop": "newest"},
            "max_age_ms": 90,
            "priority": "high",
        }
    ]
    assert document["models"] == {"plates": {"latency_ms": 1.5}}
    assert document["scenario"]["cpu"] == {"interpreter_lock": False}


def test_without_a_batcher_requests_run_one_at_a_time(imported, save):
    document = imported(save("config.pbtxt", 'name: "a"\nmax_batch_size: 64'))
    assert document["streams"][0]["batching"] == {"max_batch": 1}


def test_queue_levels_are_not_gpu_priorities(imported, save):
    config = """
        max_batch_size: 4
        dynamic_batching {
          priority_levels: 2  default_priority_level: 2
          priority_queue_policy { key: 2 value { max_queue_size: 3 } }
        }
    """
    entry = imported(save("a/config.pbtxt", config))["streams"][0]
    assert "priority" not in entry
    assert entry["queue"]["size"] == 3


def test_an_ensemble_in_a_repository_is_a_cascade(imported, refusal, save, tmp_path):
    save("repo/resize/config.pbtxt", 'backend: "python"\ninstance_group { kind: KIND_CPU }')
    save("repo/det/config.pbtxt", "max_batch_size: 2")
    save("repo/read/config.pbtxt", "max_batch_size: 8\ndynamic_batching {}")
    steps = ", ".join(f'{{model_name: "{name}"}}' for name in ("resize", "det", "read"))
    ensemble = save("repo/all/config.pbtxt", f"ensemble_scheduling {{ step [{steps}] }}")
    (entry,) = imported(tmp_path / "repo")["streams"]
    assert entry["model"] == "det"
    assert entry["cascade"] == [{"model": "read", "batching": {"max_batch": 8, "max_wait_ms": 0}}]
    assert "config.pbtxt of resize, det, read" in refusal(ensemble)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("max_batch_size: 1\noutput { dims: [TOPK, 4] }", ":2: expected a number, but found"),
        ("max_batch_size: ${batch}", "template"),
        ("max_batch: 4", 'no field named "max_batch"'),
        ("instance_group { kind: KIND_CPU }", "runs on the CPU"),
        ("max_batch_size: 2 dynamic_batching { preferred_batch_size: 4 }", "between 1 and"),
        ("instance_group { secondary_devices { kind: KIND_NVDLA } }", "DLA"),
    ],
)
def test_what_cannot_be_used(refusal, save, text, words):
    assert words in refusal(save("config.pbtxt", text))

"""tegrastats logs, and the device that the files are taken to come from."""

import pytest
import yaml

IDLE, BUSY = (2000, "0%@[918]"), (3000, "99%@[916]")


@pytest.mark.parametrize(
    ("samples", "celsius", "clocks", "throttled"),
    [
        ([IDLE, BUSY, BUSY], 50, "locked", False),
        ([(2000, "0%@[306,0]"), BUSY, (2000, "0%@306")], 50, "unlocked", False),
        ([(2000, "40%@[305,0]")] * 3, 50, "unlocked", False),
        ([BUSY, IDLE, *((1, f"99%@{mhz}") for mhz in (306, 510, 714))], 50, "unlocked", False),
        ([BUSY] * 3, 50, None, False),
        ([IDLE, BUSY, *[(3000, "99%@[612]")] * 3], 50, "locked", True),
        ([BUSY, *[(3000, "50%@[612]")] * 3], 50, "unlocked", False),
        ([IDLE, *[(3000, "50%@[612]")] * 3], 99, "locked", True),
        ([(2000, "35%")] * 3, 50, None, None),
        ([(2000, "@[314,314,314]")] * 3, 50, "unlocked", False),
    ],
)
def test_clocks_and_throttling(imported, save, tegrastats, samples, celsius, clocks, throttled):
    document = imported(save("t.log", tegrastats(samples, celsius=celsius)))
    (log,) = document["tegrastats"]
    assert (log["clocks"], log["throttled"]) == (clocks, throttled)
    assert document["scenario"].get("clocks") == clocks
    assert any("was throttled" in need for need in document["needs"]) == bool(throttled)


def test_tegrastats_tells_the_mode_and_memory(imported, save, tegrastats, trtexec, tmp_path):
    samples = [(2000, "0%@[408]"), (3000, "80%@[408]")]
    stats = save("t.log", "a title\n" + tegrastats(samples, cores="10%@1497," * 8) + "RAM 30")
    document = imported(stats, save("a.log", trtexec()), "--probes", tmp_path / "probes.yaml")
    assert document["scenario"]["power_mode"] == "25W"
    assert document["scenario"]["memory"] == {"total_mb": 15656, "system_mb": 2000}
    assert document["models"]["det"]["measured_on"] == {"power_mode": "25W", "clocks": "locked"}
    assert document["tegrastats"][0]["gpu_load_percent"] == 40
    probes = yaml.safe_load((tmp_path / "probes.yaml").read_text())
    assert probes == {"version": 1, "cpu_cores": 8, "memory_mb": 15656, "system_mb": 2000}


@pytest.mark.parametrize(
    ("device", "name"),
    [
        (("Orin", 8, 15656, 0.918), "orin-nx-16gb"),
        (("Orin", 8, 7620, 1.02), "orin-nano-8gb"),
        (("Orin", 8, 7620, 1.173), "orin-nx-8gb"),
        (("Orin", 8, 62841, 1.3), "agx-orin-64gb"),
        (("NVIDIA A10", 72, 22000, 1.7), "h100"),
    ],
)
def test_the_module_is_recognised(imported, save, trtexec, device, name):
    document = imported(save("a.log", trtexec(device=device)))
    assert document["scenario"]["device"] == name
    assert any("a timing from a Jetson" in need for need in document["needs"]) == (name == "h100")


def test_an_unknown_power_mode_is_asked_for_and_never_scaled_from(imported, save, trtexec):
    log = save("a.log", trtexec())
    unknown, stated = imported(log), imported(log, "--power-mode", "25w")
    assert "power_mode" not in unknown["models"]["det"]["measured_on"]
    assert any("--power-mode" in need for need in unknown["needs"])
    assert stated["models"]["det"]["measured_on"]["power_mode"] == "25W"


def test_planning_for_another_module_scales_the_timing(imported, save, trtexec):
    document = imported(save("a.log", trtexec()), "--device", "agx-orin-64gb")
    assert document["scenario"]["device"] == "agx-orin-64gb"
    assert document["models"]["det"]["measured_on"]["device"] == "orin-nx-16gb"


def test_a_desktop_timing_promises_nothing_about_a_jetson(cli, imported, save, trtexec, tmp_path):
    log = save("a.log", trtexec(device=("NVIDIA A10", 72, 22000, 1.7)))
    imported(log, "--device", "orin-nano-8gb", "--p99-ms", 33, "-o", tmp_path / "s.yaml")
    assert cli("simulate", tmp_path / "s.yaml", "--json").json["verdict"] == "too close to call"


def test_an_old_tensorrt_rules_out_mps(imported, save, trtexec):
    log = save("a.log", trtexec(before=["TensorRT version: 8.6.2"]))
    assert imported(log)["scenario"]["jetpack"] == "6.0"


def test_two_machines_are_not_mixed(refusal, save, trtexec):
    low_power = save("b.log", trtexec(device=("Orin", 4, 15656, 0.918)))
    assert "each device and power mode by itself" in refusal(save("a.log", trtexec()), low_power)

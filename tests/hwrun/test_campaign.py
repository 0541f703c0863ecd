import json
import shutil

import numpy as np
import pytest
from jetplan.errors import MachineError
from jetplan.formats.load import load_profile, load_scenario
from jetplan.formats.probes import Probes
from jetplan.formats.runs import find_runs, read_run
from jetplan.hwrun.campaign import campaign, workloads
from jetplan.hwrun.campaign.campaign import fits_in_memory
from jetplan.hwrun.campaign.probes import Slicing, read_gaps
from jetplan.hwrun.campaign.workloads import SurveyedModel, batches_to_measure
from jetplan.hwrun.measurement import Measurement

MODES = ["time-slicing", "single-process", "mps"]


def gaps(on_us, off_us, count=20):
    starts = on_us + np.arange(count) * (on_us + off_us)
    return np.stack([starts, starts + off_us], axis=1)


def test_the_watchers_gaps_give_the_slice_and_both_switches():
    busy, idle = gaps(2090, 2090 + 2 * 152), gaps(2090, 152 + 110)
    busy[3, 1] += 900  # one stray delay moves no median
    assert read_gaps(busy, idle) == Slicing(2.09, 152, 110)
    assert read_gaps(busy, idle[:0]) == Slicing(2.09, 152, None)
    assert read_gaps(busy[:1], idle) == Slicing()


@pytest.mark.parametrize(
    "needed, most, sizes",
    [(1, 1, (1,)), (2, 3, (1, 2, 3)), (1, 64, range(1, 9)), (40, 64, (*range(1, 9), 16, 32, 40))],
)
def test_batch_sizes(needed, most, sizes):
    assert batches_to_measure(needed, most) == tuple(sizes)


@pytest.mark.parametrize("latency_ms", [0.3, 8, 200])
def test_two_models_take_under_eight_minutes_of_runs(scenario_file, latency_ms):
    subjects = [SurveyedModel(name, latency_ms, tuple(range(1, 9))) for name in ("a/b", "c")]
    runs = workloads.workloads(load_scenario(scenario_file()), subjects, MODES)
    assert sum(run.scenario.duration_s + workloads.WARMUP_S for run in runs) < 8 * 60
    assert len({run.path for run in runs}) == len(runs)
    assert all(len(run.path.parts) <= 3 for run in runs)
    fresh = [run.scenario.streams for run in runs if run.path.parts[0] == "fresh"]
    assert len(fresh) == 12
    assert not any(run.scenario.streams in fresh for run in runs if run.path.parts[0] == "fit")


@pytest.mark.parametrize(
    "sharing, count, fits",
    [
        ("mps", 2, True),
        ("mps", 4, False),
        ("single-process", 8, True),
        ("single-process", 9, False),
    ],
)
def test_runs_that_would_exhaust_the_memory_are_left_out(scenario_file, sharing, count, fits):
    probes = Probes(memory_mb=4000, system_mb=1000, process_mb=800, model_memory_mb={"net": 200})
    scenario = load_scenario(scenario_file({"count": count}, sharing=sharing))
    assert fits_in_memory(scenario, probes) == fits


def test_one_command_measures_resumes_fits_and_checks(
    gpu, tensorrt, cli, scenario_file, tmp_path, monkeypatch
):
    monkeypatch.setattr(workloads, "_seconds", lambda *_: 0.15)
    monkeypatch.setattr(workloads, "_COPIES", dict.fromkeys(MODES, (2,)))
    monkeypatch.setattr("jetplan.hwrun.campaign.campaign.WARMUP_S", 0.02)
    tensors = {"x": ["FLOAT", "INPUT", [1, 8], [2, 8], [2, 8]]}
    (engine := tmp_path / "net.engine").write_bytes(b"ftrt" + json.dumps(tensors).encode())
    warp = {"name": "warp", "model": None, "cpu_ms": 1, "gpu_ms": 1}
    graph = warp, {"fps": None, "input": "warp"}
    file = scenario_file(*graph, device="board.yaml", models={"net": {"engine": "net.engine"}})
    profile, runs = tmp_path / "board.yaml", tmp_path / "board-runs"
    save = Measurement.save

    def save_until_the_disk_is_full(measured, folder, force):
        if folder.parent.name == "self":
            raise MachineError("No space left on device")
        save(measured, folder, force)

    with monkeypatch.context() as patch:
        patch.setattr(Measurement, "save", save_until_the_disk_is_full)
        stopped = cli("calibrate", file, "-o", profile)
    assert (stopped.code, profile.exists(), gpu.processes()) == (3, False, [])
    assert "resumes" in stopped.err
    kept = {run: (run / "frames.csv.gz").read_bytes() for run in find_runs([runs])}
    assert sorted(run.name for run in kept) == ["net-b1", "net-b1-paced", "net-b2"]

    resumed = cli("calibrate", file, "-o", profile, "--json")
    assert "Reused 3 runs" in resumed.err
    assert all((run / "frames.csv.gz").read_bytes() == data for run, data in kept.items())
    assert [row["sharing"] for row in resumed.json["validation"]["summary"]] == [
        "time-slicing",
        "mps",
        "single-process",
    ]
    assert {run["standing"] for run in resumed.json["validation"]["runs"]} == {"held out"}
    board = load_profile(profile)
    assert (board.name, board.hardware, board.gpu.timeslice_ms.value) == ("board", "Pretend GPU", 1)
    assert board.gpu.context_switch_us.value == 200
    assert board.models["net"].latency_ms[2] >= 2
    assert list(board.models["net"].kernels) == [1, 2]
    assert cli("simulate", file, "--no-ranges", "--replications", 1).code == 0

    engine.write_bytes(engine.read_bytes() + b" ")
    changed = cli("calibrate", file, "-o", profile, "--force")
    assert (changed.code, "other models" in changed.err) == (2, True)


def test_a_throttled_run_is_measured_again(gpu, scenario_file, tmp_path, monkeypatch):
    monkeypatch.setattr(workloads, "_seconds", lambda *_: 0.1)
    monkeypatch.setattr(campaign, "fits_in_memory", lambda run, _: run.streams[0].pause_ms)
    models = {name: {"latency_ms": 1, "kernel_count": 2} for name in "ab"}
    entries = [{"name": name, "model": name} for name in models]
    scenario = load_scenario(scenario_file(*entries, models=models))
    hot, cool = find_runs([campaign.measure_board(scenario, tmp_path / "runs", "h100-8sm").fit])
    record, kept = hot / "machine.yaml", read_run(cool).digest
    record.write_text(record.read_text().replace("throttled: []", "throttled: [heat]"))
    again = campaign.measure_board(scenario, tmp_path / "runs", "h100-8sm")
    assert (again.reused, read_run(hot).machine.throttled, read_run(cool).digest) == (1, (), kept)


def test_models_are_measured_as_launched_and_what_is_missing_is_said(
    gpu, tensorrt, scenario_file, tmp_path, monkeypatch
):
    monkeypatch.setattr(workloads, "_seconds", lambda *_: 0.1)
    monkeypatch.setattr(campaign, "fits_in_memory", lambda run, _: run.streams[0].pause_ms)
    monkeypatch.setenv("FAKE_DLA_CORES", "1")
    gpu.fail("cupti-forbidden")
    (tmp_path / "side.engine").touch()
    models = {
        "net": {"latency_ms": 1, "kernel_count": 2},
        "eager": {"latency_ms": 1, "kernel_count": 2, "cuda_graph": False},
        "side": {"engine": "side.engine", "runs_on": "dla", "latency_ms": 9},
    }
    entries = [{"name": name, "model": name} for name in models]
    file = scenario_file(*entries, models=models, device="orin-nx-16gb")
    done = campaign.measure_board(load_scenario(file), tmp_path / "runs", "h100-8sm")
    launched = [read_run(run).machine.cuda_graphs for run in find_runs([done.fit])]
    assert launched == [{"eager": False}, {"net": True}]
    for words in ("may not trace", "of net was launched as one CUDA graph", "not measured (side)"):
        assert any(words in note for note in done.notes), done.notes


def test_a_scenario_with_no_model_has_nothing_to_calibrate(cli, scenario_file, tmp_path):
    outcome = cli("calibrate", scenario_file({"model": None, "gpu_ms": 1}), "-o", tmp_path / "p")
    assert (outcome.code, "no entry has a `model`" in outcome.err) == (2, True)


def test_run_folders_are_fitted_without_a_gpu(cli, repo, tmp_path):
    for name in ("resnet18-224-b1", "resnet18-224-b2"):
        shutil.copytree(repo / "validation/h100-8sm/solo" / name, tmp_path / "runs" / name)
    profile = tmp_path / "mine.yaml"
    outcome = cli("calibrate", tmp_path / "runs", "-o", profile)
    assert outcome.code == 0
    assert "Not determined" in outcome.out
    assert list(load_profile(profile).models["resnet18-224"].latency_ms) == [1, 2]
    assert cli("calibrate", tmp_path / "runs", "-o", profile).code == 2
    renamed = cli("calibrate", tmp_path / "runs", "-o", profile, "--force", "--name=b", "--json")
    assert renamed.json["profile"]["name"] == "b"
    assert renamed.json["undetermined"]


def test_calibrate_refuses_unclear_or_harmful_arguments(cli, scenario_file, tmp_path):
    file, profile = scenario_file(), tmp_path / "board.yaml"
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos" / "cat.jpg").touch()
    for arguments, words in [
        (["-o", profile], "give one of these"),
        ([tmp_path / "absent", "-o", profile], "no such file"),
        ([file, tmp_path, "-o", profile], "only run folders"),
        ([file, "-o", file, "--force"], "is the input"),
        ([file, "-o", tmp_path], "is a folder"),
        ([tmp_path, "-o", profile, "--set", "sharing=mps"], "only when measuring"),
        ([file, "-o", profile, "--runs", tmp_path / "photos"], "--runs"),
    ]:
        outcome = cli("calibrate", *arguments)
        assert (outcome.code, words in outcome.err) == (2, True), outcome.err

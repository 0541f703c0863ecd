"""Whatever goes wrong, no process, daemon or partial run is left. The `gpu` fixture checks too."""

import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest
from jetplan.hwrun.mps import MpsDaemon


@pytest.fixture
def running(gpu, scenario_file):
    """Start a long `jetplan run` under MPS, and return it and a worker once it is measuring."""

    def start(*options):
        file = scenario_file(sharing="mps", duration_s=600)
        code = "from jetplan.cli.main import main; main()"
        arguments = [sys.executable, "-c", code, "run", file, "-o", file.parent / "run", *options]
        command = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True)
        gpu.wait_for(lambda: len(gpu.events("init")) == 2)
        worker = psutil.Process(gpu.events("init")[1]["pid"])
        gpu.wait_for(lambda: any(event["pid"] == worker.pid for event in gpu.events("steady")))
        return command, worker

    return start


def ended_cleanly(command, gpu, tmp_path):
    message = command.communicate()[1]
    assert "Traceback" not in message
    assert not gpu.processes()
    assert (gpu.state / "daemon-quit").exists()
    assert [path.name for path in tmp_path.iterdir()] == ["scenario.yaml"]
    return message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption(running, gpu, tmp_path, number):
    command, worker = running()
    command.send_signal(number)
    ended_cleanly(command, gpu, tmp_path)
    assert command.returncode == 128 + number
    assert worker.pid in [event["pid"] for event in gpu.events("synchronised")]


def test_workers_and_daemon_end_even_when_the_command_is_killed(running, gpu, tmp_path):
    command, _ = running()
    command.kill()
    gpu.wait_for(lambda: not gpu.processes())
    ended_cleanly(command, gpu, tmp_path)


@pytest.mark.parametrize(
    "number, words", [(signal.SIGSEGV, "cam/0 crashed"), (signal.SIGKILL, "want of memory")]
)
def test_a_worker_that_dies(running, gpu, tmp_path, number, words):
    command, worker = running()
    worker.rlimit(psutil.RLIMIT_CORE, (0, 0))
    worker.send_signal(number)
    assert words in ended_cleanly(command, gpu, tmp_path)
    assert command.returncode == 3


@pytest.mark.parametrize("frozen", ["worker", "gpu"])
def test_a_hang(running, gpu, tmp_path, frozen):
    command, worker = running("--patience", "6")
    worker.suspend() if frozen == "worker" else gpu.fail("stuck")
    assert "cam/0 hung" in ended_cleanly(command, gpu, tmp_path)
    assert command.returncode == 3


@pytest.mark.parametrize(
    "fault, sharing, words",
    [
        ("no-gpu", "time-slicing", "no usable GPU"),
        ("full", "time-slicing", "ran out of memory"),
        ("captured-by-mps", "time-slicing", "is attached to MPS"),
        ("flat-priorities", "single-process", "asked CUDA for [0, -1] and got [0, 0]"),
        ("detached", "mps", "did not attach to MPS"),
        ("no-daemon", "mps", "did not start: cannot open the GPU"),
        ("old-cuda", "mps", "CUDA 12.2"),
    ],
)
def test_a_machine_that_cannot(gpu, cli, scenario_file, tmp_path, fault, sharing, words):
    gpu.fail(fault)
    streams = [{}, {"name": "urgent", "priority": "high"}][: 1 + ("priorities" in fault)]
    outcome = cli("run", scenario_file(*streams, sharing=sharing), "-o", tmp_path / "run")
    assert (outcome.code, words in outcome.err) == (3, True), outcome.err
    assert not (tmp_path / "run").exists()


def test_a_daemon_that_ignores_quit_is_killed(gpu):
    gpu.fail("stubborn-daemon")
    daemon = MpsDaemon(dict(os.environ))
    daemon.wait_until_started()
    daemon.stop()
    gpu.wait_for(lambda: not gpu.processes())
    assert not daemon.pipes.exists()


def test_a_full_disk_leaves_no_partial_run(gpu, scenario_file, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    file = scenario_file({"fps": 5000, "arrivals": "poisson", "queue": {"size": 1}})
    (gpu.state / "log").symlink_to("/dev/null")
    code = "from jetplan.cli.main import main; main()"
    arguments = [sys.executable, "-B", "-c", code, "run", file, "-o", tmp_path / "run"]
    command = subprocess.run(arguments, capture_output=True, text=True, preexec_fn=limit_files)
    assert command.returncode == 3
    assert "cannot write it" in command.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["scenario.yaml"]

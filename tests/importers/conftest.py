"""Small files in the layouts of other tools, with made-up figures."""

from textwrap import dedent

import pytest

ORIN_NX = ("Orin", 8, 15656, 0.918)


def _summary_line(heading, mean, p99=None):
    figures = {"min": mean, "max": mean, "mean": mean, "median": mean}
    figures["percentile(99%)"] = p99 or mean
    return f"{heading}: " + ", ".join(f"{name} = {ms:g} ms" for name, ms in figures.items())


def _trtexec(
    options="--loadEngine=det.engine",
    compute=4.0,
    dims="1x3x640x640",
    device=ORIN_NX,
    streams=1,
    before=(),
    after=(),
    summary=True,
    ending="PASSED",
):
    name, sms, memory_mb, ghz = device
    lines = [
        "MaxAuxStreams: 3",
        f"Inference Streams: {streams}",
        f"Selected Device: {name}",
        f"SMs: {sms}",
        f"Device Global Memory: {memory_mb} MiB",
        f"Application Compute Clock Rate: {ghz} GHz",
        *before,
        f"Input binding for images with dimensions {dims} is created.",
        "Output binding for boxes with dimensions 7x84x8400 is created.",
        "Starting inference",
    ]
    if summary:
        lines += [
            "=== Performance summary ===",
            f"Throughput: {1000 * streams / compute:g} qps",
            _summary_line("Latency", compute + 0.5),
            _summary_line("End-to-End Host Latency", 2 * compute),
            _summary_line("Enqueue Time", 1.25),
            _summary_line("H2D Latency", 0.3),
            _summary_line("GPU Compute Time", compute, p99=1.1 * compute),
            _summary_line("D2H Latency", 0.2),
            "Total Host Walltime: 3 s",
            f"Total GPU Compute Time: {3 * streams} s",
        ]
    banner = f"TensorRT.trtexec [TensorRT v100300] # trtexec {options}\n"
    body = "".join(f"[01/02/2026-03:04:05] [I] {line}\n" for line in [*lines, *after])
    return f"&&&& RUNNING {banner}{body}" + (f"&&&& {ending} {banner}" if ending else "")


def _tegrastats(samples, total_mb=15656, cores="20%@1984," * 8, celsius=50):
    return "".join(
        f"01-02-2026 03:04:05 RAM {used}/{total_mb}MB (lfb 8x4MB) SWAP 1/7828MB (cached 0MB)"
        f" CPU [{cores.rstrip(',')}] EMC_FREQ 2%@3199 GR3D_FREQ {gpu} cpu@45.5C tj@{celsius}C"
        " VDD_IN 7468mW/7468mW\n"
        for used, gpu in samples
    )


APPLICATION = """
    [source0]
    enable=1
    type=4
    uri=rtsp://admin:hunter2@192.0.2.7:554/gate
    [source1]
    enable=1
    type=3
    num-sources=3
    uri=rtsp://admin:hunter2@192.0.2.8:554/yard
    [source2]
    enable=0
    [streammux]
    batch-size=4
    batched-push-timeout=33000
    width=1280
    height=720
    [primary-gie]
    enable=1
    config-file=detector.txt
"""
DETECTOR = """
    [property]
    onnx-file=det.onnx
    model-engine-file=model_b4_gpu0_fp16.engine
    batch-size=4
    interval=2
"""


@pytest.fixture(scope="session")
def trtexec():
    """Return the text of a trtexec log, whose Latency is `compute` + 0.5 ms."""
    return _trtexec


@pytest.fixture(scope="session")
def tegrastats():
    """Return the text of a tegrastats log from (MB in use, GPU field) pairs."""
    return _tegrastats


@pytest.fixture(scope="session")
def application():
    """A deepstream-app config with four cameras, whose model is in `detector.txt`."""
    return dedent(APPLICATION)


@pytest.fixture
def save(tmp_path):
    """Write a file, beside a `detector.txt` for DeepStream, and return its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
        return path

    write("detector.txt", DETECTOR)
    return write


@pytest.fixture
def imported(cli):
    """Run `jetplan import --json`, which must succeed, and return its document."""

    def run(*arguments):
        outcome = cli("import", *arguments, "--json")
        assert outcome.code == 0, outcome.err
        return outcome.json

    return run


@pytest.fixture
def refusal(cli):
    """Run `jetplan import`, which must exit 2 and print no scenario, and return its message."""

    def run(*arguments):
        outcome = cli("import", *arguments)
        assert (outcome.code, outcome.out) == (2, "")
        return outcome.err

    return run

"""Time `jetplan import` on a large file of each kind: python benchmarks/importing.py [MB]."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "scenarios" / "example-trtexec.log"
VERBOSE = "[01/01/2026-12:00:00] [V] [TRT] Tactic: 0x5d9c1b2 Time: 0.0123 implicit_gemm_f16_nhwc\n"
SAMPLE = (
    "01-01-2026 12:00:00 RAM 2709/7607MB (lfb 8x4MB) SWAP 0/3804MB (cached 0MB)"
    f" CPU [{','.join(['16%@1728'] * 6)}] EMC_FREQ 2%@3199 GR3D_FREQ 21%@[1013] NVDEC off VIC off"
    " cpu@51.5C soc0@50.2C gpu@51.9C tj@51.9C VDD_IN 7468mW/7468mW VDD_SOC 2396mW/2396mW\n"
)
SPEED = (
    "0: 384x640 1 car, 7.0ms\nSpeed: 2.0ms preprocess, 7.0ms inference,"
    " 2.0ms postprocess per image at shape (1, 3, 384, 640)\n\n"
)


def large_files(size: int) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each kind of file, at about `size` characters."""
    start, _, end = EXAMPLE.read_text().partition("Starting inference\n")
    yield "trtexec.log", start + VERBOSE * (size // len(VERBOSE)) + end
    yield "tegrastats.log", SAMPLE * (size // len(SAMPLE))
    yield "ultralytics.txt", SPEED * (size // len(SPEED))
    same = {"startEnqMs": 1.25, "endEnqMs": 2.25, "computeMs": 4.125, "latencyMs": 4.625}
    yield "times.json", json.dumps([same | {"startComputeMs": 5 * n} for n in range(size // 105)])


def child_cpu_s() -> float:
    """Return the CPU time of every finished child process."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    """Print the CPU time of the whole command for each file."""
    megabytes = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with tempfile.TemporaryDirectory() as folder:
        for name, text in large_files(megabytes * 10**6):
            path = Path(folder, name)
            path.write_text(text)
            before_s = child_cpu_s()
            command = [sys.executable, "-m", "jetplan", "import", str(path)]
            subprocess.run(command, check=True, capture_output=True)
            print(f"{name:16} {len(text) / 1e6:4.0f} MB {child_cpu_s() - before_s:5.1f} s of CPU")


if __name__ == "__main__":
    main()

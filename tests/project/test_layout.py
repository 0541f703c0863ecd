"""The rules of the source tree."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MAY_IMPORT = {
    "sim": {"sim"},
    "plan": {"sim", "plan"},
    "calibrate": {"sim", "calibrate"},
    "hwrun": {"sim", "hwrun"},
    "cli": {"sim", "plan", "calibrate", "hwrun", "cli"},
}
GPU_LIBRARIES = {"cuda", "pycuda", "pynvml", "tensorrt", "tensorrt_rtx", "torch", "torchvision"}
SLOW_LIBRARIES = {"numba", "numpy", "pandas", "plotly", "scipy", "simpy"}


def imports(folder):
    """Yield each file in a folder, with the parts of each name that it imports."""
    for path in (ROOT / folder).rglob("*.py"):
        package = ".".join(["jetplan", *path.relative_to(ROOT).parts[:-1]])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path, [*module.split("."), alias.name]) for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_point_one_way(folder):
    wrong = [
        f"{path} imports {'.'.join(parts)}"
        for path, parts in imports(folder)
        if parts[0] in MAY_IMPORT
        or (parts[0] == "jetplan" and set(parts[1:2]) - MAY_IMPORT[folder])
        or (parts[0] in GPU_LIBRARIES and folder != "hwrun")
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["--help"], 0),
        (["simulate", "typo.yaml"], 2),
        (["simulate", "model.yaml"], 2),
        (["compare", "model.yaml"], 2),
        (["plan", "model.yaml", "--grow", "a"], 2),
        (["sweep", "typo.yaml", "--vary", "sharing=mps"], 2),
        (["run", "typo.yaml", "-o", "out"], 2),
    ],
)
def test_help_and_scenario_errors_load_nothing_slow(tmp_path, arguments, code):
    scenario = "device: orin-nx-16gb\nstreams: [{name: a, model: unheard-of, fps: 30}]\n"
    (tmp_path / "model.yaml").write_text(scenario)
    (tmp_path / "typo.yaml").write_text(scenario.replace("fps", "fsp"))
    command = [sys.executable, "-X", "importtime", "-m", "jetplan", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == code
    assert code == 0 or ".yaml:2: streams.a." in done.stderr
    assert "typer" in loaded
    assert not loaded & SLOW_LIBRARIES

"""Run folders and traces on disk."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from .frames import Frames, Times, split_by_stream
from .load import load_scenario, load_section
from .scenario import Scenario
from .table import read_table
from .write import atomic, spreadsheet_safe, to_yaml

if TYPE_CHECKING:
    from .machine import Machine

SCENARIO_FILE = "scenario.yaml"
FRAMES_FILE = "frames.csv.gz"
MACHINE_FILE = "machine.yaml"
_COLUMNS = ("stream", "arrival_ms", "start_ms", "end_ms", "batch")


@dataclass(frozen=True)
class RunFolder:
    """A measured run: what was asked, what happened, and on which machine."""

    path: Path
    scenario: Scenario
    frames: Frames
    """Its `names` are the scenario's streams, in the scenario's order."""
    machine: "Machine | None"

    @cached_property
    def digest(self) -> str:
        """Identifies the measurement, wherever the folder lies and however its files were saved."""
        times_ms = np.concatenate([self.frames.arrival_ms, self.frames.end_ms])
        times_us = np.sort(np.rint(times_ms[np.isfinite(times_ms)] * 1000)).astype("<i8")
        return hashlib.sha256(times_us.tobytes()).hexdigest()[:16]


def find_runs(paths: Iterable[str | Path]) -> list[Path]:
    """Return the run folders at or below `paths`, each once. Each path must lead to one."""
    runs: dict[Path, Path] = {}
    for path in map(Path, paths):
        found = sorted(file.parent for file in path.rglob(FRAMES_FILE))
        if not found:
            raise InputError(f"{path}: no run folder here, with {SCENARIO_FILE} and {FRAMES_FILE}")
        for folder in found:
            runs.setdefault(folder.resolve(), folder)
    return list(runs.values())


def read_run(folder: str | Path) -> RunFolder:
    """Read a run folder. Raises InputError if it is incomplete or contradicts itself."""
    folder = Path(folder)
    scenario = load_scenario(folder / SCENARIO_FILE)
    machine = None
    if (folder / MACHINE_FILE).exists():
        from .machine import Machine

        machine = load_section(Machine, folder / MACHINE_FILE)
    return RunFolder(folder, scenario, read_frames(folder / FRAMES_FILE, scenario), machine)


def read_frames(path: Path, scenario: Scenario) -> Frames:
    """Read the frame records of a run of `scenario`."""
    table = read_table(path, _COLUMNS, text=["stream"])
    names = tuple(name for entry in scenario.streams for name in entry.stream_names)
    labels, codes = table.labels("stream")
    stream = np.array([names.index(label) for label in labels], dtype=np.int32)[codes]
    known = {*_COLUMNS, "skipped"}
    frames = Frames(
        names,
        stream,
        table.numbers("arrival_ms"),
        table.numbers("start_ms", blanks=True),
        table.numbers("end_ms", blanks=True),
        np.nan_to_num(table.numbers("batch", blanks=True)).astype(np.int32),
        table.numbers("skipped", blanks=True) > 0 if "skipped" in table else stream < 0,
        {name: table.numbers(name, blanks=True) for name in table.columns if name not in known},
    )
    return frames.take(np.argsort(frames.arrival_ms, kind="stable"))


def read_trace(path: str | Path) -> dict[str, Times]:
    """Return each stream's arrival times, rising, from a table of `stream` and `arrival_ms`."""
    table = read_table(path, _COLUMNS[:2], text=["stream"])
    names, stream = table.labels("stream")
    return split_by_stream(tuple(names), stream, table.numbers("arrival_ms"))


def write_frames(path: Path, frames: Frames) -> None:
    """Write frame records as CSV, compressed if `path` ends in `.gz`."""
    table = frames.to_pandas().drop(columns=["latency_ms", "skipped"])
    table["stream"] = table["stream"].cat.rename_categories(spreadsheet_safe)
    if frames.skipped.any():
        table["skipped"] = frames.skipped.astype(int)
    table.round(4).to_csv(path, index=False)


def write_run(
    folder: str | Path,
    scenario: Scenario,
    frames: Frames,
    machine: "Machine | None" = None,
    force: bool = False,
) -> None:
    """Write a run folder, whole or not at all. `force` replaces an earlier run."""
    folder = Path(folder)
    with atomic(folder, force) as draft:
        draft.mkdir()
        (draft / SCENARIO_FILE).write_text(to_yaml(scenario, folder), encoding="utf-8")
        write_frames(draft / FRAMES_FILE, frames)
        if machine:
            (draft / MACHINE_FILE).write_text(to_yaml(machine), encoding="utf-8")

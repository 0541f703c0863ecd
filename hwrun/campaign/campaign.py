"""Every measurement that a calibration needs, kept in a folder from which it can resume."""

import hashlib
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ...errors import InputError
from ...formats.engine import EngineKeys
from ...formats.fields import Count, Name, Positive, Section, Sharing
from ...formats.load import edit, load_section, parse_scenario
from ...formats.machine import MachineRecord
from ...formats.probes import PROBES_FILE, Probes
from ...formats.runs import MACHINE_FILE, SCENARIO_FILE
from ...formats.scenario import Scenario
from ...formats.write import check_writable, to_yaml, write_text
from ...sim.system.compile import compile_system
from ..engines.spec import EngineSpec
from ..language import with_prefills
from ..measurement import caveats
from ..messages import KEPT_NETWORKS, PATIENCE_S
from ..models import dla_models, network_specs
from ..mps import CONTROL
from ..refusals import too_old_for_mps
from ..session import Progress, Session, open_session, quiet
from ..tracing import TRACING_FIX, why_no_tracing
from .survey import survey
from .workloads import FIT, FRESH, WARMUP_S, CampaignRun, SurveyedModel, workloads

_STATE_FILE = "campaign.yaml"
_LOADING_S = 2.0  # a guess for each run, for the time left
_USABLE_MEMORY = 0.85


class _State(Section):
    """What a campaign measures, fixed by its survey so that a resumed one measures the same."""

    version: Literal[1] = 1
    subject: str
    """A digest of the board, its settings and the models."""
    latency_ms: dict[Name, Positive]
    batches: dict[Name, tuple[Count, ...]]
    why_no_kernels: str | None = None
    """Why CUPTI listed no kernels."""


@dataclass(frozen=True)
class Campaign:
    """A finished campaign."""

    fit: Path
    """The runs, kernel lists and probe results to fit a profile to."""
    fresh: Path
    """Mixes that the fit must not see."""
    reused: int
    """Runs that an earlier attempt had finished."""
    notes: tuple[str, ...]


def measure_board(
    scenario: Scenario,
    folder: Path,
    device: str,
    patience_s: float = PATIENCE_S,
    progress: Progress = quiet,
) -> Campaign:
    """Measure this GPU and the scenario's models into `folder`, skipping what is there already.

    A run that was throttled is measured again. The runs name `device` as theirs. Of the scenario,
    only its models, `gpu.sm_limit` and what it states about the board count. Raises InputError if
    `folder` holds anything else.
    """
    specs, began_s = _gpu_specs(scenario), time.monotonic()
    if folder.exists() and not ((folder / _STATE_FILE).exists() or _is_unfinished_survey(folder)):
        raise InputError(f"{folder} holds something else. Name a new folder with --runs")
    check_writable(folder, force=True)
    with open_session(patience_s) as session:
        session.check(edit(scenario, {"sharing": "time-slicing"}))
        subject = _digest(session.board.machine, scenario.gpu.sm_limit, list(specs.values()))
        state = _earlier_state(folder, subject)
        session.prepare(specs, progress)
        state = state or _survey(session, scenario, folder, subject, progress)
        subjects = [
            SurveyedModel(name, ms, state.batches[name]) for name, ms in state.latency_ms.items()
        ]
        modes, notes = _sharing_modes(session)
        planned = workloads(_base(scenario, specs, device), subjects, modes)
        probes = load_section(Probes, folder / FIT / PROBES_FILE)
        fitting = [workload for workload in planned if fits_in_memory(workload.scenario, probes)]
        if left_out := len(planned) - len(fitting):
            notes.append(f"{left_out} runs were left out, since they would not fit in memory")
        missing = [workload for workload in fitting if not _is_sound(folder / workload.path)]
        _measure(session, missing, folder, progress, time.monotonic() - began_s)
    notes += _notes(scenario, specs, state)
    for workload in fitting:
        notes += caveats(load_section(MachineRecord, folder / workload.path / MACHINE_FILE))
    reused = len(fitting) - len(missing)
    return Campaign(folder / FIT, folder / FRESH, reused, tuple(dict.fromkeys(notes)))


def _gpu_specs(scenario: Scenario) -> dict[str, EngineSpec]:
    specs = {name: s for name, s in network_specs(scenario).items() if s.dla_core is None}
    if not specs:
        reason = "no entry has a `model` on the GPU to measure. Give one a `model`"
        raise scenario.error(("streams",), reason)
    return specs


def _notes(scenario: Scenario, specs: dict[str, EngineSpec], state: _State) -> Iterator[str]:
    if on_dla := dla_models(scenario):
        yield (
            f"models on a DLA were not measured ({', '.join(on_dla)}). Time each alone with"
            " `jetplan run`, and give that as its `latency_ms`"
        )
    if state.why_no_kernels:
        yield (
            f"CUPTI listed no kernels ({state.why_no_kernels}), so predictions for streams that"
            f" share a process or MPS have wider ranges. {TRACING_FIX}"
        )
    models = with_prefills(scenario).models
    stated = {name for name, model in models.items() if model.cuda_graph is not None}
    if graphs := [name for name, spec in specs.items() if spec.cuda_graph and name not in stated]:
        yield (
            f"each inference of {', '.join(graphs)} was launched as one CUDA graph. If your"
            " application launches kernel by kernel, calibrate with `cuda_graph: false`"
        )


def _is_sound(run: Path) -> bool:
    """Return whether a run has been measured, on a GPU that was not throttled."""
    is_whole = (run / SCENARIO_FILE).exists()
    return is_whole and not load_section(MachineRecord, run / MACHINE_FILE).throttled


def _is_unfinished_survey(folder: Path) -> bool:
    """Return whether `folder` holds only what a survey writes, which is cheap to write again."""
    return folder.is_dir() and all(
        path.name in (FIT, PROBES_FILE) or "kernels" in path.relative_to(folder).parts[1:2]
        for path in folder.rglob("*")
    )


def _digest(machine: MachineRecord, sm_limit: int | None, specs: Sequence[EngineSpec]) -> str:
    board = machine.hardware, machine.sms, machine.power_mode, machine.clocks, machine.cuda
    digest = hashlib.sha256(repr((board, sm_limit)).encode())
    for spec in specs:
        digest.update(repr(replace(spec, path=None, plugins=())).encode())
        for path in filter(None, (spec.path, *spec.plugins)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _earlier_state(folder: Path, subject: str) -> _State | None:
    if not (folder / _STATE_FILE).exists():
        return None
    state = load_section(_State, folder / _STATE_FILE)
    if state.subject != subject:
        raise InputError(
            f"{folder} holds measurements of other models, or of the board in another state."
            " Name a new folder with --runs, or delete that one"
        )
    return state


def _survey(
    session: Session, scenario: Scenario, folder: Path, subject: str, progress: Progress
) -> _State:
    sm_limit = scenario.gpu.sm_limit
    reason = why_no_tracing(session.pool)
    subjects = survey(session, sm_limit, folder / FIT, not reason, lambda what: progress(what, 0))
    state = _State(
        subject=subject,
        latency_ms={each.name: round(each.latency_ms, 4) for each in subjects},
        batches={each.name: each.batches for each in subjects},
        why_no_kernels=reason,
    )
    write_text(folder / _STATE_FILE, to_yaml(state))
    return state


def _sharing_modes(session: Session) -> tuple[list[Sharing], list[str]]:
    """Return the modes that this board has, and a note if MPS is not among them."""
    reason = too_old_for_mps(session.board.machine, session.board.facts)
    if not reason and not shutil.which(CONTROL):
        reason = f"{CONTROL} is not on the PATH"
    if reason:
        return ["time-slicing", "single-process"], [f"MPS was not measured: {reason}"]
    return ["time-slicing", "single-process", "mps"], []


def _base(scenario: Scenario, specs: dict[str, EngineSpec], device: str) -> Scenario:
    """Return what every run shares: engine keys without timings, and the SM limit."""
    models = {
        name: model.model_dump(include=set(EngineKeys.model_fields), exclude_none=True)
        for name, model in with_prefills(scenario).models.items()
        if name in specs
    }
    data = {
        "device": device,
        "warmup_s": WARMUP_S,
        "models": {name: keys for name, keys in models.items() if keys},
        "streams": [{"name": "loop", "model": next(iter(specs)), "fps": "max"}],
    }
    return edit(parse_scenario(data), {"gpu.sm_limit": scenario.gpu.sm_limit})


def fits_in_memory(scenario: Scenario, probes: Probes) -> bool:
    """Return whether a run leaves some memory free. One of a single engine is always tried."""
    system, models_mb = compile_system(scenario), probes.model_memory_mb
    engines_mb = [models_mb.get(name, 0) for each in system.stations for name in each.models]
    kept_mb = len(system.processes) * sum(sorted(models_mb.values())[-KEPT_NETWORKS:])
    need_mb = len(system.processes) * (probes.process_mb or 0) + max(sum(engines_mb), kept_mb)
    room_mb = (probes.memory_mb or 0) - (probes.system_mb or 0)
    return len(engines_mb) == 1 or need_mb <= _USABLE_MEMORY * room_mb


def _measure(
    session: Session, runs: Sequence[CampaignRun], folder: Path, progress: Progress, spent_s: float
) -> None:
    costs_s = [run.scenario.warmup_s + run.scenario.duration_s + _LOADING_S for run in runs]
    for place, run in enumerate(runs):

        def report(_: str, done: float, place: int = place, name: str = run.path.name) -> None:
            done_s = spent_s + sum(costs_s[:place]) + done * costs_s[place]
            share = done_s / (spent_s + sum(costs_s))
            progress(f"Run {place + 1} of {len(runs)}: {name}", share)

        session.measure(run.scenario, progress=report).save(folder / run.path, force=True)

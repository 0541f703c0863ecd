"""The GPU as the host sees it: submit an inference, and advance to the next result."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..board.setup import Setup
from . import core, state
from .chain import build
from .curve import latency_ms
from .lane import GpuUsage, Lane, Span


@dataclass(frozen=True, slots=True)
class Chain:
    """One model at one batch size, ready to submit."""

    id: int
    launch_ms: float
    gpu_ms: float
    latency_ms: float


class Gpu:
    """One simulated GPU."""

    def __init__(self, setup: Setup, lanes: Sequence[Lane], seed: int, trace: bool = False) -> None:
        self.now_ms = 0.0
        self._profile = setup.profile
        figures = setup.profile.gpu
        processes = sorted({lane.process for lane in lanes})
        self._mps = setup.scenario.sharing == "mps"
        self._sms = min(setup.scenario.gpu.sm_limit or setup.profile.sms, setup.profile.sms)
        self._extra_ms = (
            figures.mps_kernel_us.value / 1e3 if self._mps and len(processes) > 1 else 0.0
        )
        self._device = np.zeros(1, state.DEVICE)
        self._device["slice_ms"] = figures.timeslice_ms.value
        self._device["expiry_switch_ms"] = figures.context_switch_us.value / 1e3
        self._device["idle_switch_ms"] = self._device["wake_switch_ms"] = (
            figures.idle_switch_us or figures.context_switch_us
        ).value / 1e3
        self._device["context"] = -1
        self._lanes = np.zeros(len(lanes), state.LANE)
        self._lanes["context"] = [
            0 if self._mps else processes.index(lane.process) for lane in lanes
        ]
        self._lanes["priority"] = [
            min(lane.priority, figures.priority_levels - 1) for lane in lanes
        ]
        self._lane_sms = [
            max(1, int(self._sms * lane.thread_percent / 100)) if self._mps else self._sms
            for lane in lanes
        ]
        self._lanes["ceiling"] = np.array(self._lane_sms) / self._sms
        self._lanes["random"] = [
            (zlib.crc32(f"{seed}/{lane.name}".encode()) * 0x9E3779B97F4A7C15) % 2**64
            for lane in lanes
        ]
        sizes = np.bincount(self._lanes["context"])
        self._contexts = np.zeros(len(sizes), state.CONTEXT)
        self._contexts["first_slot"] = np.cumsum(sizes) - sizes
        self._slots = np.zeros(2 * len(lanes), np.int64)
        self._kernels = np.zeros(0, state.KERNEL)
        self._chains = np.zeros(0, state.CHAIN)
        self._spans = np.zeros(0, state.SPAN)
        self._known: dict[tuple[str, int, int], Chain] = {}
        self._submit = core.submit.compile(
            tuple(
                map(
                    core.submit.typeof_pyval,
                    (self._device, self._lanes, self._slots, self._chains, 0, 0, 0.0, 0.0),
                )
            )
        )
        self._advance = core.advance.compile(
            tuple(
                map(
                    core.advance.typeof_pyval,
                    (
                        self._device,
                        self._lanes,
                        self._slots,
                        self._contexts,
                        self._kernels,
                        self._spans,
                        0.0,
                    ),
                )
            )
        )

    def chain(self, lane: int, model_name: str, batch: int) -> Chain:
        key = (model_name, batch, self._lane_sms[lane])
        if key not in self._known:
            model = self._profile.models[model_name]
            alone_ms = latency_ms(model, batch)
            launch_ms = min(
                self._profile.gpu.launch_us.value / 1e3
                if model.launch_ms is None
                else model.launch_ms,
                0.9 * alone_ms,
            )
            kernels = build(
                model, batch, alone_ms - launch_ms, self._profile, key[2], self._sms, self._extra_ms
            )
            first = len(self._kernels)
            self._kernels = np.concatenate([self._kernels, kernels], dtype=state.KERNEL)
            self._chains = np.concatenate(
                [
                    self._chains,
                    np.array([(first, len(self._kernels) - 1, model.noise.value, 0)], state.CHAIN),
                ],
                dtype=state.CHAIN,
            )
            gpu_ms = float(kernels["ready_ms"][-1])
            self._known[key] = Chain(len(self._chains) - 1, launch_ms, gpu_ms, launch_ms + gpu_ms)
        return self._known[key]

    def submit(self, lane: int, chain: int, ready_ms: float, scale: float = 1.0) -> None:
        self._submit(
            self._device, self._lanes, self._slots, self._chains, lane, chain, ready_ms, scale
        )

    def advance(self, until_ms: float) -> int:
        lane: int
        lane, self.now_ms = self._advance(
            self._device,
            self._lanes,
            self._slots,
            self._contexts,
            self._kernels,
            self._spans,
            until_ms,
        )
        return lane

    def usage(self) -> GpuUsage:
        device = self._device[0]
        return GpuUsage(
            float(device["busy_ms"]), float(device["switch_ms"]), int(device["switches"])
        )

    def spans(self) -> list[Span]:
        return []

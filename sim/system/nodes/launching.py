"""A thread that launches an inference kernel by kernel, and then waits for it."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

from ....formats.amount import Distribution
from ....formats.launching import coldness, launch_ratio, lock_crowding
from ...resources.gpu.lane import Launch, Timing
from .work import Service, Task

if TYPE_CHECKING:
    from ...resources.gpu.simulated import SimulatedGpu

LAUNCH_TURN_MS = 0.75
MOST_LAUNCH_TURNS = 8
"""A framework lets go of the interpreter lock at every operation. A few turns stand for that."""
COLD_SCATTER = 0.3
"""The standard deviation of what a long rest costs, over its mean, as on an H100's host."""
WAKING = 0.3
"""The wake-up itself, as a share of what `woken_launch` adds after it. Also as on that host."""


class LaunchingThread:
    """One thread's launches of one model, on a simulated GPU."""

    def __init__(self, task: Task, lane: int, name: str) -> None:
        self._gpu: SimulatedGpu = task.resource("gpu")
        self._clock, self._thread, self._lane = task.clock, task.thread(), lane
        self._model = model = task.profile.models[name]
        noise = model.noise.value if launch_ratio(model) > 1 else 0
        self._scatter = task.draw(Distribution(mean=1, sd=noise) if noise else 1, f"{name} launch")
        chill = Distribution(mean=1, sd=COLD_SCATTER) if model.cold_launch.value else 1
        self._chill = task.draw(chill, f"{name} cold launch")
        self._shared = task.lane.shared
        self._rested_ms = -math.inf
        """The thread's idle time up to the end of its last launch."""

    def serve(self, batch: list[int], chain: Timing, stretch: float) -> Service:
        """Launch a batch's kernels at the host's pace, and wait for the last."""
        clock, thread, gpu = self._clock, self._thread, self._gpu
        host_ms = chain.launching_ms * self._host_factor(batch[0])
        if self._woken_launch:
            yield clock.at(clock.now_ms + WAKING * self._woken_launch * chain.launching_ms)
        turns = self._turns(host_ms, chain.kernels)
        lock = thread.lock if turns > 1 else None
        stream = gpu.stream(self._lane) if lock or self._shared else None
        began_ms, first = math.inf, 0
        if lock:
            lock.launchers += 1
        for turn in range(turns):
            count = chain.kernels * (turn + 1) // turns - first
            lead_ms = 0.0 if turn else chain.launch_ms
            work_ms = host_ms * count / chain.kernels
            locked_ms = self._model.launch_lock.value * work_ms
            if lock:
                yield thread.cpu.request(thread.has_turn, lock)
                locked_ms *= lock_crowding(lock.launchers)
            turn_ms = max(work_ms * (1 + self._woken_launch), locked_ms)
            unlocked_ms = turn_ms - locked_ms + chain.enqueue_ms / turns
            start_ms = thread.launch(clock.now_ms, lead_ms + locked_ms, unlocked_ms)
            self._rested_ms = start_ms + lead_ms + locked_ms + unlocked_ms - thread.busy_ms()
            began_ms, pace_ms = min(began_ms, start_ms), turn_ms / count
            launch = Launch(
                self._lane, chain.id, start_ms + lead_ms, stretch, pace_ms, first, count
            )
            first += count
            if stream is None:
                yield gpu.submit_paced(launch)
                continue
            stream.put(launch)
            if lock:
                yield clock.at(start_ms + lead_ms + locked_ms)
                thread.cpu.release(lock)
            # It synchronises as soon as its last kernel is launched.
            yield clock.at(start_ms + lead_ms + turn_ms - pace_ms * (first == chain.kernels))
        if lock:
            lock.launchers -= 1
        if stream:
            yield from stream.synchronise()
        return began_ms, chain.launch_ms + chain.starved_ms + chain.gpu_ms * stretch

    @cached_property
    def _woken_launch(self) -> float:
        """The model's, if its process has other CUDA streams. Those are known once frames come."""
        share, lanes = self._model.woken_launch.value, self._gpu.lanes
        threads = (lane.process == lanes[self._lane].process for lane in lanes)
        return share if share and sum(threads) > 1 else 0.0

    @cached_property
    def _crowded_launch(self) -> float:
        """The model's, if another process has CUDA streams."""
        share, lanes = self._model.crowded_launch.value, self._gpu.lanes
        return share if share and any(lane.process != lanes[0].process for lane in lanes) else 0.0

    def _turns(self, host_ms: float, kernels: int) -> int:
        if not (self._model.launch_lock.value and self._thread.shares_lock):
            return 1
        return max(min(math.ceil(host_ms / LAUNCH_TURN_MS), MOST_LAUNCH_TURNS, kernels), 1)

    def _host_factor(self, frame: int) -> float:
        rest_ms = max(self._clock.now_ms - self._thread.busy_ms() - self._rested_ms, 0)
        share = coldness(rest_ms)
        share += math.sqrt(share) * (self._chill(frame) - 1)  # many misses: their variances add
        cold = 1 + self._model.cold_launch.value * max(share, 0)
        return cold * (1 + self._crowded_launch) * self._scatter(frame) / self._thread.cpu.speed

"""CPU cores and interpreter locks, which threads take in turns."""

from bisect import bisect_right, insort
from collections import deque
from math import inf

from ...formats.profile import Profile
from ..clock import Clock, Signal, Steps
from .resource import Resource

TURN_MS = 5.0
"""Python's switch interval, which is also near a Linux time slice under load."""
_MOST_TURNS = 64  # a task; a longer one takes longer turns


class Lock:
    """One process's interpreter lock."""

    def __init__(self) -> None:
        self.free_ms = 0.0
        self.held = False
        self.line: deque[Signal] = deque()
        """The turns that wait for it."""
        self.threads: list[Thread] = []
        self.launchers = 0
        """The threads that are part of the way through launching kernels."""


class Thread:
    """One worker's use of the CPU. Make it with `Cpu.thread`."""

    def __init__(self, cpu: "Cpu", lock: Lock | None) -> None:
        self.cpu = cpu
        self.lock = lock
        self.has_turn = Signal(cpu.clock)
        self._locked_ms = 0.0
        self._unlocked_ms = 0.0
        self._until_ms = 0.0
        self._turn_locked = True

    @property
    def shares_lock(self) -> bool:
        """Whether another thread may want its interpreter lock."""
        return self.lock is not None and len(self.lock.threads) > 1

    def work(self, cpu_ms: float, locked: bool = True) -> Steps:
        """Take turns at a core, and if `locked` at the lock, until the work is done."""
        cpu, clock, lock = self.cpu, self.cpu.clock, self.lock if locked else None
        left_ms = turn_ms = cpu_ms / cpu.speed
        contended = bool(cpu.free_ms) or (locked and self.shares_lock)
        if contended and left_ms > TURN_MS:
            turn_ms = max(TURN_MS, left_ms / _MOST_TURNS)
        self._turn_locked = locked
        while left_ms > 0:
            if contended:
                yield cpu.request(self.has_turn, lock)
            if turn_ms > left_ms:
                turn_ms = left_ms
            left_ms -= turn_ms
            if locked:
                start_ms = self.launch(clock.now_ms, turn_ms, 0.0)
            else:
                self._unlocked_ms += turn_ms
                start_ms = cpu.book(clock.now_ms, turn_ms) if cpu.free_ms else clock.now_ms
            self._until_ms = start_ms + turn_ms
            yield clock.at(self._until_ms)
            if contended:
                cpu.release(lock)

    def launch(self, now_ms: float, launch_ms: float, enqueue_ms: float) -> float:
        """Book a launch, and return when it starts. It waits only for turns already begun.

        The launch holds the lock and a core, and keeps the core for `enqueue_ms` more.
        """
        lock = self.lock
        if lock is not None and lock.free_ms > now_ms:
            now_ms = lock.free_ms
        if self.cpu.free_ms:
            now_ms = self.cpu.book(now_ms, launch_ms + enqueue_ms)
        if lock is not None:
            lock.free_ms = now_ms + launch_ms
        self._locked_ms += launch_ms
        self._unlocked_ms += enqueue_ms
        return now_ms

    def locked_ms(self) -> float:
        """Return the CPU time so far that needed the lock."""
        return self._locked_ms - (self._ahead_ms() if self._turn_locked else 0)

    def busy_ms(self) -> float:
        """Return all the CPU time used so far."""
        return self._locked_ms + self._unlocked_ms - self._ahead_ms()

    def _ahead_ms(self) -> float:
        return max(self._until_ms - self.cpu.clock.now_ms, 0)


class Cpu(Resource):
    """Like cores, given to runnable threads round robin. A profile with no count sets no limit."""

    def __init__(self, clock: Clock, profile: Profile) -> None:
        super().__init__(clock, profile)
        self.free_ms: list[float] = []
        """When each core is next free, rising. Empty while there is a core for every thread."""
        self.units = profile.board.cpu_cores
        self._idle_cores = self.units or inf
        self._runnable: deque[Signal] = deque()
        self._threads: list[Thread] = []

    def thread(self, lock: Lock | None) -> Thread:
        """Return a new thread. Make them all before the run starts."""
        thread = Thread(self, lock)
        self._threads.append(thread)
        if lock:
            lock.threads.append(thread)
        if len(self._threads) == self._idle_cores + 1:
            self.free_ms = [0.0] * int(self._idle_cores)
        return thread

    def request(self, turn: Signal, lock: Lock | None) -> Signal:
        """Return a thread's `has_turn`, which resumes once it has the lock, and then a core."""
        if lock is not None and lock.held:
            lock.line.append(turn)
            return turn
        if lock is not None:
            lock.held = True
        self._runnable.append(turn)
        self.clock.last.append(self._hand_out_cores)
        return turn

    def release(self, lock: Lock | None) -> None:
        """End a turn. The lock goes to the thread that has waited longest for it."""
        self._idle_cores += 1
        if lock is not None and lock.line:
            self._runnable.append(lock.line.popleft())
        elif lock is not None:
            lock.held = False
        if self._runnable:
            self.clock.last.append(self._hand_out_cores)

    def book(self, from_ms: float, cpu_ms: float) -> float:
        """Book the core that leaves the least gap, and return when the work starts."""
        free_ms = self.free_ms
        free_cores = bisect_right(free_ms, from_ms)
        if free_cores:
            del free_ms[free_cores - 1]
        start_ms = from_ms if free_cores else free_ms.pop(0)
        insort(free_ms, start_ms + cpu_ms)
        return start_ms

    def busy_ms(self) -> float:
        """See `Resource`."""
        return sum(thread.busy_ms() for thread in self._threads)

    def _hand_out_cores(self) -> None:
        while self._runnable and self._idle_cores:
            self._idle_cores -= 1
            self._runnable.popleft().resume()

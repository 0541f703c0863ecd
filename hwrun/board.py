"""The machine under test, as a first worker finds it."""

import os
from dataclasses import dataclass

import psutil

from ..sim.formats.machine import Machine
from .crew import Crew, Settings
from .machine.jetson import JetsonSensors
from .machine.nvml import NvmlSensors
from .machine.sensors import Sensors
from .messages import GpuFacts

_IDLE_LOAD_PERCENT = 10


@dataclass(frozen=True)
class Board:
    """A machine with a working GPU."""

    facts: GpuFacts
    machine: Machine
    """Its `other_users` is the load seen before any of our work."""
    sensors: Sensors
    system_mb: float
    """Main memory in use before any worker started."""

    @property
    def is_jetson(self) -> bool:
        """Whether it has power modes, a JetPack and clocks to lock."""
        return isinstance(self.sensors, JetsonSensors)


def find_board(crew: Crew) -> Board:
    """Start a worker and describe the machine. Raises MachineError if there is no usable GPU."""
    memory = psutil.virtual_memory()
    facts: GpuFacts = crew.ask(crew.hire([Settings()])[0], "facts")
    jetson = JetsonSensors()
    sensors = jetson if jetson.present else NvmlSensors(facts.pci_bus)
    described = sensors.describe()
    load = sensors.sample().readings["gpu_load_percent"] or 0
    busy = (f"a load of {load:.0f}% before the start",) if load > _IDLE_LOAD_PERCENT else ()
    found = {
        "hardware": described.hardware or facts.name,
        "sms": facts.sms,
        "cpu_cores": len(os.sched_getaffinity(0)),
        "memory_mb": round(facts.memory_mb),
        "cuda": ".".join(map(str, facts.cuda)),
        "other_users": busy,
    }
    system_mb = (memory.total - memory.available) / 2**20
    return Board(facts, described.model_copy(update=found), sensors, system_mb)

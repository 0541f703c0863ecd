"""Arrival, queue and batch rules, used by both the simulator and the runner."""

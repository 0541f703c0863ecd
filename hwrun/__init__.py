"""Runs a scenario on a real GPU and writes the same frame records as the simulator."""

"""Sweeps, capacity search and advice."""

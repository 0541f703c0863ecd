"""Predict frame rate and tail latency for cameras that share one GPU."""

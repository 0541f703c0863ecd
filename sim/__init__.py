"""The simulator, and the formats, rules and metrics that it shares with the runner."""

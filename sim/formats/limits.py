"""The largest inputs that are accepted. Each is far above real use; past it, refuse at once."""

MEGABYTE = 1_000_000

YAML_BYTES = 8 * MEGABYTE
"""A scenario, profile or machine record."""
TEXT_BYTES = 500 * MEGABYTE
"""A table or a log, after decompression."""
YAML_DEPTH = 32
YAML_VALUES = 300_000
"""Keys and values in one YAML file, counting each alias as what it stands for."""
NAME_LENGTH = 200
LARGEST_NUMBER = 1e12
STREAMS = 4096
"""Streams in one scenario."""
DURATION_S = 7 * 24 * 3600
"""Warm-up and measured time together."""
FRAMES = 20_000_000
"""Frames in one run."""
SWEEP_POINTS = 1_000_000

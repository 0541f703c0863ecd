"""Example scenarios and bundled device profiles."""

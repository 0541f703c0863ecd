"""Fits profiles to runs, validates them, and imports other tools' files."""

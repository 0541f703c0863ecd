"""Calibration from summary figures, such as a published table of fps and P99."""

"""Measurements of speed and calibration. See docs/performance.md and docs/calibration.md."""

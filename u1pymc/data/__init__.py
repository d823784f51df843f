"""Measurements, from what users write to a likelihood for each ordering."""

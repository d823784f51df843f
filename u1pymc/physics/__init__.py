"""Charges, textures and observables."""

"""Sequential Monte Carlo for any PyMC model, moving whole populations at once. No physics."""

"""From a spec to a PyMC model, and to the same model as one compiled function."""

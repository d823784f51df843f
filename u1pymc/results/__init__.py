"""Result files, and what is computed from them. Nothing here imports PyMC."""

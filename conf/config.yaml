# The model and the data of a run that chooses neither. `--cfg job` prints every other default.
defaults:
  - data: paper
  - model: Hprime

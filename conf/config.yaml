# The defaults. A model file overrides them, and the command line overrides both.
defaults:
  - _self_
  - data: paper
  - model: Hprime

ordering: normal

prior:
  eps0: 0.01
  eps_max: 0.6
  epsilon: null
  charges: geometric
  lambda: 2
  n_min: 0
  n_max: 10
  coefficients: gaussian
  modulus_range: [1/3, 3]
  log_sigma: 0.5

sampler:
  precision: 0.05
  coordinates: auto
  cores: null

seed: 0
output: null
force: false

# arXiv:1403.4528 gives no values. These are the best values of the fit that it cites,
# in the first octant, with the errors averaged.
reference: Gonzalez-Garcia, Maltoni, Salvado and Schwetz, arXiv:1209.3023 (NuFIT 1.0)
dm2_3l: 2.473e-3
measurements:
  r: {value: 0.0303, sigma: 0.0011}
  sin2_theta12: {value: 0.302, sigma: 0.0125}
  sin2_theta23: {value: 0.413, sigma: 0.031}
  sin2_theta13: {value: 0.0227, sigma: 0.00235}

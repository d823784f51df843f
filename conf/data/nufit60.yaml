# NuFIT 6.0, with Super-Kamiokande's atmospheric data.
# r is Δm²21/|Δm²3l| with the errors propagated, from Δm²21 = 7.49(19)e-5 eV².
# The widths of θ23's second octant are a least-squares fit to the release's likelihood.
defaults:
  - pdg_leptons

reference: Esteban et al., JHEP 12 (2024) 216, arXiv:2410.05380, and NuFIT 6.0, www.nu-fit.org
measurements:
  sin2_theta12: {value: 0.308, plus: 0.012, minus: 0.011}

normal:
  dm2_3l: 2.513e-3  # +0.021 -0.019
  offset: 0
  measurements:
    r: {value: 0.029805, plus: 0.000789, minus: 0.000796}
    sin2_theta23:
      minima:
        - {value: 0.470, plus: 0.017, minus: 0.013}
        - {value: 0.550, plus: 0.013, minus: 0.023, chi2: 0.48}
    sin2_theta13: {value: 0.02215, plus: 0.00056, minus: 0.00058}
    delta_cp: {value: 212, plus: 26, minus: 41, unit: deg}

inverted:
  dm2_3l: -2.484e-3  # ±0.020
  offset: 6.1
  measurements:
    r: {value: 0.030153, sigma: 0.000802}
    # The best octant only. nufit_table reads both from the release's file.
    sin2_theta23: {value: 0.550, plus: 0.012, minus: 0.015}
    sin2_theta13: {value: 0.02231, sigma: 0.00056}
    delta_cp: {value: 274, plus: 22, minus: 25, unit: deg}

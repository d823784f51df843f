# NuFIT 6.1, with Super-Kamiokande's atmospheric data.
# r is Δm²21/|Δm²3l| with the errors propagated, from Δm²21 = (7.537 +0.094 -0.100)e-5 eV².
# The widths of θ23's second octant are a least-squares fit to the release's likelihood.
defaults:
  - pdg_leptons

reference: Esteban et al., JHEP 12 (2024) 216, arXiv:2410.05380, and NuFIT 6.1, www.nu-fit.org
measurements:
  sin2_theta12: {value: 0.3088, plus: 0.0067, minus: 0.0066}

normal:
  dm2_3l: 2.511e-3  # +0.021 -0.020
  offset: 0
  measurements:
    r: {value: 0.030016, plus: 0.000444, minus: 0.000471}
    sin2_theta23:
      minima:
        - {value: 0.470, plus: 0.017, minus: 0.014}
        - {value: 0.550, plus: 0.014, minus: 0.024, chi2: 0.76}
    sin2_theta13: {value: 0.02248, plus: 0.00055, minus: 0.00059}
    delta_cp: {value: 212, plus: 26, minus: 36, unit: deg}

inverted:
  dm2_3l: -2.483e-3  # ±0.020
  offset: 5.9
  measurements:
    r: {value: 0.030354, plus: 0.000451, minus: 0.000471}
    sin2_theta23:
      minima:
        - {value: 0.550, plus: 0.013, minus: 0.016}
        - {value: 0.472, plus: 0.031, minus: 0.013, chi2: 1.75}
    sin2_theta13: {value: 0.02262, plus: 0.00057, minus: 0.00056}
    delta_cp: {value: 274, plus: 22, minus: 25, unit: deg}

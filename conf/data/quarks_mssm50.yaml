# Quarks at 2e16 GeV, in the MSSM with tan β = 50.
# The relative errors are those at M_Z, as are v_us and δ, which barely run.
defaults:
  - quarks

measurements:
  mu_over_mc: {value: 0.001979, sigma: 5.4e-05}
  mc_over_mt: {value: 0.002654, sigma: 4.62e-05}
  md_over_ms: {value: 0.05, sigma: 0.000924}
  ms_over_mb: {value: 0.0154, sigma: 0.000222}
  v_cb: {value: 0.0368, sigma: 0.00036}
  v_ub: {value: 0.00324, sigma: 7.01e-05}
# With errors of 5%, for the running. The published values are divided by sin β (top) or cos β.
yukawas:
  y_t: {value: 0.5313, sigma: 0.0266}
  y_b: {value: 0.3831, sigma: 0.0192}
  y_tau: {value: 0.5046, sigma: 0.0252}

# Quarks at 1e16 GeV, in the Standard Model.
# The relative errors are those at M_Z, as are v_us and δ, which barely run.
defaults:
  - quarks

measurements:
  mu_over_mc: {value: 0.001979, sigma: 5.4e-05}
  mc_over_mt: {value: 0.003256, sigma: 5.66e-05}
  md_over_ms: {value: 0.05039, sigma: 0.000931}
  ms_over_mb: {value: 0.02129, sigma: 0.000306}
  v_cb: {value: 0.0474, sigma: 0.000463}
  v_ub: {value: 0.00419, sigma: 9.06e-05}
# With errors of 5%, for the running.
yukawas:
  y_t: {value: 0.4454, sigma: 0.0223}
  y_b: {value: 0.00606, sigma: 0.000303}
  y_tau: {value: 0.009639, sigma: 0.000482}

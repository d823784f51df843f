# Quarks at 2e16 GeV, in the MSSM with tan β = 10.
# The relative errors are those at M_Z, as are v_us and δ, which barely run.
defaults:
  - quarks

measurements:
  mu_over_mc: {value: 0.001986, sigma: 5.42e-05}
  mc_over_mt: {value: 0.00281, sigma: 4.89e-05}
  md_over_ms: {value: 0.05, sigma: 0.000924}
  ms_over_mb: {value: 0.01782, sigma: 0.000256}
  v_cb: {value: 0.0387, sigma: 0.000378}
  v_ub: {value: 0.00341, sigma: 7.37e-05}
# With errors of 5%, for the running. The published values are divided by sin β (top) or cos β.
yukawas:
  y_t: {value: 0.4972, sigma: 0.0249}
  y_b: {value: 0.05527, sigma: 0.00276}
  y_tau: {value: 0.07259, sigma: 0.00363}

# Quark mass ratios and the CKM matrix at M_Z, in the Standard Model.
reference: Antusch, Hinze and Saad, arXiv:2510.01312 (running quark and lepton parameters)
measurements:
  mu_over_mc: {value: 1.978e-3, sigma: 5.4e-5}
  mc_over_mt: {value: 3.681e-3, sigma: 6.4e-5}
  md_over_ms: {value: 0.05033, sigma: 0.00093}
  ms_over_mb: {value: 0.01877, sigma: 0.00027}
  v_us: {value: 0.2251, sigma: 0.0008}
  v_cb: {value: 0.04193, sigma: 0.00041}
  v_ub: {value: 0.00370, sigma: 0.00008}
  delta_ckm: {value: 1.139, sigma: 0.023}
# These count with data.sizes=true.
yukawas:
  y_t: {value: 0.967, sigma: 0.004}
  y_b: {value: 0.01630, sigma: 0.00009}
  y_tau: {value: 0.0099378, sigma: 1.4e-6}

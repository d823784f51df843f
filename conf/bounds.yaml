# Published bounds, which data.bounds=[NAME,...] adds to any data set.
# `upper` and `cl` are the published limit. The likelihood is a half-Gaussian at zero that has this
# limit, unless `likelihood` gives the experiment's own. Bounds with the same `uses` share data.
planck:
  sum_m:
    upper: 0.12
    cl: 0.95
    uses: the CMB
    reference: Planck Collaboration, Planck 2018 results
desi:
  sum_m:
    upper: 0.0642
    cl: 0.95
    likelihood: {value: -0.036, sigma: 0.043, truncated: true}
    uses: the CMB
    reference: DESI Collaboration, arXiv:2503.14744 (DR2 with CMB)
katrin:
  m_beta:
    upper: 0.45
    cl: 0.90
    likelihood: {value: -0.14, plus: 0.13, minus: 0.15, squared: true}
    uses: KATRIN
    reference: KATRIN Collaboration, arXiv:2406.13516
# The two ends of the range of nuclear matrix elements. The plain name takes the weak one.
kamland_zen: &weak
  m_ee: &zen
    upper: 0.122
    cl: 0.90
    uses: KamLAND-Zen
    reference: KamLAND-Zen Collaboration, arXiv:2406.11438
kamland_zen_weak: *weak
kamland_zen_strong:
  m_ee: {<<: *zen, upper: 0.028}

# Published bounds, which data.bounds=[NAME,...] adds to any data set.
planck:
  sum_m: {upper: 0.12, cl: 0.95, reference: "Planck Collaboration, Planck 2018 results"}
desi:
  sum_m: {upper: 0.0642, cl: 0.95, reference: "DESI Collaboration, arXiv:2503.14744 (DR2 with CMB)"}
katrin:
  m_beta: {upper: 0.45, cl: 0.90, reference: "KATRIN Collaboration, arXiv:2406.13516"}
# The two ends of the range of nuclear matrix elements. The plain name takes the weak one.
kamland_zen: &weak
  m_ee: {upper: 0.122, cl: 0.90, reference: &zen "KamLAND-Zen Collaboration, arXiv:2406.11438"}
kamland_zen_weak: *weak
kamland_zen_strong:
  m_ee: {upper: 0.028, cl: 0.90, reference: *zen}

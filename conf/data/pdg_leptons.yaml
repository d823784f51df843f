# From m_e = 0.51099895069(16), m_μ = 105.6583755(23) and m_τ = 1776.93(9) MeV.
measurements:
  mmu_over_me:
    value: 206.7682827
    sigma: 4.5e-6
    reference: &pdg Particle Data Group, Review of Particle Physics (charged-lepton masses)
  mtau_over_me:
    value: 3477.365
    sigma: 0.176
    reference: *pdg

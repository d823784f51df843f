# Errors of 4% on the mass ratios: the paper says 3-5%.
defaults:
  - paper_neutrino

reference: Bergström, Meloni and Merlo, arXiv:1403.4528
measurements:
  mmu_over_me: {value: 207, sigma: 8.28}
  mtau_over_me: {value: 3477, sigma: 139.08}

# New anarchy: Table 2 of arXiv:1403.4528.
label: A′
charges:
  singlet: [3, 1, 0]
  doublet: [0, 0, 0]

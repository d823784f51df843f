# Hierarchy: Table 2 of arXiv:1403.4528.
label: H
charges:
  singlet: [5, 3, 0]
  doublet: [2, 1, 0]

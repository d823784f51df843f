# μτ-anarchy: Table 2 of arXiv:1403.4528.
label: Aμτ
charges:
  singlet: [3, 2, 0]
  doublet: [1, 0, 0]

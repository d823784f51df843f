# New hierarchy: Table 2 of arXiv:1403.4528.
# The matrix in Eq. 9 implies singlets (8, 4, 0), which is a misprint.
label: H′
charges:
  singlet: [8, 3, 0]
  doublet: [2, 1, 0]

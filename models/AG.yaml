# Every anarchy: Section IV of arXiv:1403.4528.
label: A_G
charges:
  singlet: free
  doublet: [0, 0, 0]

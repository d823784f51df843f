# Every hierarchy: Section IV of arXiv:1403.4528.
label: H_G
charges:
  singlet: free
  doublet: free_nonzero

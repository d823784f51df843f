# Every SU(5) × U(1) model. Quarks count with data=[paper,quarks].
label: SU(5)_G
charges:
  ten: free
  fivebar: free

# Anarchy in SU(5) × U(1): its leptons are the model A. Quarks count with data=[paper,quarks].
label: SU(5) A
charges:
  ten: [3, 2, 0]
  fivebar: [0, 0, 0]

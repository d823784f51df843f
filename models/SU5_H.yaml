# Hierarchy in SU(5) × U(1): its leptons are the model H. Quarks count with data=[paper,quarks].
label: SU(5) H
charges:
  ten: [5, 3, 0]
  fivebar: [2, 1, 0]

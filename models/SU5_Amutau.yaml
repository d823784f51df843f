# μτ-anarchy in SU(5) × U(1): its leptons are the model Amutau. Quarks count with data=[paper,quarks].
label: SU(5) Aμτ
charges:
  ten: [3, 2, 0]
  fivebar: [1, 0, 0]

# The two-zero texture A1, with zeros at ee and eμ. The other fourteen inherit from it.
# ε acts on the diagonal Y_e alone. It is fixed so that the rows stay the e, μ and τ.
label: A1
powers:
  y_e: [[6, zero, zero], [zero, 2, zero], [zero, zero, 0]]
  y_nu: [[zero, zero, 0], [zero, 0, 0], [0, 0, 0]]
ordering: both
prior:
  epsilon: 0.25

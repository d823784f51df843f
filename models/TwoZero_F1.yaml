# Zeros at eμ and eτ.
defaults: [TwoZero_A1]
label: F1
powers:
  y_nu: [[0, zero, zero], [zero, 0, 0], [zero, 0, 0]]

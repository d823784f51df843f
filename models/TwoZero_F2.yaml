# Zeros at eμ and μτ.
defaults: [TwoZero_A1]
label: F2
powers:
  y_nu: [[0, zero, 0], [zero, 0, zero], [0, zero, 0]]

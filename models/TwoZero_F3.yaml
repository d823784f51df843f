# Zeros at eτ and μτ.
defaults: [TwoZero_A1]
label: F3
powers:
  y_nu: [[0, 0, zero], [0, 0, zero], [zero, zero, 0]]

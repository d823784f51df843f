# Zeros at μμ and μτ.
defaults: [TwoZero_A1]
label: D1
powers:
  y_nu: [[0, 0, 0], [0, zero, zero], [0, zero, 0]]

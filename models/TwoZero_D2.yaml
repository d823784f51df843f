# Zeros at ττ and μτ.
defaults: [TwoZero_A1]
label: D2
powers:
  y_nu: [[0, 0, 0], [0, 0, zero], [0, zero, zero]]

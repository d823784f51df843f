# Zeros at ττ and eτ.
defaults: [TwoZero_A1]
label: B4
powers:
  y_nu: [[0, 0, zero], [0, 0, 0], [zero, 0, zero]]

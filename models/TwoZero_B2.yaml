# Zeros at ττ and eμ.
defaults: [TwoZero_A1]
label: B2
powers:
  y_nu: [[0, zero, 0], [zero, 0, 0], [0, 0, zero]]

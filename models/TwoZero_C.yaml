# Zeros at μμ and ττ.
defaults: [TwoZero_A1]
label: C
powers:
  y_nu: [[0, 0, 0], [0, zero, 0], [0, 0, zero]]

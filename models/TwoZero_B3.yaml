# Zeros at μμ and eμ.
defaults: [TwoZero_A1]
label: B3
powers:
  y_nu: [[0, zero, 0], [zero, zero, 0], [0, 0, 0]]

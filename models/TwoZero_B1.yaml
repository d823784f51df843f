# Zeros at μμ and eτ.
defaults: [TwoZero_A1]
label: B1
powers:
  y_nu: [[0, 0, zero], [0, zero, 0], [zero, 0, 0]]

# Zeros at ee and eτ.
defaults: [TwoZero_A1]
label: A2
powers:
  y_nu: [[zero, 0, zero], [0, 0, 0], [zero, 0, 0]]

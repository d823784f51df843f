# Zeros at ee and μτ.
defaults: [TwoZero_A1]
label: E3
powers:
  y_nu: [[zero, 0, 0], [0, 0, zero], [0, zero, 0]]

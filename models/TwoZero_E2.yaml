# Zeros at ee and ττ.
defaults: [TwoZero_A1]
label: E2
powers:
  y_nu: [[zero, 0, 0], [0, 0, 0], [0, 0, zero]]

# Zeros at ee and μμ.
defaults: [TwoZero_A1]
label: E1
powers:
  y_nu: [[zero, 0, 0], [0, zero, 0], [0, 0, 0]]

# Every U(1) model of the quarks alone.
label: Q_G
charges:
  quark: free
  up: free
  down: free
data: quarks

"""`python -m u1pymc`."""

import sys

from u1pymc.cli import main

if __name__ == "__main__":
    sys.exit(main())

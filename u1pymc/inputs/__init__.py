"""Users' files and values: finding, reading and checking them."""

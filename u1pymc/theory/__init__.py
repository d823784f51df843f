"""What a model is made of, as plain data."""

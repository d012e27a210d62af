"""The nouns of the method, as plain data."""

"""Files in, model out. Nothing here judges a scenario."""

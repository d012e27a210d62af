# The models and every score in results.csv are made up.
floor: small-model

# A scripted model made these runs: every score is made up.
floor: small-model
runner: api
judge: the-judge

- id: tilecurate-review
  name: tilecurate review
  description: Check the eval scenarios that a commit adds or changes, before any run is paid for.
  entry: tilecurate review
  args: [--base, HEAD]
  language: python
  verbose: true
  pass_filenames: false
  # A skill can be anywhere, and so can the inputs under evals/.
  files: (?i)(^|/)evals?[^/]*/|\.(md|mdx|mdc)$|(^|/)(evals\.json|tilecurate\.ya?ml)$

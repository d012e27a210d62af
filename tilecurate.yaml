# tilecurate's own tile. The excluded folders hold tiles that are flawed on purpose.
exclude: [benchmarks, examples, tests, src, templates, docs, .tools]
scenarios:
  refuses-early-retirement: {kind: negative}

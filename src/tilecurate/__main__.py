from tilecurate.cli import main

main()

from scopa.cli import main

main()

from fairchair.cli import main

main()

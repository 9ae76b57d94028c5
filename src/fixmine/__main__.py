from fixmine.cli.app import main

main()

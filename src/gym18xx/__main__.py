"""`python -m gym18xx` is the command line."""

from gym18xx.cli import main

if __name__ == "__main__":
    main()

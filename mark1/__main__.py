"""`python -m mark1` is the `mark1` command."""

from mark1.ui.cli.app import main

if __name__ == "__main__":
    main()

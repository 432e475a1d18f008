"""Lets `python -m crosscoref` run the command line."""

from crosscoref.cli import main

if __name__ == "__main__":
    main()

"""`python -m skirmish`, for when the command is not on the path."""

from skirmish.cli import main

if __name__ == "__main__":
    main(prog_name="skirmish")

"""`python -m clsweep` is the `clsweep` command."""

from .launcher import main

if __name__ == "__main__":
    main()

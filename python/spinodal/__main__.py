"""``python -m spinodal``."""

from spinodal.cli import main

if __name__ == "__main__":
    main()

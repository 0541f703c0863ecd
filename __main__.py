"""`python -m jetplan` is the `jetplan` command."""

from .cli.main import main

if __name__ == "__main__":
    main()

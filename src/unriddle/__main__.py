"""`python -m unriddle`."""

from unriddle.cli import main

main()

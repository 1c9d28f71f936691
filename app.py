"""The Space's entry point; the same as `fashion-demo serve`."""

import sys

from fashion_demo.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])

"""The `quis` command, which is the Rust crate's own command line."""

import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    _native.main(["quis", *sys.argv[1:]])


if __name__ == "__main__":
    main()

"""One module for each command, with `main(arguments) -> int`. `u1pymc.cli` lists them."""

import argparse
from typing import NoReturn

from u1pymc.errors import InputError


class Parser(argparse.ArgumentParser):
    """A command's argument parser, whose complaints are `InputError`s."""

    def __init__(self, command: str, description: str | None) -> None:
        super().__init__(prog=f"u1pymc {command}".strip(), description=description)

    def error(self, message: str) -> NoReturn:
        """Refuse the arguments."""
        raise InputError(f"{message}. See {self.prog} --help.")

"""One module for each command, with `main(arguments) -> int`."""

import argparse
from typing import Any, NoReturn

from u1pymc.errors import InputError

COMMANDS = {
    "show": "print a model's textures, priors and data, without sampling",
    "compare": "rank results by their evidence",
    "forecast": "the Bayes factor after a future measurement",
    "scan": "the evidence of every charge assignment",
    "plot": "draw the figures that suit the given results",
    "paper": "reproduce arXiv:1403.4528, and write a report",
}
"""Each is a module of `u1pymc.commands` with `main(arguments) -> int`, imported when called."""

_REFUSED = {
    ("--config-path", "-cp"): "Use --config-dir, with --config-name",
    ("--package", "-p"): "--cfg job prints every key",
    ("--info", "-i"): "Use --cfg job, or show",
    ("--hydra-help",): "Use --help",
    ("--shell-completion", "-sc"): "Remove it",
    ("--experimental-rerun",): "Repeat the command, with force=true",
}


class _Refusal(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, flag: str | None = None) -> None:
        raise InputError(f"Hydra's {flag} is not supported. {self.const}.")


class Parser(argparse.ArgumentParser):
    """A command's argument parser, whose complaints are `InputError`s."""

    def __init__(self, command: str, description: str | None) -> None:
        super().__init__(prog=f"u1pymc {command}".strip(), description=description)

    def add_hydra_flags(self) -> None:
        """Gather Hydra's flags in `flags`, written as overrides, and refuse its others."""
        for names, value, text in (
            (("--config-dir", "-cd"), "DIR", "look for configs here, before ./conf"),
            (("--config-name", "-cn"), "NAME", "start from the config NAME.yaml"),
        ):
            line = f"{names[0]}={{}}".format
            self.add_argument(
                *names, dest="flags", action="append", type=line, metavar=value, help=text
            )
        self.set_defaults(flags=[])
        for flags, remedy in _REFUSED.items():
            self.add_argument(
                *flags, action=_Refusal, nargs="?", const=remedy, help=argparse.SUPPRESS
            )

    def error(self, message: str) -> NoReturn:
        """Refuse the arguments."""
        raise InputError(f"{message}. See {self.prog} --help.")

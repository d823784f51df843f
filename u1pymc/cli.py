"""The command line: pick a command, and turn mistakes into short messages."""

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from u1pymc import environment, interrupts, streams
from u1pymc.commands import COMMANDS
from u1pymc.errors import InputError
from u1pymc.progress import say
from u1pymc.version import __version__

COMMAND_MB = 100
"""The memory that NumPy needs. With less, its import ends the process."""

HELP = """\
Bayesian evidences for Abelian Froggatt-Nielsen models of lepton and quark flavour.

usage: u1pymc [KEY=VALUE ...]          one run: a summary, and a NetCDF file in outputs/
       u1pymc -m KEY=A,B [KEY=...]     a run for each combination, then a comparison
       u1pymc --cfg job [KEY=...]      every key and its value, as YAML; --resolve fills in ${{...}}
       u1pymc COMMAND ...              see u1pymc COMMAND --help

commands:
{commands}

common keys:
  model=Hprime             A, Amutau, H, Aprime, Hprime, AG, HG, or NAME for ./models/NAME.yaml;
                           with quarks, QG, SU5_A, SU5_Amutau, SU5_H or SU5_G
  model.charges.singlet=   three numbers such as [8,3,0], free or free_nonzero; also .doublet,
                           .quark, .up, .down, .ten and .fivebar; one number for .higgs_down
  model.mechanism=         weinberg, seesaw or dirac
  model.symmetry=[U1]      such as [Z8]; also model.flavons and model.powers.y_nu
  data=paper               paper_neutrino, nufit60, nufit61, quarks, or ./conf/data/NAME.yaml
  data=[nufit61,quarks]    several data sets together
  data.sizes=true          measure y_t, y_b and y_τ too
  ordering=normal          inverted or both
  prior.eps0=0.01          the scale of the prior on ε; inf makes it flat
  prior.lambda=2           the scale of the prior on free charges
  sampler.precision=0.05   the error wanted on log Z
  seed=0
  output=PATH              a file or a folder; an identical finished run is reused
  force=true               run again, and replace the file

from Hydra:
  +experiment=NAME         the settings or the sweep in ./conf/experiment/NAME.yaml
  prior=NAME               ./conf/prior/NAME.yaml, and so for any folder in ./conf
  --config-dir DIR         look in DIR before ./conf
  --config-name NAME       start from ./conf/NAME.yaml
  hydra.run.dir=DIR        the folder of the result; hydra.sweep.dir for a sweep's

examples:
  u1pymc model=Hprime
  u1pymc -m model=AG,HG prior.lambda=1,2,3
  u1pymc compare outputs --reference AG"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and give its exit status."""
    with streams.guarded():
        try:
            with interrupts.caught(is_last=arguments is None):
                return _explained(list(sys.argv[1:] if arguments is None else arguments))
        except KeyboardInterrupt:
            say(interrupts.MESSAGE)
            return interrupts.STATUS


def _explained(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments)
    except InputError as error:
        status, message = 2, str(error)
    except streams.OutputError as error:
        if error.errno == errno.EPIPE:
            return 141
        status, message = 1, f"Cannot write standard output: {error}. Send it somewhere else."
    except Exception as error:
        if lack := environment.shortage(error):
            status, message = 1, lack
        elif isinstance(error, OSError) and error.errno:
            status, message = 1, f"{error}. Put that right, and run the command again."
        else:
            raise
    for line in f"Error: {message}".splitlines():
        say(line)
    return status


def _dispatch(arguments: list[str]) -> int:
    if arguments and arguments[0] in COMMANDS:
        return _command(arguments[0], arguments[1:])
    if {"-h", "--help"} & set(arguments) or arguments == ["help"]:
        print(HELP.format(commands="\n".join(f"  {n:10}{text}" for n, text in COMMANDS.items())))
        return 0
    if "--version" in arguments:
        print(f"u1pymc {__version__}")
        return 0
    return _command("run", arguments)


def _command(name: str, arguments: list[str]) -> int:
    # The matrices are small, and each of OpenBLAS's threads would map some 40 MB.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    environment.require_memory(COMMAND_MB)
    environment.prepare()
    return import_module(f"u1pymc.commands.{name}").main(arguments)

"""Disks, streams, signals and memory that do not behave."""

import csv
import fcntl
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import u1pymc

QUICK = ("sampler.precision=0.5", "sampler.draws=50", "sampler.particles=64")
NO_LOCKS = "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }"


def python(*arguments, env=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | options
    own = {key: value for key, value in os.environ.items() if key != "HDF5_USE_FILE_LOCKING"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=own | dict(env), encoding="utf-8", **options)


def command(*arguments, **options):
    return python("-m", "u1pymc", *arguments, **options)


def with_run(body):
    """Call the command line, with `body` in place of a run."""
    return python(
        "-c",
        "import ctypes, os, signal, sys, threading, time, u1pymc.cli, u1pymc.commands.run\n"
        "def press(): signal.raise_signal(signal.SIGINT)\n"
        f"def main(arguments):\n {body}\n time.sleep(60)\n"
        "u1pymc.commands.run.main = main\n"
        "sys.exit(u1pymc.cli.main())",
        env={"PYTHONPATH": os.pathsep.join([os.getcwd(), *sys.path])},
    )


def assert_one_line(done, status, words):
    assert (done.returncode, done.stderr.count("\n")) == (status, 1), done.stderr
    assert words in done.stderr


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs LD_PRELOAD")
def test_a_disk_without_locks(folder):
    build = ["cc", "-shared", "-fPIC", "-o", "locks.so", "-xc", "-"]
    subprocess.run(build, input=NO_LOCKS, text=True, check=True)
    env = {"LD_PRELOAD": str(folder / "locks.so")}
    script = f"""
import u1pymc
assert u1pymc.run("Hprime", {QUICK}).attrs["converged"]
assert u1pymc.scan("AG", [*{QUICK}, "scan.n_max=1"]).log_evidence.size
"""
    done = python("-c", script, env=env)
    assert done.returncode == 0, done.stderr
    env["HDF5_USE_FILE_LOCKING"] = "TRUE"
    assert "against H′" in command("compare", "outputs", env=env).stdout
    assert_one_line(command(*QUICK, "seed=1", env=env), 2, "HDF5_USE_FILE_LOCKING=FALSE")


def test_a_result_that_another_program_has_locked_is_read(sampler):
    with open(path := u1pymc.run().attrs["path"]) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert command("compare", path, env={"HDF5_USE_FILE_LOCKING": "TRUE"}).returncode == 0


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_output_is_utf8(sampler, encoding):
    u1pymc.run("Hprime")
    env = {"PYTHONIOENCODING": encoding}
    table = command("compare", "outputs", "--format", "csv", env=env).stdout
    assert next(csv.DictReader(table.splitlines()))["label"] == "H′"
    assert "| H′" in command("compare", "outputs", "--format", "markdown", env=env).stdout
    assert "label: H′" in command("--cfg", "job", env=env).stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_full_streams(sampler, unbuffered):
    u1pymc.run()
    env = {"PYTHONUNBUFFERED": unbuffered}
    with open("/dev/full", "w") as full:
        for arguments in (["compare", "outputs"], ["show"], ["scan", "--help"], ["--version"]):
            done = command(*arguments, stdout=full, env=env)
            assert_one_line(done, 1, "Cannot write standard output: No space left")
        done = command(stderr=full, env=env)
    assert (done.returncode, "log Z" in done.stdout) == (0, True)


def test_closed_streams():
    assert_one_line(command("show", preexec_fn=lambda: os.close(1)), 1, "standard output")
    reader, writer = os.pipe()
    os.close(reader)
    done = command("show", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize(
    "body",
    [
        "press()",
        "ctypes.CFUNCTYPE(None)(press)()",
        "import swallowing",
        "try: press()\n except BaseException: pass",
        "try: press()\n except BaseException: raise RuntimeError",
    ],
)
def test_ctrl_c_stops_whatever_becomes_of_the_exception(body):
    Path("swallowing.py").write_text(
        "import signal, traceback\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except BaseException: traceback.print_exc()"
    )
    assert_one_line(with_run(body), 130, "Interrupted")


@pytest.mark.parametrize("launcher", ["joblib hydra.launcher.n_jobs=2", "submitit_local"])
def test_ctrl_c_from_a_terminal_is_quiet_in_workers(launcher):
    arguments = ["-m", "seed=range(50)", *f"hydra/launcher={launcher}".split()]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-m", "u1pymc", *arguments], **options) as process:
        assert process.stderr.readline().startswith("Jobs: 50")
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGINT)
        rest = [line for line in process.stderr if not line.startswith(("[", "Compiling"))]
    assert (process.returncode, len(rest)) == (130, 1), rest


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
@pytest.mark.parametrize("megabytes", [80, 140, 300, 500])
def test_too_little_memory(megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    assert_one_line(command(preexec_fn=limit), 1, "too little memory")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("bytes(1 << 60)", "too little memory"),
        ("threading.stack_size(1 << 50); threading.Thread().start()", "lower sampler.cores"),
        ("os.read(os.open('.', os.O_RDONLY), 1)", "Is a directory"),
    ],
)
def test_a_failure_of_the_machine_is_one_line(body, words):
    assert_one_line(with_run(body), 1, words)


def test_a_job_that_runs_out_of_memory_says_so(cli, sampler):
    sampler.before = lambda spec: bytes(spec.seed << 60)
    done = cli("-m", "seed=0,1")
    assert (done.status, "seed=1 failed: There is too little memory" in done.err) == (1, True)

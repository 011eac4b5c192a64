"""The `writerid` command: it picks a module of `commands`, and turns every fault into one message."""

import argparse
import errno
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

from writerid import __version__, commands
from writerid.casework.output import LOG, REPORT, OutputFolder
from writerid.code_hashes import CHECKOUT
from writerid.errors import InputError

DISK_FULL = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]  # a job's error comes as text


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    helps = {name: commands.help_of(name).split("\n\n") for name in commands.MODULES}
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="writerid",
        description="Tell who wrote a handwritten page. `writerid COMMAND --help` explains a command.",
        epilog="\n".join(["examples:", *(examples.splitlines()[1] for _, examples in helps.values())]),
        formatter_class=raw,
    )
    parser.add_argument("--version", action="version", version=f"writerid {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (purpose, examples) in helps.items():
        sub = subparsers.add_parser(name, help=purpose, description=purpose, epilog=examples, formatter_class=raw)
        sub.argument_default = argparse.SUPPRESS
        if name in arguments[:1]:  # each command imports only its own libraries, which is much of a short run's time
            from writerid.casework.flags import add_shared

            commands.command_named(name).add_flags(sub)
            add_shared(sub, "--out", "--cores", "--profile")
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return run(parse(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        return 130


def run(parsed: argparse.Namespace) -> int:
    import yaml

    from writerid.config.casework import Casework

    flags = dict(vars(parsed))
    command = commands.command_named(flags.pop("command"))
    cores, profile = flags.pop("cores", None), flags.pop("profile", None)
    options = Casework(**yaml.safe_load((CHECKOUT / "config/casework.yaml").read_bytes())["casework"] | flags)
    folder = command.folder(options)
    try:
        lines = command.run(options, cores, profile)
    except Exception as error:
        print(shown(f"Error: {explanation(error, folder)}"), file=sys.stderr)
        with suppress(OSError):
            if folder.is_ours(REPORT) and (folder.path / REPORT).exists():
                print(shown(f"The results in {folder.path} are still those of an earlier run."), file=sys.stderr)
        return 1
    with suppress(BrokenPipeError):  # as with `| head`
        print(shown("\n".join([*lines, f"Report: {folder.path / REPORT}"])))
    return 0


def explanation(error: Exception, folder: OutputFolder) -> str:
    if any(words in str(error) for words in DISK_FULL):
        return f"The disk is full. Make room for {folder.path}, and the same command goes on from here."
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The memory ran out. With fewer --cores, the same command goes on from here."
    if isinstance(error, OSError):
        return f"Cannot write to {folder.path}: {error.strerror or error}. Choose another --out."
    with suppress(OSError):
        (folder.path / LOG).write_text("".join(traceback.format_exception(error)), "utf-8", "backslashreplace")
    return f"writerid failed ({type(error).__name__}: {error}). This is a fault of its own: see {folder.path / LOG}."


def shown(text: str) -> str:
    """Escape what this terminal cannot show, and what it would obey, such as control codes in a file's name."""
    text = "".join(repr(c)[1:-1] if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f") else c for c in text)
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)

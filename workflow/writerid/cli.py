"""The `writerid` command: its flags and its help. A flag that is left out has its default in config/casework.yaml."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress

from writerid.errors import InputError

EXAMPLES = {
    "search": [
        "scans --out found",
        "scans --out found --labels catalogue.xlsx --exclude-same shelfmark",
        "scans --out found --no-adapt --only-new",
    ],
    "identify": ["letter.jpg --known samples --out case", "letters --known samples --labels writers.csv --out case"],
    "verify": ["letter.jpg sample.jpg --out case", "letters samples/anna --out case"],
    "train": ["scans --labels writers.csv --out my-model"],
    "demo": ["--out demo"],
}
SHEET_HELP = "a CSV or xlsx sheet with the column page, and any of: writer; x,y,width,height; columns of your own"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def path(text: str) -> str:
    if not text:  # as from a shell variable that was never set
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="writerid",
        description="Tell who wrote a handwritten page. `writerid COMMAND --help` explains a command.",
        epilog="examples:" + "".join(f"\n  writerid {name} {lines[0]}" for name, lines in EXAMPLES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog="examples:" + "".join(f"\n  writerid {name} {line}" for line in EXAMPLES[name]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
        )
        sub.add_argument("--out", required=True, type=path, metavar="DIR", help="the folder for the results")
        return sub

    search = command("search", "find each page's closest pages, and groups of likely the same hand")
    identify = command("identify", "rank known writers for each questioned page, and give a verdict")
    verify = command("verify", "weigh whether one person wrote two pages, or two folders of pages")
    train = command("train", "fit a model on your own pages, for the other commands' --model")
    demo = command("demo", "run the paper's experiments on synthetic pages")

    for sub in (search, train):
        sub.add_argument("pages", type=path, metavar="PAGES", help="a folder of scans, or a multi-page file")
        sub.add_argument("--writers-from-folders", action="store_true", help="each subfolder is one writer")
    identify.add_argument("questioned", type=path, metavar="QUESTIONED", help="a scan, or a folder of them")
    identify.add_argument("--known", required=True, type=path, help="a folder with a subfolder for each writer")
    verify.add_argument("a", type=path, metavar="A", help="a scan, or a folder of scans by one writer")
    verify.add_argument("b", type=path, metavar="B", help="the same for the other side")
    for sub in (search, identify, verify, train):
        sub.add_argument("--labels", type=path, metavar="SHEET", help=SHEET_HELP)
    search.add_argument("--top", type=positive, metavar="N", help="matches for each page (default: 10)")
    search.add_argument(
        "--exclude-same", metavar="WHAT", help="leave out matches within one `folder`, `file` or value of a column"
    )
    search.add_argument("--no-adapt", dest="adapt", action="store_false", help="do not adapt to the collection")
    search.add_argument(
        "--only-new", action="store_true", help="rank only pages that the last search in DIR lacked; make no groups"
    )
    train.add_argument("--population", metavar="TEXT", help="whom the pages stand for, as reports will quote it")
    for sub in (search, identify, verify):
        sub.add_argument("--model", type=path, help="a folder or file from `writerid train` (default: the shipped one)")
        sub.add_argument("--method", choices=["default", "paper"], help="the paper's method gives no likelihood ratios")
    for sub in (search, identify, verify, train, demo):
        sub.add_argument("--cores", type=positive, metavar="N", help="the most cores to use (default: all)")
        sub.add_argument("--profile", help="`slurm`, or the folder of a Snakemake profile, to run on a cluster")
    for sub in (search, identify, train):
        sub.add_argument("--jobs", type=positive, metavar="N", help="cluster jobs that share the encoding (default: 1)")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    flags = vars(build_parser().parse_args(arguments))
    from writerid.launcher import launch  # after parsing, so that --help is instant

    try:
        lines = launch(flags.pop("command"), flags.pop("cores", None), flags.pop("profile", None), flags)
    except InputError as error:
        print(shown(f"Error: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        return 130
    with suppress(BrokenPipeError):  # as with `| head`
        print(shown("\n".join(lines)))
    return 0


def shown(text: str) -> str:
    """Escape what this terminal cannot show, and what it would obey, such as control codes in a file's name."""
    text = "".join(repr(c)[1:-1] if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f") else c for c in text)
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)

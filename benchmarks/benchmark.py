"""Print the figures of docs/performance.md. Run it on a quiet machine: ./run python benchmarks/benchmark.py --help"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import archive
import commands
import paper_path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ["headline", "demo", "reproduce", "beyond", "commands", "scale", "archive"]
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds icdar2013/")
    parser.add_argument("--baseline", metavar="COMMAND", help="a command to time beside `headline`")
    parser.add_argument("--pages", type=int, default=14_000, help="for `scale`")
    parser.add_argument("--vectors", type=int, default=100_000, help="for `archive`")
    parser.add_argument("--keep", type=Path, help="a new folder for the runs' results, which are otherwise deleted")
    options = parser.parse_args()
    data = options.data.resolve()
    if unknown := set(options.parts) - set(names):
        parser.error(f"there is no part {unknown.pop()}")
    parts: dict[str, Callable[[Path], paper_path.Figures]] = {
        "headline": partial(paper_path.headline, data, baseline=options.baseline),
        **{name: partial(paper_path.target, name, data) for name in ("demo", "reproduce", "beyond")},
        "commands": partial(commands.commands, data),
        "scale": partial(commands.scale, pages=options.pages),
        "archive": lambda _scratch: archive.figures(options.vectors),
    }
    print("| What | Cost |\n|---|---|")
    for name in options.parts or names:
        with tempfile.TemporaryDirectory() as temporary:
            (scratch := Path(options.keep or temporary, name)).mkdir(parents=True)
            for what, cost in parts[name](scratch):
                print(f"| {what} | {cost} |", flush=True)


if __name__ == "__main__":
    main()

"""Compares dagcc with a GCC of the same word size on Csmith's random programs."""

import shlex
import sys
from pathlib import Path

from harness.campaign import campaign_parser, run_campaign
from harness.steps import step


def main() -> int:
    parser = campaign_parser(__doc__)
    parser.add_argument("--csmith", default="", help="as in --csmith='--no-pointers'")
    options = parser.parse_args()

    def generate(seed: int, scratch: Path) -> bytes:
        command = ["csmith", "--seed", str(seed), *shlex.split(options.csmith)]
        return step("csmith", command, scratch)

    return run_campaign(options, generate)


if __name__ == "__main__":
    sys.exit(main())

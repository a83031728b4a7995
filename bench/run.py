"""Print the tables of docs/performance.md. It needs two idle cores and half an hour."""

import argparse
import os

PARTS = ["event", "peers", "machine", "memory", "cases", "analysis"]


def main() -> None:
    """Run the parts that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--events", type=int, default=50, help="initial states to average over")
    parser.add_argument("--athena", metavar="COMMAND", help="runs Athena++ on the 120³ problem")
    parser.add_argument("--cornelius", metavar="COMMAND", help="prints its µs a cut hypercube")
    arguments = parser.parse_args()
    parts = arguments.only or PARTS

    # Before NumPy loads.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import analysis
    import interfaces
    import stages

    if "event" in parts:
        stages.whole_event(arguments.events)
    if "peers" in parts:
        stages.against_peers(arguments.athena, arguments.cornelius)
    if "machine" in parts:
        interfaces.machine(arguments.events)
    if "memory" in parts:
        interfaces.memory()
    if "cases" in parts:
        interfaces.cases()
    if "analysis" in parts:
        analysis.at_the_papers_size()


if __name__ == "__main__":
    main()

"""Server CPU of next plus submit as readers and readings grow, with three readers to a report.

    python -m benchmarks.scale_readers [--readers 200] [--readings 3000]

Three people read, then the crowd does, and then the three again. The crowd reads in random order.
"""

import argparse
import random
from itertools import cycle

from benchmarks.serving import Server, filled, reading_cost

TURN = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--readers", type=int, default=200)
    parser.add_argument("--readings", type=int, default=3000, help=f"by the crowd; at least {3 * TURN}")
    parser.add_argument("--reports", type=int, default=10_000)
    options = parser.parse_args()
    names = [f"reader{number}" for number in range(options.readers)]
    with filled(options.reports, double_read=0, readers=3) as site:
        server, chance = Server(site, names), random.Random(0)
        everyone = [server.script(name) for name in names]
        three, crowd = cycle(everyone[:3]), iter(lambda: chance.choice(everyone), None)
        reading_cost(server, three, 30)
        print(f"{server.mode}: server CPU of next plus submit, in ms")
        for label, readers, readings in (
            ("3 readers", three, TURN),
            (f"{len(names)} readers, the first {TURN} readings", crowd, TURN),
            (
                f"{len(names)} readers, the next {options.readings - 2 * TURN:,}",
                crowd,
                options.readings - 2 * TURN,
            ),
            (f"{len(names)} readers, the last {TURN}", crowd, TURN),
            ("3 readers again", three, TURN),
        ):
            print(f"  {label}: {reading_cost(server, readers, readings):.1f}", flush=True)


if __name__ == "__main__":
    main()

"""Logins share SiWB with large uploads. What does it take to keep them quick?

Needs pandas. It prints a table and writes latency.svg.
"""

import numpy as np
import pandas as pd
import wbsim

LOGIN_P99 = "tenants.login.latency_p99_us"


def synthetic_log(count: int = 20_000) -> pd.DataFrame:
    """A request every 2 us on average. One in 25 is an upload of 16 KiB."""
    random = np.random.default_rng(1)
    is_upload = random.random(count) < 0.04
    return pd.DataFrame(
        {
            "time_us": random.exponential(2.0, count).cumsum(),
            "bytes": np.where(is_upload, 16_384, 64),
            "tenant": np.where(is_upload, "upload", "login"),
        }
    )


def shortest_first(cycle: int, heads: list[wbsim.Head]) -> wbsim.Head:
    return min(heads, key=lambda head: (head.packets_left, head.turn))


def main() -> None:
    log = synthetic_log()
    cores = {"cores.0.count": [4, 8, 16]}
    sweeps = {
        "first come": wbsim.sweep("siwb", requests=log, vary=cores),
        "shortest first": wbsim.sweep("siwb", requests=log, vary=cores, arbiter=shortest_first),
    }
    table = {name: pd.DataFrame(points).set_index("cores.0.count")[LOGIN_P99] for name, points in sweeps.items()}
    print("The logins' p99 latency in us:")
    print(pd.DataFrame(table).round(2))

    report = wbsim.run("siwb", requests=log, arbiter=shortest_first, timeline=True)
    wbsim.plot(report, "latency").save("latency.svg")


if __name__ == "__main__":
    main()

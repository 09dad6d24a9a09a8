"""Two Ray nodes on loopback. It prints their address and the second's pid, and lasts until its input ends."""

import json
import os
import sys

from asrun.batch.cluster import LOOPBACK_NODE, kept_on_loopback

if __name__ == "__main__":
    os.environ.update(RAY_health_check_initial_delay_ms="0", RAY_health_check_period_ms="300")  # Not 20 s to notice.
    with kept_on_loopback():
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        try:
            nodes = [cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", **LOOPBACK_NODE) for _ in range(2)]
            print(json.dumps([cluster.address, nodes[1].all_processes["raylet"][0].process.pid]), flush=True)
            sys.stdin.read()
        finally:
            cluster.shutdown()

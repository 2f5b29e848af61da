"""Plays a plan in SimGrid (Debian's python3-simgrid), for the benchmarks and the tests.

The plan comes as JSON on standard input. `bandwidths` has each one-core VM's MB/s. `tasks` are [VM, seconds], and
`order` lists them as their VMs take them. `edges` are [from, to, MB]. The answer is JSON: each task's finish, and the
seconds that the simulation took, without building the platform.
"""

import itertools
import json
import sys
import time
from typing import Any

import simgrid

# Plain max-min fairness: no TCP window, and no acknowledgements on the way back.
SETTINGS = ["network/model:CM02", "network/TCP-gamma:0", "network/crosstraffic:0"]
BYTES = 1e6


def build_hosts(bandwidths: list[float]) -> list[Any]:
    """Hosts with an uplink and a downlink each."""
    zone = simgrid.NetZone.create_full_zone("cloud")
    hosts = [zone.create_host(f"vm{vm}", 1.0).seal() for vm in range(len(bandwidths))]
    links = {
        (vm, side): simgrid.LinkInRoute(zone.create_link(f"{side}{vm}", bandwidth * BYTES).seal())
        for vm, bandwidth in enumerate(bandwidths)
        for side in ("up", "down")
    }
    for one, other in itertools.permutations(range(len(hosts)), 2):
        route = [links[one, "up"], links[other, "down"]]
        zone.add_route(hosts[one].netpoint, hosts[other].netpoint, None, None, route, False)
    zone.seal()
    return hosts


def main() -> None:
    """One actor for each VM. Transfers need none, which is several times faster."""
    plan = json.load(sys.stdin)
    engine = simgrid.Engine(["replay", "--log=root.thresh:error", *(f"--cfg={setting}" for setting in SETTINGS)])
    hosts, tasks = build_hosts(plan["bandwidths"]), plan["tasks"]
    outputs: list[list[tuple[int, float]]] = [[] for _ in tasks]
    inputs: list[list[Any]] = [[] for _ in tasks]
    missing, finishes = [0] * len(tasks), [0.0] * len(tasks)
    for parent, child, size in plan["edges"]:
        outputs[parent].append((child, size if tasks[parent][0] != tasks[child][0] else 0.0))
        missing[child] += 1
    all_sent = [simgrid.Semaphore(0) if count else None for count in missing]

    def work(vm: int, queue: list[int]) -> None:
        for task in queue:
            if gate := all_sent[task]:
                gate.acquire()
            for transfer in inputs[task]:
                transfer.wait()
            simgrid.this_actor.sleep_for(tasks[task][1])
            finishes[task] = simgrid.Engine.clock
            for child, size in outputs[task]:
                if size > 0:
                    transfer = simgrid.Comm.sendto_async(hosts[vm], hosts[tasks[child][0]], round(size * BYTES))
                    inputs[child].append(transfer)
                missing[child] -= 1
                if missing[child] == 0 and (gate := all_sent[child]):
                    gate.release()
        # SimGrid cancels the transfers of an actor that ends.
        done.wait()

    queues = [
        (vm, [task for task in plan["order"] if tasks[task][0] == vm and tasks[task][1] > 0])
        for vm in range(len(hosts))
    ]
    # A task of no length needs no room, so it does not queue.
    queues += [(vm, [task]) for task, (vm, seconds) in enumerate(tasks) if seconds == 0]
    done = simgrid.Barrier(len(queues))
    for vm, queue in queues:
        simgrid.Actor.create(f"vm{vm}", hosts[vm], work, vm, queue)
    began = time.perf_counter()
    engine.run()
    json.dump({"finishes": finishes, "seconds": time.perf_counter() - began}, sys.stdout)


if __name__ == "__main__":
    main()

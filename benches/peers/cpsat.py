"""Solve the run files of benches/optimum with CP-SAT, which chooses every VM, start and launch.

Usage: cpsat.py SECONDS FILE... Beside each NAME.yaml it writes the schedule, NAME.csv, and NAME.json with its
`objective` and whether that is `proven`. The rules are those of docs/model.md, and times are whole seconds.
"""

import json
import math
import os
import sys
import time
from fractions import Fraction
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

Keys = dict[str, Any]
Expression = cp_model.LinearExpr | int


def durations(task: Keys, vms: dict[str, Keys]) -> dict[str, int]:
    """Return a task's seconds on each VM that can run it."""
    times = task.get("times") or {name: task["runtime"] // vms[name]["speed"] for name in task.get("vms", vms)}
    return {name: times[name] for name in times if all(task[key] <= vms[name][key] for key in ("cores", "ram"))}


class Plan:
    """The variables and rules of one run file."""

    def __init__(self, run: Keys) -> None:
        self.model = cp_model.CpModel()
        self.hardware, self.edges = run["hardware"], run["workload"]["edges"]
        self.vms = {vm["name"]: vm for vm in self.hardware["vms"]}
        self.tasks = {task["name"]: task for task in run["workload"]["tasks"]}
        self.times = {name: durations(task, self.vms) for name, task in self.tasks.items()}
        self.horizon = (
            max(task["release"] for task in self.tasks.values())
            + max(vm["boot"] for vm in self.vms.values())
            + sum(max(times.values()) for times in self.times.values())
            + sum(max(self.transfer(edge, vm, vm) for vm in self.vms) for edge in self.edges)
        )
        self.start = {name: self.moment(task["release"]) for name, task in self.tasks.items()}
        self.finish = {name: self.moment() for name in self.tasks}
        self.on = {task: {vm: self.model.new_bool_var("") for vm in times} for task, times in self.times.items()}
        self.up = {name: self.moment(vm["boot"]) for name, vm in self.vms.items()}
        self.makespan = self.moment()
        self.model.add_max_equality(self.makespan, self.finish.values())
        for task, choices in self.on.items():
            self.model.add_exactly_one(choices.values())
            seconds = sum(self.times[task][vm] * chosen for vm, chosen in choices.items())
            self.model.add(self.finish[task] == self.start[task] + seconds)
        self.busy = {vm: self.held(vm, "cores") for vm in self.vms}
        for vm in self.vms:
            self.share(vm)

    def moment(self, earliest: int = 0) -> cp_model.IntVar:
        return self.model.new_int_var(earliest, self.horizon, "")

    def transfer(self, edge: Keys, sender: str, receiver: str) -> int:
        if edge["delay"] is not None:
            return int(edge["delay"])
        bandwidth = min(self.vms[sender]["bandwidth"], self.vms[receiver]["bandwidth"])
        return int(self.hardware["network"]["same_datacenter"]["latency"] + edge["size"] // bandwidth)

    def guests(self, vm: str) -> list[str]:
        return [task for task in self.tasks if vm in self.on[task]]

    def held(self, vm: str, resource: str) -> Expression:
        """Return a VM's busy seconds, each times the cores or the RAM that its task holds."""
        amounts = (self.times[task][vm] * self.tasks[task][resource] * self.on[task][vm] for task in self.guests(vm))
        return sum(amounts)

    def share(self, vm: str) -> None:
        """Keep a VM's tasks after its boot, and within its cores and RAM. A task of no length needs no room."""
        for task in self.guests(vm):
            self.model.add(self.start[task] >= self.up[vm]).only_enforce_if(self.on[task][vm])
        tasks = [task for task in self.guests(vm) if self.times[task][vm] > 0]
        interval = self.model.new_optional_fixed_size_interval_var
        intervals = [interval(self.start[task], self.times[task][vm], self.on[task][vm], "") for task in tasks]
        for resource in ("cores", "ram"):
            self.model.add_cumulative(intervals, [self.tasks[task][resource] for task in tasks], self.vms[vm][resource])
            self.model.add(self.held(vm, resource) <= self.vms[vm][resource] * self.makespan)

    def send(self, ends: dict[str, cp_model.IntVar]) -> None:
        """Make tasks wait for their inputs, and keep each sender's lease, if it `ends`, until its data arrive."""
        for edge in self.edges:
            parent, child = edge["from"], edge["to"]
            self.model.add(self.start[child] >= self.finish[parent])
            for sender, receiver in ((a, b) for a in self.on[parent] for b in self.on[child] if a != b):
                beginnings, waiting = [self.finish[parent]], [self.start[child]]
                if edge["size"] > 0:
                    beginnings.append(self.up[receiver])
                    waiting += [ends[sender]] if ends else []
                for later, beginning in ((a, b) for a in waiting for b in beginnings):
                    rule = self.model.add(later >= beginning + self.transfer(edge, sender, receiver))
                    rule.only_enforce_if(self.on[parent][sender], self.on[child][receiver])

    def lease(self, vm: str, end: cp_model.IntVar) -> cp_model.IntVar:
        """Return the seconds from a VM's launch to its `end`, or 0 if it has no task."""
        boot, seconds, used = self.vms[vm]["boot"], self.moment(), self.model.new_bool_var("")
        self.model.add_max_equality(used, [0, *(self.on[task][vm] for task in self.guests(vm))])
        self.model.add(seconds == end - self.up[vm] + boot * used)
        self.model.add(end == boot).only_enforce_if(~used)
        for task in self.guests(vm):
            self.model.add(end >= self.finish[task]).only_enforce_if(self.on[task][vm])
            self.model.add(seconds >= (boot + self.times[task][vm]) * self.on[task][vm])
        for resource in ("cores", "ram"):
            self.model.add(self.held(vm, resource) <= self.vms[vm][resource] * (seconds - boot * used))
        return seconds

    def cost(self, leases: dict[str, cp_model.IntVar]) -> Expression:
        interval, paid = self.hardware["billing"] or 1, {vm: self.moment() for vm in leases}
        for vm, seconds in leases.items():
            self.model.add_linear_constraint(interval * paid[vm] - seconds, 0, interval - 1)
        return sum(self.vms[vm]["price"] // 3600 * interval * paid[vm] for vm in leases)

    def tardiness(self) -> Expression:
        late = {name: self.moment() for name, task in self.tasks.items() if "deadline" in task}
        for name, seconds in late.items():
            self.model.add_max_equality(seconds, [0, self.finish[name] - self.tasks[name]["deadline"]])
        return sum(late.values())

    def goal(self, run: Keys) -> tuple[Expression, Expression]:
        """Add the constraints, and return the numerator and denominator of what is to be minimised."""
        objective, limits = run["objective"], run["constraints"]
        weights = {objective: 1} if isinstance(objective, str) else objective["weights"]
        has_leases = "cost" in weights or "energy" in weights or "budget" in limits
        ends = {vm: self.moment() for vm in self.vms if has_leases}
        leases = {vm: self.lease(vm, end) for vm, end in ends.items()}
        self.send(ends)
        cost, tardiness = self.cost(leases), self.tardiness()
        self.model.add(self.makespan <= limits.get("deadline", self.horizon))
        if "budget" in limits:
            self.model.add(cost <= limits["budget"])
        if "tardiness" not in weights:
            self.model.add(tardiness == 0)
        # Busy seconds per core are whole numbers at this scale.
        scale = math.lcm(*(vm["cores"] for vm in self.vms.values()))
        loads = {name: scale // vm["cores"] * self.busy[name] for name, vm in self.vms.items()}
        if objective == "utilization":
            return -sum(self.busy.values()), sum(vm["cores"] for vm in self.vms.values()) * self.makespan
        if objective == "imbalance":
            least, most = (self.model.new_int_var(0, scale * self.horizon, "") for _ in range(2))
            self.model.add_min_equality(least, loads.values())
            self.model.add_max_equality(most, loads.values())
            return len(loads) * (most - least), sum(loads.values())
        watts = {vm: self.vms[vm]["watts"] for vm in leases}
        scaled = {
            "makespan": scale * self.makespan,
            "flowtime": scale * sum(self.finish[name] - task["release"] for name, task in self.tasks.items()),
            "cost": scale * cost,
            "tardiness": scale * tardiness,
            "energy": sum(
                w["idle"] * scale * leases[vm] + (w["busy"] - w["idle"]) * loads[vm] for vm, w in watts.items()
            ),
        }
        return sum(weight * scaled[metric] for metric, weight in weights.items()), scale

    def table(self, solver: cp_model.CpSolver) -> str:
        rows = ["task,vm,start,finish,launch\n"]
        for task, choices in self.on.items():
            vm = next(vm for vm, chosen in choices.items() if solver.value(chosen))
            times = self.start[task], self.finish[task], self.up[vm] - self.vms[vm]["boot"]
            rows.append(",".join([task, vm, *(str(solver.value(moment)) for moment in times)]) + "\n")
        return "".join(rows)


def solve(path: Path, seconds: float) -> None:
    """Minimise a ratio by Dinkelbach's method: ask for a schedule below the best ratio, until there is none."""
    run = json.loads(path.read_text())
    plan, solver, began = Plan(run), cp_model.CpSolver(), time.process_time()
    numerator, denominator = plan.goal(run)
    solver.parameters.num_workers = 1
    # This clock counts work, so the answers are the same on any machine.
    solver.parameters.max_deterministic_time = seconds
    best, proven, is_linear = None, False, isinstance(denominator, int)
    while True:
        ratio = best or Fraction(0)
        plan.model.minimize(ratio.denominator * numerator - ratio.numerator * denominator)
        status = solver.solve(plan.model)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            break
        found = Fraction(solver.value(numerator), solver.value(denominator))
        is_better = best is None or found < best
        if is_better:
            best = found
            path.with_suffix(".csv").write_text(plan.table(solver))
        if is_linear or not is_better:
            proven = status == cp_model.OPTIMAL
            break
    if best is None:
        sys.exit(f"{path}: CP-SAT found no schedule")
    answer = {"objective": float(abs(best)), "proven": proven, "seconds": round(time.process_time() - began, 2)}
    path.with_suffix(".json").write_text(json.dumps(answer) + "\n")


if __name__ == "__main__":
    os.nice(10)
    for name in sys.argv[2:]:
        solve(Path(name), float(sys.argv[1]))

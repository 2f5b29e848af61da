"""Run a solver of pygmo, mealpy or pymoo on a shifted function, or on a matrix of times through keys.

Usage: genomes.py, with JSON on standard input: `solver`, `problem`, `evaluations` and `seeds`. It prints the least
value of each run within the budget, and the seconds that the runs took.
"""

import importlib
import json
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

# Each takes one vector, or a row for each of several.
Formula = Callable[[Any], Any]


def ranks(z: Any) -> Any:
    """Return 1 to n for n numbers."""
    return np.arange(1, z.shape[-1] + 1)


def zakharov(z: Any) -> Any:
    """Return Zakharov's function."""
    weighted = z @ ranks(z) / 2
    return (z * z).sum(-1) + weighted**2 + weighted**4


def levy(z: Any) -> Any:
    """Return Levy's function, with its least value at 0."""
    rest, last = z[..., :-1] / 4, z[..., -1] / 4
    middle = (rest**2 * (1 + 10 * np.sin(np.pi * rest + 1) ** 2)).sum(-1)
    return np.sin(np.pi * rest[..., 0]) ** 2 + middle + last**2 * (1 + np.sin(2 * np.pi * last) ** 2)


FORMULAS: dict[str, Formula] = {
    "sphere": lambda z: (z * z).sum(-1),
    "elliptic": lambda z: (z * z) @ 1e6 ** ((ranks(z) - 1) / (z.shape[-1] - 1)),
    "schwefel 1.2": lambda z: (z.cumsum(-1) ** 2).sum(-1),
    "schwefel 2.21": lambda z: abs(z).max(-1),
    "zakharov": zakharov,
    "rosenbrock": lambda z: (100 * (z[..., 1:] + 1 - (z[..., :-1] + 1) ** 2) ** 2 + z[..., :-1] ** 2).sum(-1),
    "rastrigin": lambda z: (z * z - 10 * np.cos(2 * np.pi * z) + 10).sum(-1),
    "ackley": lambda z: (
        20 + np.e - 20 * np.exp(-0.2 * np.sqrt((z * z).mean(-1))) - np.exp(np.cos(2 * np.pi * z).mean(-1))
    ),
    "griewank": lambda z: 1 + (z * z).sum(-1) / 4000 - np.cos(z / np.sqrt(ranks(z))).prod(-1),
    "levy": levy,
}


class Problem:
    """A function within bounds, in the form that pygmo takes."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.function: Formula
        if "times" in given:
            times = np.array(given["times"])
            tasks, machines = np.arange(len(times)), times.shape[1]

            def makespan(keys: Any) -> Any:
                chosen = (keys * machines).astype(np.intp)
                return np.bincount(chosen, times[tasks, chosen]).max()

            self.function, self.low, self.high = makespan, [0.0] * len(times), [math.nextafter(1, 0)] * len(times)
        else:
            shift, formula = np.array(given["shift"]), FORMULAS[given["name"]]
            assert math.isclose(formula(-shift), given["at_origin"], rel_tol=1e-6), "the two functions differ"
            self.function = lambda x: formula(x - shift)
            self.low, self.high = [-given["limit"]] * len(shift), [given["limit"]] * len(shift)

    def fitness(self, x: Any) -> list[float]:
        """Return the value, as a list of one."""
        return [self.function(x)]

    def get_bounds(self) -> tuple[list[float], list[float]]:
        """Return the lower and the upper bounds."""
        return self.low, self.high


def run_pygmo(pygmo: Any, name: str, problem: Problem, evaluations: int, seed: int) -> float:
    """Run with our defaults; `sade` has its own, and neither it nor `de` stops early."""
    sizes_and_settings: dict[str, tuple[int, dict[str, float]]] = {
        "de": (50, {"F": 0.5, "CR": 0.9, "variant": 7, "ftol": 0, "xtol": 0}),
        "pso_gen": (20, {"omega": 0.7298, "eta1": 1.49618, "eta2": 1.49618, "variant": 1, "neighb_type": 1}),
        "gwo": (30, {}),
        "sade": (50, {"ftol": 0, "xtol": 0}),
    }
    size, settings = sizes_and_settings[name]
    algorithm = pygmo.algorithm(getattr(pygmo, name)(gen=evaluations // size - 1, seed=seed, **settings))
    # With one seed for both, the solver's first draws would repeat the population's.
    population = algorithm.evolve(pygmo.population(problem, size, seed=1000 + seed))
    assert population.problem.get_fevals() == evaluations
    return float(population.champion_f[0])


def run_mealpy(mealpy: Any, name: str, problem: Problem, evaluations: int, seed: int) -> float:
    """Run with our defaults, and take the best of the evaluations within the budget."""
    values: list[float] = []

    def fitness(x: Any) -> float:
        values.append(problem.function(x))
        return values[-1]

    if name == "OriginalWOA":
        model = mealpy.WOA.OriginalWOA(epoch=evaluations // 30 - 1, pop_size=30)
    else:
        rates = {"pc": 0.6, "pm": 1 / len(problem.low), "elite_best": 1, "elite_worst": 1, "strategy": 0}
        operators = {"selection": "roulette", "crossover": "one_point", "mutation": "flip"}
        model = mealpy.GA.EliteMultiGA(epoch=evaluations // 29, pop_size=30, **rates, **operators)
    bounds = mealpy.FloatVar(lb=problem.low, ub=problem.high)
    model.solve({"obj_func": fitness, "bounds": bounds, "minmax": "min", "log_to": None}, seed=seed)
    assert len(values) >= evaluations
    return float(min(values[:evaluations]))


def run_pymoo(_: Any, name: str, problem: Problem, evaluations: int, seed: int) -> float:
    """Run with its own defaults."""
    from pymoo.core.problem import Problem as Base
    from pymoo.optimize import minimize

    class Rows(Base):
        def _evaluate(self, x: Any, out: dict[str, Any], *_: Any, **__: Any) -> None:
            out["F"] = problem.function(x)

    algorithm = getattr(importlib.import_module(f"pymoo.algorithms.soo.nonconvex.{name.lower()}"), name)()
    rows = Rows(n_var=len(problem.low), xl=np.array(problem.low), xu=np.array(problem.high))
    return float(minimize(rows, algorithm, ("n_eval", evaluations), seed=seed).F[0])


def main() -> None:
    """Answer the question on standard input."""
    question = json.load(sys.stdin)
    (library, name), problem = question["solver"].split(), Problem(question["problem"])
    run, module = (
        {"pygmo": run_pygmo, "mealpy": run_mealpy, "pymoo": run_pymoo}[library],
        importlib.import_module(library),
    )
    start = time.perf_counter()
    ends = [run(module, name, problem, question["evaluations"], seed) for seed in range(1, question["seeds"] + 1)]
    json.dump({"ends": ends, "seconds": time.perf_counter() - start}, sys.stdout)


if __name__ == "__main__":
    main()

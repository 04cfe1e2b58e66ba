"""The theorems for blocks with a model: generated learners against value iteration."""
import os
import random

import numpy as np

from harness import CommandTest

SEED = int(os.environ.get("SEED") or 1)
HEAD = "state,action,next_state,reward,probability\n"
BEST = "r + (1 - done)*gamma*max(Q(next, :))"
RIGHT = "Q -> q_star almost surely"


def acting(model, policy="uniform_policy", gamma=0.5):
    return (f'model "{model}.csv" gamma {gamma}\ns[1] ~ start()\na ~ action({policy}, s)\n'
            "r, next, done ~ move(s, a)\ns[k+1] = next\n")


def learner(model, step="1/n(s, a)", target=BEST, first=0, more="", **options):
    return (acting(model, **options) + more +
            "n[1] = per_pair(1)\nn[k+1](s, a) = n(s, a) + 1\n"
            f"Q[1] = per_pair({first})\nQ[k+1](s, a) = Q(s, a) + ({step})*({target} - Q(s, a))\n")


class Theorems(CommandTest):
    def judge(self, block, *claims):
        """Each claim's report. One more is false, so that the exit status is known."""
        self.write("b.mcsa", block + "".join(f"claim {c}\n" for c in (*claims, "always k < 0")))
        return self.json("check", "b.mcsa", "--steps", 100, "--effort", 0.25,
                         status=1)["claims"][:-1]

    def expect(self, block, holds=(), refuted=()):
        wanted = {**dict.fromkeys(holds, "holds"), **dict.fromkeys(refuted, "refuted")}
        found = [report["verdict"] if report["basis"] == "theorem" else None
                 for report in self.judge(block, *wanted)]
        self.assertEqual(dict(zip(wanted, found)), wanted, block)


class BuiltIn(Theorems):
    def test_every_built_in_model(self):
        for model in self.json("list", "--models")["models"]:
            block = learner("M").replace('"M.csv" gamma 0.5', model["name"])
            self.write("b.mcsa", f"{block}claim {RIGHT}\n")
            self.assertEqual(self.json("check", "b.mcsa")["claims"][0]["basis"], "theorem")


class Generated(Theorems):
    """A ring keeps every state in reach. With a terminal state, each action may end the episode."""

    def make_model(self, generator, ends):
        size = generator.randint(2, 6)
        self.pairs = [(s, a) for s in range(size) for a in range(generator.randint(1, 3))]
        self.owner = np.array([s for s, _ in self.pairs])
        self.moves = np.zeros((len(self.pairs), size + 1))
        self.rewards, rows = np.zeros(len(self.pairs)), "end,,,,\n" * ends
        for pair, (s, a) in enumerate(self.pairs):
            arrivals = [(s + 1) % size, generator.randrange(size), size if ends else s]
            weights = [generator.randint(1, 4) for _ in arrivals]
            for arrival, weight in zip(arrivals, weights):
                chance, reward = weight / sum(weights), generator.randint(-30, 30) / 10
                self.moves[pair, arrival] += chance
                self.rewards[pair] += chance * reward
                rows += f"s{s},a{a},{'end' if arrival == size else f's{arrival}'},"
                rows += f"{reward},{chance}\n"
        self.write("m.csv", HEAD + rows)

    def fixed_point(self, gamma, value_of_row):
        q = np.zeros(len(self.pairs))
        for _ in range(400):
            v = [value_of_row(q[self.owner == s]) for s in range(self.owner[-1] + 1)]
            q = self.rewards + gamma * self.moves @ [*v, 0]
        return q

    def test_learners_against_value_iteration(self):
        targets = [("max(Q(next, :))", np.max), ("min(Q(next, :))", np.min),
                   ("mean(Q(next, :))", np.mean), ("Q(next, b)", np.mean),
                   ("dot(Q(next, :), uniform_policy(next, :))", np.mean),
                   ('Q(next, "a0")', lambda row: row[0]),
                   ("(max(Q(next, :))/4 - min(Q(next, :))/2)", lambda q: q.max() / 4 - q.min() / 2),
                   ("dot(epsilon_greedy(Q, 0.3)(next, :), Q(next, :))",
                    lambda row: 0.7 * row.max() + 0.3 * row.mean())]
        for case in range(3 * len(targets)):
            generator = random.Random(f"{SEED} {case}")
            text, value_of_row = targets[case % len(targets)]
            gamma = generator.choice([0, 0.5, 0.9, 1])
            self.make_model(generator, ends=gamma == 1 or generator.random() < 0.5)
            q = self.fixed_point(gamma, value_of_row)
            block = learner(
                "m", generator.choice(["1/n(s, a)", "3/(n(s, a) + 2)^0.51", "log(k)/k", "k^-0.8"]),
                f"r + (1 - done)*gamma*{text}", generator.randint(-9, 9), gamma=gamma,
                more="b ~ action(uniform_policy, next)\n",
                policy=generator.choice(["uniform_policy", "epsilon_greedy(Q, 0.2)",
                                         "epsilon_greedy(q_star, 0.05)"]))
            entries = ['Q("s{}", "a{}")'.format(*pair) for pair in self.pairs]
            holds = [f"{name} -> {x:.12f} +- 1e-10 almost surely" for name, x in zip(entries, q)]
            refuted = [f"{name} -> {x + generator.choice([-1e-8, 1e-8]):.12f} +- 1e-10 "
                       "in probability" for name, x in zip(entries, q)]
            optimal = np.allclose(q, self.fixed_point(gamma, np.max), rtol=0, atol=1e-11)
            (holds if optimal else refuted).append(RIGHT)
            self.expect(block, holds + [f"sum(Q) -> {q.sum():.12f} +- 1e-9 almost surely"], refuted)

    def test_means_against_the_stationary_law(self):
        for case in range(8):
            self.make_model(random.Random(f"{SEED} {case}"), ends=case % 2)
            size = self.owner[-1] + 1
            policy = np.array([(self.owner == s) / sum(self.owner == s) for s in range(size)])
            chain = policy @ (self.moves[:, :-1] + self.moves[:, -1:] / size)
            mean = np.linalg.matrix_power(chain, 2048)[0] @ policy @ self.rewards
            self.expect(acting("m"), [f"E[r] -> {mean:.12f} +- 1e-10"],
                        [f"E[r] -> {mean + 1e-8:.12f} +- 1e-10"])

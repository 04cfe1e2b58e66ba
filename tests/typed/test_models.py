"""Tables and models. A generated learner's own draws are replayed in NumPy, entry by entry."""
import csv
import math
import os
import random

import numpy as np

from harness import CommandTest

SEED = int(os.environ.get("SEED") or 1)
GAMMA, STEPS = 0.8, 40
ACT = ("s[1] ~ start()\na ~ action({}, s)\nr, next, done ~ move(s, a)\ns[k+1] = next\n")


class Model:
    """States have different actions, and the last may be terminal. Labels are words, or numbers
    with or without gaps."""

    def __init__(self, generator, folder):
        size, ragged = generator.randint(3, 7), generator.random() < 0.6
        width = generator.randint(2, 6)
        spacing = generator.choice([0, 1, 3])
        self.states = [str(2 + spacing * s) if spacing else f"s{s}" for s in range(size)]
        self.actions = [str(spacing * a) if spacing else "uvwxyz"[a] for a in range(width)]
        self.state_numbers = [2 + spacing * s if spacing else s + 1 for s in range(size)]
        self.action_numbers = [spacing * a if spacing else a + 1 for a in range(width)]
        self.pairs = [(s, a) for s in range(size - ragged) for a in range(width)
                      if not ragged or s == 0 or a == s % width or generator.random() < 0.5]
        self.owner = np.array([s for s, _ in self.pairs])
        self.moves = np.zeros((len(self.pairs), size))
        self.rewards = np.array([[generator.randint(-9, 9) / 4 for _ in range(size)]
                                 for _ in self.pairs])
        lines = ["state,action,next_state,reward,probability"]
        for pair, (s, a) in enumerate(self.pairs):
            other = generator.choice([t for t in range(size) if t != (s + 1) % size])
            for following, chance in ((s + 1) % size, 0.25), (other, 0.75):
                self.moves[pair, following] = chance
                lines.append(f"{self.states[s]},{self.actions[a]},{self.states[following]},"
                             f"{self.rewards[pair, following]},{chance}")
        (folder / "m.csv").write_text("\n".join(lines))
        self.line = f'model "m.csv" gamma {GAMMA}'
        self.line += f' terminal "{self.states[-1]}"\n' if ragged else "\n"
        self.live = np.isin(range(size), self.owner)
        self.uniform = 1 / np.bincount(self.owner)[self.owner]

    def name(self, table, pair):
        s, a = self.pairs[pair]
        return f'{table}("{self.states[s]}", "{self.actions[a]}")'

    def greedy(self, q, epsilon):
        best = q == np.array([q[self.owner == s].max() for s in self.owner])
        return epsilon * self.uniform + (1 - epsilon) * best / np.bincount(self.owner,
                                                                           best)[self.owner]

    def values(self, policy_for, sweeps=200):
        q = np.zeros(len(self.pairs))
        for _ in range(sweeps):
            v = np.bincount(self.owner, policy_for(q) * q, len(self.states))
            q = (self.moves * (self.rewards + GAMMA * v)).sum(1)
        return v, q


# Each is its text, and its value given the model, the tables, and the step's places.
TARGETS = [
    ("max(Q(next, :))", lambda m, t, at: t["Q"][at["row"]].max()),
    ("min(Q(next, :) - Z(next, :))", lambda m, t, at: (t["Q"] - t["Z"])[at["row"]].min()),
    ("mean(Q(next, :))", lambda m, t, at: t["Q"][at["row"]].mean()),
    ("V(next)", lambda m, t, at: t["V"][at["next"]]),
    ("dot(epsilon_greedy(Z, 1/k)(next, :), Q(next, :))",
     lambda m, t, at: (m.greedy(t["Z"], 1 / at["k"]) * t["Q"])[at["row"]].sum()),
    ("epsilon_greedy(Z, 0.5)(s, a)", lambda m, t, at: m.greedy(t["Z"], 0.5)[at["pair"]]),
    ("Q(next, argmax(Z(next, :)))",
     lambda m, t, at: t["Q"][at["row"]][t["Z"][at["row"]].argmax()]),
    ("epsilon_greedy(Z, 0.5)(s, if(k < 9, a, argmax(Q(s, :))))",
     lambda m, t, at: m.greedy(t["Z"], 0.5)[
         at["pair"] if at["k"] < 9 else np.where(m.owner == at["s"], t["Q"], -np.inf).argmax()]),
    ("max(abs(Q - q_star))/4", lambda m, t, at: abs(t["Q"] - m.q_star).max() / 4),
    ("min(Q + Z)", lambda m, t, at: (t["Q"] + t["Z"]).min()),
    ("norm(V - v_of(uniform_policy))/4", lambda m, t, at: np.linalg.norm(t["V"] - m.v_pi) / 4),
    ("mean(Q*r)", lambda m, t, at: t["Q"].mean() * at["r"]),
    ("sum(Z[k+1](s, :))/9", lambda m, t, at: at["Z"][m.owner == at["s"]].sum() / 9),
    ("Z[k+1](next, argmax(Z(next, :)))/9",
     lambda m, t, at: at["Z"][at["row"]][t["Z"][at["row"]].argmax()] / 9),
]


class Models(CommandTest):
    def simulate(self, text, *options):
        (self.folder / "b.mcsa").write_text(text)
        return self.json("simulate", "b.mcsa", *options)["runs"][0]["final"]

    def replay(self, m, history, targets, decay, traced):
        tables = {"Q": np.full(len(m.pairs), 0.5), "Z": np.zeros(len(m.pairs)), "V": 2.0 * m.live}
        for k in range(1, STEPS + 1):
            s, following = (m.state_numbers.index(history[t, "s"]) for t in (k, k + 1))
            pair = m.pairs.index((s, m.action_numbers.index(history[k + 1, "last_a"])))
            r, done = history[k + 1, "last_r"], history[k + 1, "last_done"]
            arrival = len(m.states) - 1 if done else following
            self.assertTrue(m.live[following] and m.moves[pair, arrival] > 0)
            self.assertEqual((r, done), (m.rewards[pair, arrival], not m.live[arrival]))
            new = {name: table.copy() for name, table in tables.items()}
            new["Z"] *= decay
            new["Z"][pair] += 1
            at = {"k": k, "s": s, "pair": pair, "next": following, "r": r, "Z": new["Z"],
                  "row": m.owner == following}
            first, second = (value(m, tables, at) for _, value in targets)
            error = r + GAMMA * (1 - done) * first - tables["Q"][pair]
            if traced:
                new["Q"] += 0.125 * error * new["Z"]
            else:
                new["Q"][pair] += error * new["Z"][pair] ** -0.7
            if k % 3:
                new["V"][s] = second
            if k % 2:
                new["V"][following] -= 0.25
            tables = new
        return tables

    def test_generated_learners_agree_with_a_replay_of_their_draws(self):
        for case in range(3 * len(TARGETS)):
            generator = random.Random(f"{SEED} {case}")
            m = Model(generator, self.folder)
            m.q_star = m.values(lambda q: m.greedy(q, 0))[1]
            m.v_pi = m.values(lambda _: m.uniform)[0]
            targets = TARGETS[case % len(TARGETS)], generator.choice(TARGETS)
            decay, traced = [(1, False), (0.5, False), (0.5, True)][case % 3]
            policy = generator.choice(["uniform_policy", "epsilon_greedy(Q, 0.5)"])
            text = (m.line + ACT.format(policy) + "Z[1] = per_pair(0)\n"
                    + ("Z[k+1] = Z/2\n" if decay < 1 else "")
                    + f"Z[k+1](s, a) = {decay}*Z(s, a) + 1\n"
                    f"error = r + gamma*(1 - done)*({targets[0][0]}) - Q(s, a)\n"
                    + ("Q[k+1] = Q + error*Z[k+1]/8\n" if traced else
                       "Q[k+1](s, a) = Q(s, a) + error*Z[k+1](s, a)^-0.7\n")
                    + f"V[k+1](s) = if(mod(k, 3) > 0, {targets[1][0]}, V(s))\n"
                    "V[k+1](next) = if(mod(k, 2) == 1, V[k+1](next) - 0.25, V[k+1](next))\n"
                    "Q[1] = Z + 0.5\nV[1] = per_state(2)\n"
                    + "".join(f"last_{x}[1] = 0\nlast_{x}[k+1] = {x}\n"
                              for x in ("a", "r", "done")))
            final = self.simulate(text, "--paths=1", f"--steps={STEPS}", f"--seed={case}",
                                  "--csv=h.csv")
            with open(self.folder / "h.csv") as file:
                history = {(int(row["k"]), row["state"]): float(row["mean"])
                           for row in csv.DictReader(file)}
            tables = self.replay(m, history, targets, decay, traced)
            ours = [final[m.name("Q", pair)]["mean"] for pair in range(len(m.pairs))]
            ours += [final[f'V("{state}")']["mean"] for state in m.states]
            np.testing.assert_allclose(ours + [final["max(Z)"]["mean"]],
                                       np.r_[tables["Q"], tables["V"], tables["Z"].max()],
                                       1e-8, 1e-8, err_msg=text)

    def test_draws_have_the_model_s_chances_on_any_threads(self):
        """A sampled value is allowed 6.5 standard errors."""
        paths = 20000
        for case in range(4):
            m = Model(random.Random(f"{SEED} {case}"), self.folder)
            score = (m.moves * m.rewards).sum(1)
            policy, chances = [
                ("uniform_policy", m.uniform),
                ("epsilon_greedy(q_of(uniform_policy), 0.3*k)",
                 m.greedy(m.values(lambda _: m.uniform)[1], 0.3))][case % 2]
            text = (m.line + ACT.format(policy) + "N[1] = per_pair(0)\nN[k+1](s, a) = 1\n"
                    "R[1] = 0\nR[k+1] = r\nq[1] = per_pair(0)\n"
                    f"q[k+1] ~ average_returns({policy}, 2, 1)")
            final = self.simulate(text, "--steps=1", f"--paths={paths}", "--threads=1")
            share = chances / m.live.sum()
            returns = m.values(lambda _: chances, sweeps=2)[1]
            for name, mean in ([("R", share @ score)]
                               + [(m.name("N", i), p) for i, p in enumerate(share)]
                               + [(m.name("q", i), q) for i, q in enumerate(returns)]):
                allowed = 6.5 * final[name]["sd"] / math.sqrt(paths) + 1e-12
                self.assertAlmostEqual(final[name]["mean"], mean, delta=allowed, msg=name)
        self.assertEqual(final, self.simulate(text, "--steps=1", f"--paths={paths}", "--threads=3"))

    def test_a_statement_about_a_table_names_the_entry_that_fails(self):
        claims = self.json("check", "-", "--steps=300", "--effort=0.25", input=(
            "model zhao-grid\n" + ACT.format("uniform_policy") + "N[1] = per_pair(0)\n"
            'N[1]("r2c3", "left") = 0.25\nN[k+1](s, a) = N(s, a) + 1\n'
            "refute E[N] = 1/125 +- 0.1 at k = 2\nclaim E[N] <= 0.3 at k = 2\n"
            "claim always N <= k\nrefute always N < 2"))["claims"]
        self.assertIn('entry ("r2c3", "left"):', claims[0]["evidence"])
        self.assertEqual(claims[1]["basis"], "trend")

    def test_a_start_may_use_the_starts_of_tables(self):
        block = ('model zhao-grid\nQ[1] = per_pair(0)\nQ[1]("r1c1", "down") = 2\nQ[k+1] = Q\n'
                 'a[1] ~ action({}, "r1c1")\na[k+1] = a\nhit[1] = a == "down"\nhit[k+1] = hit\n'
                 "top[1] = max(Q + max(Q))\ntop[k+1] = top")
        paths = 20000
        for policy, chance in (("epsilon_greedy(Q, 0.5)", 0.6), ("pi", 0.6),
                               ("epsilon_greedy(-Q, 0)", 0), ("uniform_policy*max(Q)/2", 0.2)):
            text = "pi = epsilon_greedy(Q, 0.5)\n" + block.format(policy)
            final = self.simulate(text, "--steps=1", f"--paths={paths}")
            self.assertAlmostEqual(final["hit"]["mean"], chance, delta=3.3 / math.sqrt(paths))
            self.assertEqual(final["top"]["mean"], 4)

    def test_a_few_slow_paths_matter_only_if_the_claim_has_no_room_for_them(self):
        # The state is still "a" with the chance 2^(1 - k), so the mean falls that far short of 1.
        (self.folder / "m.csv").write_text(
            "state,action,next_state,reward,probability\n"
            "a,go,a,0,0.5\na,go,b,0,0.5\nb,go,b,1,1\n")
        block = ('model "m.csv" gamma 0.5\ns[1] = "a"\nr, next, done ~ move(s, "go")\n'
                 's[k+1] = next\nq ~ average_returns(uniform_policy, 1, 0)\n'
                 'claim E[q(s, "go")] = 1 +- {} at k = {}')
        self.mcsa("check", "-", "--effort=0.25", input=block.format(1e-6, 200))
        for tolerance, k in (0, 200), (2 ** -30, 30), (2 ** -45, 45):
            self.mcsa("check", "-", "--effort=0.25", input=block.format(tolerance, k), status=1)
        # A clock makes the wait heavy-tailed: w is still 1 with the chance 6/1002/1001/1000. The
        # early spikes make sure that a few paths are seen to stand out.
        self.mcsa("check", "-", "--effort=0.25", status=1, input=(
            'model "m.csv" gamma 0.5\nc ~ bernoulli(3/n)\nn[1] = 4\nn[k+1] = n + 1\nw[1] = 1\n'
            "w[k+1] = w*(1 - c)\nz ~ normal(0, 1)\n"
            "claim E[w + (n < 30)*min(exp(9*z), 1e18)/1e18] = 0 +- 1e-9 at k = 1000"))

    def test_one_entry_refutes_a_limit_that_the_largest_distance_leaves_open(self):
        self.json("check", "-", "--steps=1e5", "--no-theorems", input=(
            "model zhao-grid\n" + ACT.format("uniform_policy") + "V[1] = per_state(0)\n"
            "V[k+1](s) = V(s) + (r + gamma*V(next) - V(s))/10\n"
            "refute V -> v_of(uniform_policy) almost surely"))

    def test_a_model_is_found_beside_its_manuscript(self):
        (self.folder / "paper").mkdir()
        line = Model(random.Random(SEED), self.folder / "paper").line.replace(str(GAMMA), "g")
        (self.folder / "paper/b.mcsa").write_text(
            f"for g in 0, 0.5\n{line}w[1] = gamma\nw[k+1] = norm(v_star)")
        runs = self.json("simulate", "paper/b.mcsa")["runs"]
        self.assertNotEqual(*(run["final"]["w"]["mean"] for run in runs))

    def test_mistakes_are_explained_with_their_lines(self):
        (self.folder / "m.csv").write_text(
            "state,action,next_state,reward,probability\n"
            "new,run,worn,1,1\nworn,run,broken,1,1\nworn,mend,new,0,1\n")
        start = ('model "m.csv" gamma 0.9 terminal broken\n' + ACT.format("uniform_policy")
                 + "Q[1] = per_pair(0)\nQ[k+1] = Q\n")
        for text, cause in [
                ('x = Q("nwe", "run")', "no state 'nwe'; did you mean 'new'"),
                ('x = a == "rnu"', "no action 'rnu'"), ('x = s == "run"', "no state 'run'"),
                ('x = Q("new", "mend")', "'new' has no action 'mend'"),
                ('x = Q(s, "mend")', "the state 'new' has no action 'mend'"),
                ('x = max(Q("broken", :))', "'broken' is terminal"),
                ("x = max(Q(k, :))", "at k = 3, the state 'broken' is terminal"),
                ("x = v_star(k)", "at k = 4, there is no state 4"),
                ("x = Q(a, s)", "the state comes first"), ("x = Q(s)", "two indices"),
                ("x = Q - v_star", "a table of pairs and a table of states"),
                ("x = Q(s, :) + Q(next, :)", "different states"),
                ("x ~ action(q_star, s)", "not a policy"), ("x ~ action(Q, s)", "not a policy"),
                ("x = v_of(epsilon_greedy(Q, 0))", "does not vary"),
                ("x, y ~ move(s, a)", "r, next, done"), ("x ~ normal(Q, 1)", "not a table"),
                ("gamma = 0.5", "model NAME gamma"), ("model zhao-grid", "only one model"),
                ("plot E[Q] for k = 1 .. 9", "an entry or a norm")]:
            error = self.mcsa("simulate", "-", input=start + text, status=2).stderr
            self.assertRegex(error, r":8:\d+: ", text)
            self.assertIn(cause, error, text)
        for line, cause in [('model "none.csv"', "none.csv"), ("model zhao-grud", "zhao-grid"),
                            ("model zhao-grid gamma 2", "from 0 to 1"),
                            ('model zhao-grid start "r1c1"', "just gamma")]:
            error = self.mcsa("simulate", "-", input=line, status=2).stderr
            self.assertRegex(error, rf":1:\d+: .*{cause}")

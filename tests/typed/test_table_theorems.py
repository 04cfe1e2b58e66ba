"""The theorems for blocks with a model: each hypothesis, and generated learners against value
iteration."""
import os
import random

import numpy as np

from harness import CommandTest

SEED = int(os.environ.get("SEED") or 1)
HEAD = "state,action,next_state,reward,probability\n"
MODELS = {
    # One state. Its reward is 0 or 2, so that at discount 1/2 it is worth 2.
    "coin": "a,x,a,0,0.5\na,x,a,2,0.5\n",
    "sure": "a,x,a,1,1\n",
    "swap": "a,x,b,1,1\nb,x,a,1,1\n",
    # Staying pays nothing. Going pays 1, and then 1 again on the way back.
    "stay": "a,stay,a,0,1\na,go,b,1,1\nb,go,a,1,1\n",
    "loop": "a,stay,a,0,1\na,go,end,1,1\nend,,,,\n",
    "once": "a,x,b,1,1\nb,x,b,1,1\n",
    "fork": "a,x,a,1,1\nb,x,b,1,1\n",
    "ends": "a,x,a,1,0.5\na,x,end,1,0.5\nend,,,,\n",
    "line": "a,back,a,0,1\na,on,b,-1,1\nb,back,a,0,1\nb,on,c,-1,1\nc,back,a,0,1\nc,on,a,-1,1\n"}
BEST = "r + (1 - done)*gamma*max(Q(next, :))"
RIGHT = "Q -> q_star almost surely"


def acting(model, policy="uniform_policy", gamma=0.5):
    return (f'model "{model}.csv" gamma {gamma}\ns[1] ~ start()\na ~ action({policy}, s)\n'
            "r, next, done ~ move(s, a)\ns[k+1] = next\n")


def learner(model, step="1/n(s, a)", target=BEST, first=0, count=1, more="", **options):
    return (acting(model, **options) + more +
            f"n[1] = per_pair({count})\nn[k+1](s, a) = n(s, a) + 1\n"
            "m[1] = per_state(1)\nm[k+1](s) = m(s) + 1\n"
            f"Q[1] = per_pair({first})\nQ[k+1](s, a) = Q(s, a) + ({step})*({target} - Q(s, a))\n")


class Theorems(CommandTest):
    def setUp(self):
        super().setUp()
        for name, rows in MODELS.items():
            self.write(f"{name}.csv", HEAD + rows)

    def judge(self, block, *claims):
        """Each claim's report. One more is false, so that the exit status is known."""
        self.write("b.mcsa", block + "".join(f"claim {c}\n" for c in (*claims, "always k < 0")))
        return self.json("check", "b.mcsa", "--steps", 100, "--effort", 0.25,
                         status=1)["claims"][:-1]

    def expect(self, block, holds=(), refuted=(), undecided=()):
        wanted = {**dict.fromkeys(holds, "holds"), **dict.fromkeys(refuted, "refuted"),
                  **dict.fromkeys(undecided)}
        found = [report["verdict"] if report["basis"] == "theorem" else None
                 for report in self.judge(block, *wanted)]
        self.assertEqual(dict(zip(wanted, found)), wanted, block)


class Hypotheses(Theorems):
    """Each pair differs in one hypothesis. Where it fails, the claim is false."""

    def only_first(self, good, *bad, claim=RIGHT):
        self.expect(good, holds=[claim])
        for block in bad:
            self.expect(block, undecided=[claim])

    def test_the_steps_have_an_infinite_sum(self):
        self.only_first(learner("coin", "1/((n(s, a) + 1)*log(n(s, a) + 1))"),
                        learner("coin", "1/((n(s, a) + 1)*log(n(s, a) + 1)^2)"),
                        learner("coin", "k^-1.01"), learner("sure", "2^-k"))

    def test_with_noise_the_steps_have_a_finite_square_sum(self):
        self.only_first(learner("sure", "0.1"), learner("coin", "0.1"),
                        learner("sure", "0.1", BEST + " + z", more="z ~ normal(0, 1)\n"),
                        learner("sure", "0.1*(1 - c)", BEST + " + z",
                                more="z ~ sign()\nc ~ bernoulli(0.5)\n"))

    def test_steps_that_do_not_vanish_are_at_most_one(self):
        self.only_first(learner("sure", "1"), learner("sure", "4"), learner("sure", "k + 4"))

    def test_the_steps_are_positive(self):
        self.only_first(learner("coin", "1/k"), learner("coin", "-1/k"))

    def test_the_steps_are_defined(self):
        self.only_first(learner("coin", "1/n[k+1](s, a)", count=0), learner("coin", count=0),
                        learner("coin", "n(s, a)/n(s, a)^2", count=0), learner("coin", "1/(k - 5)"))

    def test_steps_in_k_do_not_miss_an_entry(self):
        self.only_first(learner("swap", "1/k"), learner("swap", "(1 + (-1)^k)/k"))

    def test_the_count_is_of_the_entrys_own_visits(self):
        good = learner("coin")
        self.only_first(good, good.replace("n(s, a) + 1", "2*n(s, a) + 1"),
                        good.replace("n(s, a) + 1", "n(s, a) + k"))

    def test_the_target_contracts(self):
        claim = "Q converges almost surely"
        self.only_first(learner("coin", target="r + 0.99*Q(next, a)"),
                        *(learner("coin", target=f"r + {t}") for t in (
                            "Q(next, a)", "1.01*Q(next, a)", "0.6*Q(next, a) + 0.6*max(Q(s, :))",
                            "0.5*Q(next, a)^2")), claim=claim)

    def test_at_discount_one_every_policy_is_proper(self):
        self.only_first(learner("ends", gamma=1, first=5), learner("loop", gamma=1, first=5))
        self.expect(learner("loop", gamma=1, first=5, target="r + (1 - done)*mean(Q(next, :))"),
                    holds=["Q -> q_of(uniform_policy) almost surely"])

    def test_the_noise_has_a_variance(self):
        self.only_first(*(learner("sure", target=BEST + " + z", more=f"z ~ t({df})\n")
                          for df in (3, 1)))

    def test_the_noise_has_mean_zero(self):
        self.expect(learner("sure", target=BEST + " + z", more="z ~ uniform(0, 1)\n"),
                    holds=["Q -> q_star + 1 almost surely"], refuted=[RIGHT])
        self.expect(learner("sure", target=BEST + " + z",
                            more="z[1] ~ normal(0, 1)\nz[k+1] = z\n"), undecided=[RIGHT])

    def test_the_target_does_not_drift(self):
        self.only_first(learner("coin"), learner("coin", target=BEST + " + log(k)"))

    def test_an_entry_has_one_target(self):
        shared = acting("stay") + 'V[1] = per_state(0)\nV[k+1]("a") = V("a") + ({} - V("a"))/k\n'
        self.only_first(shared.format("1"), shared.format('(s == "b")'),
                        claim='V("a") -> 1 almost surely')

    def test_the_policy_keeps_exploring(self):
        self.only_first(*(learner("stay", first=-1, policy=f"epsilon_greedy(Q, {epsilon})")
                          for epsilon in ("0.01", "0", "1/k^2", "1/m(s)^2")))
        self.expect(learner("stay", policy="epsilon_greedy(Q, max(1/k, 0.01))"), holds=[RIGHT])

    def test_exploration_that_fades_needs_a_states_own_clock(self):
        self.only_first(learner("line", policy="epsilon_greedy(Q, 1/m(s))"),
                        learner("line", policy="epsilon_greedy(Q, 1/k)"),
                        learner("line", "1/k", policy="epsilon_greedy(Q, 1/m(s))"))

    def test_the_law_of_the_target_is_fixed(self):
        def sarsa(policy):
            return learner("stay", target="r + gamma*Q(next, b)",
                           more=f"b ~ action({policy}, next)\n")
        self.only_first(sarsa("uniform_policy"), sarsa("epsilon_greedy(Q, 0.5)"),
                        claim="Q -> q_of(uniform_policy) almost surely")

    def test_each_entry_is_visited_for_ever(self):
        self.expect(learner("once", "0.5/n(s, a)"), holds=['Q("b", "x") -> 2 almost surely'],
                    refuted=["Q -> 3 almost surely"],
                    undecided=[RIGHT, 'Q("a", "x") -> 0 almost surely'])
        self.expect(learner("fork"), undecided=[RIGHT, 'Q("b", "x") -> 2 almost surely'])

    def test_means_need_a_bound(self):
        self.expect(learner("coin"), holds=["E[Q] -> 2", "Q -> 2 in mean square", "Var[Q] -> 0",
                                            "1/Q -> 1/2 almost surely"],
                    undecided=["E[1/Q] -> 1/2"])
        self.expect(learner("coin", target=BEST + " + z", more="z ~ t(3)\n"),
                    holds=["Q^4 -> 16 in probability"], undecided=["E[Q^4] -> 16"])

    def test_a_function_is_continuous_at_the_limit(self):
        self.expect(learner("coin"),
                    holds=["floor(Q + 0.5) -> 2 almost surely", "Q < 2.001 eventually",
                           "norm(Q - q_star) -> 0 almost surely"],
                    refuted=["Q > 2.001 infinitely often", "Q -> infinity almost surely"],
                    undecided=["floor(Q) -> 2 almost surely", "Q <= 2 eventually",
                               "1e-20*sign(Q - 2) -> 0 almost surely",
                               "if(Q - 2, 1, 0) converges almost surely",
                               "k*(Q - 2) -> 0 in probability", "Sum[Q - 2] < infinity"])


class Findings(Theorems):
    def test_entries_that_are_never_visited_keep_their_start(self):
        self.expect(learner("stay", first=7, policy="epsilon_greedy(q_star, 0)"),
                    holds=['Q("a", "stay") -> 7 almost surely',
                           'Q("b", "go") -> 4.5 in mean square'], refuted=[RIGHT])

    def test_a_fresh_start_is_not_a_terminal_state(self):
        self.expect(learner("ends", target="r + gamma*max(Q(next, :))"),
                    holds=["Q -> 2 almost surely"], refuted=[RIGHT])
        self.expect(learner("ends", target="if(done, r, r + gamma*max(Q(next, :)))"),
                    holds=["Q -> 4/3 almost surely", RIGHT])

    def test_a_refutation_gives_the_fixed_point(self):
        report, = self.judge(learner("coin"), "Q -> 1.9 almost surely")
        self.assertIn('entry ("a", "x") of Q is 2, and not 1.9', report["evidence"])

    def test_rounding_refutes_nothing(self):
        self.write("thirds.csv", HEAD + "a,x,a,0,1\na,y,a,0,1\na,z,a,0,1\n")
        zero = "3*uniform_policy(s, a) - 1"
        self.expect(learner("thirds", target=zero),
                    undecided=["Q -> 0 almost surely", f"E[{zero}] -> 0", f"always {zero} == 0"])

    def test_large_numbers_do_not_hide_a_small_limit(self):
        self.write("wide.csv", HEAD + "a,x,b,1e17,1\nb,x,end,1,1\nend,,,,\n")
        self.expect(learner("wide"), holds=[RIGHT], undecided=['Q("b", "x") -> 0 almost surely'])
        self.write("drift.csv", HEAD + "".join(
            f"{s},x,{min(s + 1, 20)},0,0.1\n{s},x,{max(s - 1, 1)},0,0.9\n" for s in range(1, 21)))
        self.expect(acting("drift"), holds=["P[s == 20] -> 8/(9^20 - 1)"],
                    undecided=["P[s == 20] -> 0"])

    def test_a_greedy_policy_written_by_hand(self):
        block = learner("stay").replace(
            "a ~ action(uniform_policy, s)", "any ~ action(uniform_policy, s)\n"
            "explore ~ bernoulli(0.1)\na = if(explore, any, argmax(Q(s, :)))")
        self.expect(block, holds=[RIGHT, 'argmax(Q("a", :)) == "go" eventually'])

    def test_importance_sampling(self):
        self.expect(acting("stay") + "goal = epsilon_greedy(q_star, 0.2)\nV[1] = per_state(0)\n"
                    "V[k+1](s) = V(s) + (r + gamma*V(next) - V(s))/k"
                    "*goal(s, a)/uniform_policy(s, a)\n", holds=["V -> v_of(goal) almost surely"],
                    refuted=["V -> v_of(uniform_policy) almost surely"])

    def test_every_built_in_model(self):
        for model in self.json("list", "--models")["models"]:
            block = learner("M").replace('"M.csv" gamma 0.5', model["name"])
            self.write("b.mcsa", f"{block}claim {RIGHT}\n")
            self.assertEqual(self.json("check", "b.mcsa")["claims"][0]["basis"], "theorem")


class Chains(Theorems):
    def test_classes(self):
        self.expect(acting("once"), holds=['s == "b" eventually', 'P[s == "b"] -> 1'],
                    refuted=['s == "a" infinitely often', 'always s == "b"'])
        self.expect(acting("fork"), holds=['P[s == "a"] -> 1/2', "always next == s"],
                    refuted=['s == "a" infinitely often'])
        self.expect(acting("stay"), holds=['a == "stay" infinitely often', "E[r] -> 2/3"],
                    refuted=["r == 1 eventually", "E[r] -> 2/3 + 1e-9"])
        self.expect(acting("ends"), holds=["E[done] -> 1/2"])

    def test_the_chain_is_aperiodic(self):
        self.expect(acting("swap").replace("s[1] ~ start()", 's[1] = "a"'),
                    holds=['s == "a" infinitely often'], undecided=['P[s == "a"] -> 1/2'])

    def test_no_verdict_rests_on_a_move_that_may_stop(self):
        claim = 'a == "stay" infinitely often'
        self.expect(learner("stay", policy="epsilon_greedy(Q, 0.1)"), holds=[claim],
                    undecided=["E[r] -> 2/3"])
        self.expect(learner("stay", policy="epsilon_greedy(Q, 0)"), undecided=[claim])
        self.expect(acting("stay", "epsilon_greedy(q_star, 1/k^2)"), undecided=[claim])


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

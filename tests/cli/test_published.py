"""Answers that other people have published for their own models."""
import csv
import itertools

from harness import DATA, CommandTest, needs_outside_data

ZHAO_MAP = ".....\n.##..\n..#..\n.#T#.\n.#...\n"


@needs_outside_data
class Published(CommandTest):
    def assert_all_close(self, found, printed, tolerance):
        self.assertEqual(len(found), len(printed))
        for a, b in zip(found, printed):
            self.assertAlmostEqual(a, float(b), delta=tolerance)

    def test_cs747_solutions(self):
        solutions = sorted(DATA.glob("cs747*/sol-*"))
        self.assertEqual(len(solutions), 8)
        for solution in solutions:
            with self.subTest(solution=solution.name):
                name = solution.name[len("sol-"):]
                policy = ["--policy", solution.with_name(name)] if name.startswith("rand-") else []
                answer = self.json("solve", solution.with_name(name.replace("rand-", "")), *policy)
                values, actions = zip(*map(str.split, solution.read_text().strip().splitlines()))
                self.assert_all_close(answer["values"], values, 1e-6)
                for ours, theirs in zip(answer["policy"], actions):
                    self.assertIn(ours, [theirs, None])

    def test_putermans_two_states(self):
        answer = self.json("solve", DATA / "craam/twostate_mdp.csv", "--gamma", 0.95)
        self.assert_all_close(answer["values"], [-60 / 7, -20], answer["error_bound"])

    def test_craam_models_against_value_iteration(self):
        for name in "riverswim", "machine_replacement":
            path = DATA / f"craam/{name}_mdp.csv"
            answer = self.json("solve", path, "--gamma", 0.9)
            rows = list(csv.DictReader(path.read_text().splitlines()))
            v = dict.fromkeys(answer["states"], 0)
            for _ in range(400):
                q = {s: {} for s in v}
                for row in rows:
                    gain = float(row["reward"]) + 0.9 * v[row["idstateto"]]
                    q[row["idstatefrom"]].setdefault(row["idaction"], []).append(
                        float(row["probability"]) * gain)
                v = {s: max(map(sum, q[s].values())) for s in v}
            self.assert_all_close(answer["values"], v.values(), 1e-8)

    def test_frozen_lake(self):
        lake = DATA / "gymnasium/FrozenLake-v1.json"
        printed = "0.542 0.4988 0.4707 0.4569 0.5585 0 0.3583 0 0.5918 0.6431 0.6152 0 0 0.7417 " \
                  "0.8628 0"
        self.assert_all_close(self.json("solve", lake, "--gamma", 0.99)["values"], printed.split(),
                              5e-5)
        within_100 = self.json("solve", lake, "--gamma", 1, "--horizon", 99)
        self.assertAlmostEqual(within_100["values"][0], 0.74, 2)

    def test_frozen_lake_policy_reaches_the_goal_without_a_discount(self):
        lake = ["solve", DATA / "gymnasium/FrozenLake-v1.json", "--gamma", 1]
        for options in [], ["--policy", "optimal"]:
            answer = self.json(*lake, *options)
            self.assertAlmostEqual(answer["values"][0], 14 / 17, delta=1e-14)
            self.assertLess(answer["error_bound"], 1e-11)

    def test_frozen_lakes_rare_reward_has_an_error_bar(self):
        lake = ["estimate", DATA / "gymnasium/FrozenLake-v1.json", "--gamma", 0.99, "--policy",
                "uniform", "--episodes", 100]
        rows = [line.split() for line in self.mcsa(*lake).stdout.splitlines()[5:]]
        self.assertEqual(len(rows), len(self.json(*lake)["q"]))
        for _, _, _, standard_error, _, exact in rows:
            self.assertEqual(float(standard_error) > 0, float(exact) > 0)

    def test_cliff_walking(self):
        for gamma, value in (1, -13), (0.9, -7.458):
            answer = self.json("solve", DATA / "gymnasium/CliffWalking-v1.json", "--gamma", gamma)
            self.assertEqual(len(answer["states"]), 48)
            self.assertAlmostEqual(answer["values"][36], value, 3)

    def zhao_misses(self, both_penalties):
        """The printed values that ours do not round to, as {(figure, row, column): ours}."""
        with open(DATA / "zhao/published_values.csv") as source:
            printed = list(csv.DictReader(source))
        self.assertEqual(len(printed), 375)
        misses = {}
        for figure, cells in itertools.groupby(printed, lambda cell: cell["figure"]):
            cells = list(cells)
            setting = cells[0]
            self.write("z.grid", f"discount {setting['gamma']}\nwall -1\ntarget 1\nstep 0\n"
                       f"forbidden {setting['r_forbidden']}\n"
                       f"wall-pays-cell {both_penalties}\n{ZHAO_MAP}")
            options = ["--epsilon", setting["epsilon"]]
            if setting["episode_length"]:
                options += ["--horizon", int(setting["episode_length"]) - 1]
            if figure.startswith("5.6"):
                options += ["--policy", "optimal"]
            values = self.json("solve", "z.grid", *options)["values"]
            for cell in cells:
                row, column = int(cell["row"]), int(cell["col"])
                ours = values[5 * row + column - 6]
                if abs(ours - float(cell["value"])) > 0.05 + 1e-9:
                    misses[figure, row, column] = ours
        return misses

    def test_zhaos_stated_rules_give_every_table_without_exploration(self):
        self.assertEqual({figure for figure, _, _ in self.zhao_misses("no")},
                         {"5.6b", "5.6c", "5.7b", "5.7c"})

    def test_both_penalties_at_the_wall_give_all_but_one_value(self):
        misses = self.zhao_misses("yes")
        self.assertEqual(list(misses), [("5.7c", 3, 1)])
        self.assertAlmostEqual(misses["5.7c", 3, 1], -1.134, 3)

"""mcsa estimate on logged episodes, against the formulas worked in Python."""
import csv
import math
import os
import random
import statistics

from harness import CommandTest

HEADER = "episode,state,action,reward"
SMALL = ["1,x,on,2", "1,y,on,4", "1,x,on,8", "2,x,on,1", "2,y,off,-2"]


def by_the_formula(episodes, gamma, visit):
    sums = {}
    for episode in episodes:
        returns = {}
        for t, (state, action, _) in enumerate(episode):
            found = returns.setdefault((state, action), [])
            if visit == "every" or not found:
                found.append(sum(gamma ** k * step[2] for k, step in enumerate(episode[t:])))
        for pair, found in returns.items():
            sums.setdefault(pair, []).append((sum(found), len(found)))
    for pair, clusters in sums.items():
        n, visits = len(clusters), sum(count for _, count in clusters)
        q = sum(total for total, _ in clusters) / visits
        squares = sum((total - q * count) ** 2 for total, count in clusters)
        yield pair, q, math.sqrt(n / (n - 1) * squares) / visits if n > 1 else None, visits


class EstimateLog(CommandTest):
    def estimate(self, rows, *options, header=HEADER, gamma=0.5):
        self.write("log.csv", "\n".join([header, *rows]) + "\n")
        return self.json("estimate", "log.csv", "--gamma", gamma, *options)

    def refuses(self, rows, naming, *options, header=HEADER):
        self.write("log.csv", "\n".join([header, *rows]) + "\n")
        self.refused("estimate", "log.csv", "--gamma", 0.5, *options, naming=naming)

    def test_a_small_log_by_hand(self):
        first, every = (self.estimate(SMALL, "--visit", rule) for rule in ("first", "every"))
        self.assertEqual([list(q.values()) for q in first["q"]],
                         [["x", "on", 3, 3, 2, 2], ["y", "on", 8, None, 1, 1],
                          ["y", "off", -2, None, 1, 1]])
        self.assertAlmostEqual(every["q"][0]["estimate"], 14 / 3)
        self.assertEqual((every["q"][0]["visits"], every["episodes"], every["skipped"]), (3, 2, 0))

    def test_random_logs_match_the_formula(self):
        draw = random.Random(os.environ.get("SEED", "1"))
        for _ in range(30):
            gamma, visit = draw.choice([0, 0.7, 1]), draw.choice(["first", "every"])
            episodes = [[(f"s{draw.randrange(9)}", draw.choice("ab"), draw.gauss(3, 2))
                         for _ in range(draw.randint(1, 25))] for _ in range(draw.randint(1, 30))]
            rows = []
            for name, episode in zip(draw.sample(range(40), len(episodes)), episodes):
                steps = [f"{name},{s},{a},{r},{t}" for t, (s, a, r) in enumerate(episode)]
                rows += draw.sample(steps, len(steps))
            answer = self.estimate(rows, "--visit", visit, header=HEADER + ",step", gamma=gamma)
            found = {(q["state"], q["action"]): q for q in answer["q"]}
            for pair, q, error, visits in by_the_formula(episodes, gamma, visit):
                row = found.pop(pair)
                self.assertAlmostEqual(row["estimate"], q, 9)
                self.assertAlmostEqual(row["standard_error"], error, 9)
                self.assertEqual(row["visits"], visits)
            self.assertFalse(found)

    def test_every_visit_errors_match_the_scatter_of_the_estimates(self):
        """An episode's 20 returns share one reward, so taking them as independent would make
        z 4.5 times too wide. The mean of 400 z^2 is 1.07, and these limits are 6 sd from it."""
        draw = random.Random(os.environ.get("SEED", "1"))
        rows = [f"{30 * s + i},s{s},a,{draw.gauss(0, 1) if t == 19 else 0}"
                for s in range(400) for i in range(30) for t in range(20)]
        q = self.estimate(rows, "--visit", "every", gamma=1)["q"]
        squares = statistics.fmean((row["estimate"] / row["standard_error"]) ** 2 for row in q)
        self.assertTrue(0.6 < squares < 1.6, squares)

    def test_equal_returns_claim_no_error(self):
        rows = ["1,x,a,0.1", "1,y,a,0.2", "2,x,a,0.3"]
        self.assertIsNone(self.estimate(rows, gamma=1)["q"][0]["standard_error"])

    def test_a_missing_cell_never_shortens_a_return(self):
        answer = self.estimate(["1,x,a,1", "1,,a,4", "1,end,,", "2,x,a,9", "2,y,a,NA", "2,z,a,5"])
        self.assertEqual([(q["state"], q["estimate"]) for q in answer["q"]], [("x", 3), ("z", 5)])
        self.assertEqual((answer["skipped"], answer["incomplete"]), (3, 1))

    def test_episodes_that_were_cut_off_are_counted(self):
        rows = ["1,x,none,1,False", "1,x,none,1,True", "2,x,none,1,False"]
        self.assertEqual(self.estimate(rows, header=HEADER + ",terminated")["unfinished"], 1)
        self.refuses(rows[1::-1], "after it has terminated", header=HEADER + ",done")

    def test_cut_returns_have_a_bound_that_a_constant_reward_attains(self):
        rows = ["1,x,a,3,0", "1,y,a,3,0", "1,x,a,3,1", "2,y,a,3,1"]
        for visit in "first", "every":
            for q in self.estimate(rows, "--visit", visit, header=HEADER + ",truncated")["q"]:
                self.assertAlmostEqual(q["estimate"] + q["truncation_bound"], 6)
        rows = ["1,x,a,4,1,1", "2,x,a,4,1,0"]
        for end, bound in ("done", 2), ("terminated", None):
            q = self.estimate(rows, header=f"{HEADER},{end},truncated")["q"][0]
            self.assertEqual(q.get("truncation_bound"), bound)

    def test_every_layout_of_the_same_episodes_gives_the_same_answer(self):
        draw = random.Random(os.environ.get("SEED", "1"))
        steps = []
        for episode in range(24):
            states = [draw.randrange(4) for _ in range(draw.randint(2, 9))]
            steps += [dict(id=episode, env=episode % 3, lap=episode // 3, t=t, s=s,
                           a=draw.choice("ab"), r=draw.randint(-3, 3), to=states[t + 1],
                           end=t + 2 == len(states), once=episode if t == 0 else "")
                      for t, s in enumerate(states[:-1])]
        in_turns = sorted(steps, key=lambda step: (step["lap"], step["t"]))
        padded = [row for step in steps for row in [dict(step, end=False)]
                  + [dict(step, s=step["to"], r=0)] * step["end"]]

        def answer(header, fields, rows):
            rows = [",".join(str(row[field]) for field in fields.split()) for row in rows]
            found = self.estimate(rows, header=header)
            return found["episodes"], sorted(
                (q["state"], q["action"], round(q["estimate"] * q["visits"], 9), q["visits"])
                for q in found["q"])

        plain = answer(HEADER, "id s a r", steps)
        for header, fields, rows in [
                (HEADER, "id s a r", in_turns),
                (HEADER, "once s a r", steps),
                ("env_id," + HEADER, "env lap s a r", in_turns),
                ("seed," + HEADER, "lap env s a r", steps),
                (HEADER + ",done", "env s a r end", steps),
                (HEADER + ",t,done", "lap s a r t end", steps),
                ("env,obs,action,reward,next_obs,done", "env s a r to end", in_turns),
                ("observations,actions,rewards,terminals", "s a r end", steps),
                ("ep,Time Step,s,a,r", "id t s a r", draw.sample(steps, len(steps))),
                ("episode_id,observation,action,reward,is_last,is_terminal", "id s a r end end",
                 padded)]:
            self.assertEqual(answer(header, fields, rows), plain, header)

    def test_a_pipe_with_costs_and_its_own_discount(self):
        text = "discount;0,5\nEpisode;State;Action;Cost\n" + "\n".join(SMALL).replace(",", ";")
        answer = self.json("estimate", "-", input=text)
        self.assertEqual((answer["q"], answer["costs"]), (self.estimate(SMALL)["q"], True))

    def test_labels_that_look_alike_are_named(self):
        self.assertIsNone(self.estimate(SMALL)["similar_labels"])
        for other in "Go on", "go on.", "go\u00a0on", "\uff47o on":
            answer = self.estimate(["1,x,go on,1", f"1,x,{other},1"])
            self.assertEqual((answer["similar_labels"], len(answer["q"])), (["go on", other], 2))
        self.assertTrue(self.estimate(["1,caf\u00e9,a,1", "1,cafe\u0301,a,1"])["similar_labels"])

    def test_files(self):
        self.estimate(SMALL, "--csv", "q.csv", "--plot", "q.svg")
        with open(self.folder / "q.csv") as saved:
            self.assertEqual([row["standard_error"] for row in csv.DictReader(saved)],
                             ["3", "", ""])
        self.assertIn("y, off", (self.folder / "q.svg").read_text())

    def test_a_time_column_must_agree_with_the_order_of_the_rows(self):
        timed = HEADER + ",time"
        for times in ([9.5, 9.75, 10, 0, 1], ["9:59", "10:00", "10:00", "10:01", "10:02"],
                      [f"2024-05-0{day}T12:00" for day in range(1, 6)]):
            rows = [f"{row},{time}" for row, time in zip(SMALL, times)]
            self.assertEqual(self.estimate(rows, header=timed)["q"], self.estimate(SMALL)["q"])
            self.refuses(rows[::-1], "sort the rows", header=timed)

    def test_rlds_pads_its_last_row_and_ends_an_episode_by_its_discount(self):
        header = HEADER + ",is_last,discount"
        rows = ["1,x,a,2,0,0", "1,end,a,7,1,0", "2,x,a,4,0,1", "2,y,a,9,1,0"]
        answer = self.estimate(rows, header=header)
        self.assertEqual(([q["estimate"] for q in answer["q"]], answer["unfinished"]), ([3], 1))
        self.refuses(["1,x,a,2,0,0.9"], "own discount", header=header)
        self.estimate(["1,x,a,2,0,0.5"], header=header)

    def test_rows_that_only_reset_a_vector_environment_are_refused(self):
        header = "env,obs,action,reward,done"
        lap = [f"{env},{step}" for step in ("x,a,0,0", "y,a,1,1") for env in (0, 1)]
        self.assertEqual(self.estimate(lap * 3, header=header)["episodes"], 6)
        for final in "goal", "y":
            resets = [f"{env},{final},a,0,0" for env in (0, 1)]
            self.refuses(lap + resets + lap, "only reset", header=header)
        self.estimate(lap + resets + lap, "--columns", "run=env", header=header)

    def test_headings_of_one_s_own(self):
        header, roles = "pupil,stage,hint,price,state", "episode=pupil,state=Stage,a=hint"
        rows = [row + ",Ohio" for row in SMALL]
        answer = self.estimate(rows, "--columns", roles, "--columns", "cost=price", header=header)
        self.assertEqual((answer["q"], answer["costs"], answer["ignored_columns"]),
                         (self.estimate(SMALL)["q"], True, ["state"]))
        for slip, naming in [("", "reward=HEADING"), ("prize=price", "no role 'prize'"),
                             ("reward=prize", "nearest is 'price'"), ("reward", "role=heading"),
                             ("reward=hint", "twice"), ("action=price", "twice")]:
            self.refuses(rows, naming, "--columns", f"{roles},{slip}", header=header)

    def test_logs_that_cannot_be_trusted_are_refused(self):
        for a, b in ("1", "2"), ("7", "3"), ("one", "two"):
            self.refuses([f"{name},x,a,1" for name in (a, b, b, a)], ["line 5", "comes again"])
        self.refuses(["1,x,a,1", "2,x,a,1", ",x,a,1", "1,x,a,1"], "comes again")
        self.refuses(["1,x,a,1", "2,x,a,1", "1,x,a,1", ",x,a,1"], "names none")
        self.refuses(["1,x,a,", "1,y,a,", "1,z,a,1"], "0 or unknown")
        self.refuses(["1,x,a,1,True"], "is_last", header=HEADER + ",is_last")
        self.refuses(["1,x,a,1,y", "1,z,a,1,x"], ["line 3", "led to 'y'"],
                     header=HEADER + ",next_state")
        self.refuses(["x,a,y,1,0", "x,b,y,2,1"], "'probability'",
                     header="state,action,next_state,reward,done")
        for steps in (0, 2), (1, 1):
            self.refuses([f"1,x,a,1,{t}" for t in steps], "count up by 1", header=HEADER + ",step")
        self.refuses(["1,x,a,", "1,y,a,1", "1,end,,2"], "move each reward up")
        for slip in "\uff11", "#REF!", "n/a":
            self.refuses([*SMALL, f"{slip},x,a,1"], ["line 7", "episode is not a number"])
        self.refuses(["1,x,a,much"], ["line 2", "much"])
        self.refuses(["1,x,a,1e200", "2,x,a,-1e200"], "too large")
        self.refuses(["1,\"(0, {'prob': 1})\",a,1", "1,4,a,1"], ["line 2", "reset()"])
        self.refuses([], "no step")
        self.refuses(["1,x,1"], "'action'", header="episode,state,reward")
        self.refuses(SMALL, "does not apply", "--policy", "optimal")
        self.refused("estimate", "log.csv", naming="--gamma")
        self.refused("estimate", "two-routes", "--visit", "every", naming="logged episodes")

"""Columns with no known heading, in generated logs and in models. SEED varies the logs."""
import os
import random

from harness import CommandTest

BASE = ["episode", "state", "action", "reward"]
EPISODES = 30  # so that a random column fits a reading of them with a chance below 1e-9


def generated_steps(draw):
    steps = []
    for episode in range(EPISODES):
        length, total, cut = draw.randint(5, 9), 0, episode % 4 == 1
        for t in range(length):
            reward, last, now = draw.choice([0, 0, 1]), t + 1 == length, len(steps)
            total += reward
            steps.append(dict(
                episode=episode, state=draw.randrange(6), action=draw.choice("ab"), reward=reward,
                done=last, lap=episode // 2, who="xy"[episode % 2], seat=episode % 2,
                tag=f"s{t}", start=float(t == 0), elapsed=t + draw.random() / 2,
                tick=t, frame=4 * t, epoch=1.7e9 + now + draw.random(), serial=now,
                second=1700000000 + now // 3,
                clock=f"2025-03-01 {now // 60:02}:{now % 60:02}:00.5",
                limit=last and cut, alive=int(not (last and cut)), why="time" * (last and cut),
                total=total, rate=0.99 ** now, guess=draw.gauss(5, 2), opens=t == 0,
                explored=draw.random() < 0.5, sky=draw.choice(["sun", "rain", "fog"]),
                version="v2", outcome=episode % 3, uuid=f"{draw.getrandbits(64):x}-z",
                score=episode + 2 if last else ""))
    return steps


class Logs(CommandTest):
    def setUp(self):
        super().setUp()
        self.draw = random.Random(os.environ.get("SEED", "1"))
        self.steps = generated_steps(self.draw)

    def arguments(self, fields, steps):
        rows = [fields, *([str(step[field]) for field in fields] for step in steps)]
        return "estimate", self.write("log.csv", "\n".join(map(",".join, rows))), "--gamma", 0.5

    def values(self, fields, steps, *options):
        answer = self.json(*self.arguments(fields, steps), *options)
        # At discount 1/2 a sum of returns is a binary fraction, so this rounding never meets a tie.
        return answer["unfinished"], sorted(
            (q["state"], q["action"], round(q["estimate"] * q["visits"] * 2 ** 30), q["visits"])
            for q in answer["q"])

    def test_harmless_columns_change_nothing_and_are_named(self):
        harmless = ("second who seat tick frame epoch serial clock total rate guess opens "
                    "tag start elapsed explored sky version outcome uuid score").split()
        for known in BASE, BASE + ["done"], BASE[1:] + ["done"]:
            self.assertEqual(self.values(known + harmless, self.steps),
                             self.values(BASE, self.steps))
        answer = self.json(*self.arguments(BASE + harmless, self.steps))
        self.assertEqual(answer["ignored_columns"], harmless)

    def test_an_order(self):
        shuffled = sorted(self.steps, key=lambda step: (step["episode"], self.draw.random()))
        swapped = sorted(self.steps, key=lambda step: step["serial"] - 1.5 * (step["tick"] == 3))
        for steps in self.steps[::-1], shuffled, swapped:
            for name in "tick", "frame", "epoch", "serial", "clock", "tag":
                self.refused(*self.arguments(BASE + [name], steps), naming=f"'{name}' could")
            self.assertEqual(self.values(BASE + ["tick"], steps, "--columns", "step=tick"),
                             self.values(BASE, self.steps))

    def test_uneven_times_that_start_afresh(self):
        shuffled = sorted(self.steps, key=lambda step: (step["episode"], self.draw.random()))
        self.refused(*self.arguments(BASE + ["elapsed"], shuffled), naming="'elapsed' could")

    def test_an_order_where_only_marks_end_the_episodes(self):
        self.refused(*self.arguments(BASE[1:] + ["done", "tick"], self.steps[::-1]),
                     naming="'tick' could")

    def test_agents_that_mix_at_random_are_known_by_their_heading(self):
        mixed = [dict(step, agent=step["sky"]) for step in self.steps]
        self.refused(*self.arguments(BASE + ["agent"], mixed), naming="env='agent'")

    def test_agents_that_mix_at_random_are_known_by_their_states(self):
        """Each walks round a ring of its own. The sky has no bearing on either."""
        steps, at = [], {"x": 0, "y": 0}
        for now in range(1500):
            who, action = self.draw.choice("xy"), self.draw.choice([1, 2])
            steps.append(dict(episode=now // 100, state=at[who], action=action, reward=now % 3,
                              who=who, sky=self.draw.choice("pq"), half=at[who] // 4,
                              place=f"p{at[who]}"))
            at[who] = (at[who] + action) % 7
        self.refused(*self.arguments(BASE + ["who"], steps), naming="env='who'")
        alone = [step for step in steps if step["who"] == "x"]
        self.assertEqual(self.values(BASE + ["sky", "half", "place"], alone),
                         self.values(BASE, alone))

    def test_a_fault_that_starts_late_in_a_long_log(self):
        early = [dict(episode=f"e{now // 5}", state=0, action="a", reward=1, tick=now % 5, who="x")
                 for now in range(110000)]
        shared = [dict(step, episode=step["lap"]) for step in self.steps]
        for name, late in ("tick", self.steps[::-1]), ("who", shared):
            self.refused(*self.arguments(BASE + [name], early + late), naming=f"'{name}' could")

    def test_rewards_that_are_paid_on_arrival(self):
        late = [dict(step, reward=0 if step["opens"] else step["reward"],
                     kind=2 if step["done"] else int(not step["opens"])) for step in self.steps]
        self.refused(*self.arguments(BASE + ["kind"], late), naming="'kind' could mark first")
        bare = [dict(step, action="", reward=1) if step["done"] else step for step in late]
        self.refused(*self.arguments(BASE, bare), naming="move each reward up")
        rlds = [dict(step, is_last=step["done"], is_first=step["opens"]) for step in bare]
        fields = BASE + ["is_last", "is_first"]
        self.refused(*self.arguments(fields, rlds), naming="move each reward up")
        self.values(fields, rlds, "--columns", "is_last=is_last")

    def test_short_episodes_are_refused_for_the_right_reason(self):
        for role, values in ("step", [2, 1, 0]), ("env", "xxyy"):
            steps = [dict(episode=0, state=t, action="a", reward=3, other=value)
                     for t, value in enumerate(values)]
            self.refused(*self.arguments(BASE + ["other"], steps), naming=f"{role}='other'")

    def test_a_mark_that_splits_named_episodes(self):
        paired = [dict(step, episode=step["lap"], over=step["done"]) for step in self.steps]
        self.refused(*self.arguments(BASE + ["over"], paired), naming="'over' could mark")

    def test_a_grouping(self):
        shared = [dict(step, episode=step["lap"]) for step in self.steps]
        in_turns = sorted(shared, key=lambda step: (step["lap"], step["tick"]))
        in_rounds = sorted(shared, key=lambda step: (step["lap"], step["tick"], self.draw.random()))
        for steps in shared, in_turns, in_rounds:
            for name in "who", "seat":
                self.refused(*self.arguments(BASE + [name], steps), naming=f"env='{name}'")
                self.assertEqual(self.values(BASE + [name], steps, "--columns", f"env={name}"),
                                 self.values(BASE, self.steps))
        self.assertEqual(self.values(BASE + ["who"], shared, "--columns", "ignore=who"),
                         self.values(BASE, shared))

    def test_an_end_mark(self):
        for known in BASE, BASE + ["done"], BASE[1:] + ["done"]:
            for name in "limit", "alive", "why":
                self.refused(*self.arguments(known + [name], self.steps), naming=f"'{name}' could")
            unfinished, _ = self.values(known + ["limit"], self.steps, "--columns=truncated=limit")
            self.assertEqual(unfinished, 8)
        only_true_ends = [dict(step, terminated=step["done"] and not step["limit"])
                          for step in self.steps]
        self.assertEqual(self.values(BASE + ["terminated", "limit"], only_true_ends)[0], 8)
        self.refused(*self.arguments(BASE[1:] + ["terminated", "limit"], only_true_ends),
                     naming="'limit' could")


class Models(CommandTest):
    def arguments(self, header, *rows):
        return "solve", self.write("model.csv", "\n".join([header, *rows])), "--gamma", 0.5

    def test_an_end_mark_is_refused_only_where_it_would_matter(self):
        header = "state,action,next_state,probability,reward,stop,note"
        looping = self.arguments(header, "a,go,b,1,2,False,up", "b,go,a,1,2,True,down")
        self.refused(*looping, naming="terminated='stop'")
        for choice, values, ignored in (("done", [3, 2], ["note"]),
                                        ("ignore", [4, 4], ["stop", "note"])):
            answer = self.json(*looping, "--columns", f"{choice}=stop")
            self.assertEqual((answer["values"], answer["ignored_columns"]), (values, ignored))
        for no, yes in ("no", "Yes"), ("", "x"):
            self.refused(*self.arguments(header, f"a,go,b,1,2,{no},", f"b,go,a,1,2,{yes},"),
                         naming="terminated='stop'")
        resting = self.arguments(header, "a,go,a,0.5,0,0,", "a,go,b,0.5,3,1,", "b,go,b,1,0,1,")
        self.assertEqual(self.json(*resting)["values"], [2, 0])

    def test_a_column_that_tells_models_apart_is_named(self):
        self.refused(*self.arguments("state,action,next_state,probability,reward,scenario",
                                     "a,go,a,1,2,0", "a,go,a,1,5,1"),
                     naming=["add up to 2", "scenario"])

    def test_headings_of_one_s_own(self):
        roles = "--columns", "state=from,action=do,next_state=to,probability=p,cost=price"
        answer = self.json(*self.arguments("from,do,to,p,price", "a,x,a,1,3", "a,y,a,1,1"), *roles)
        self.assertEqual((answer["values"], answer["policy"]), ([2], ["y"]))
        self.refused("solve", "zhao-grid", *roles, naming="only to a table")

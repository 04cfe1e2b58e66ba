"""list, explain, verify and errata."""
import json
import xml.etree.ElementTree as xml

from harness import ROOT, CommandTest

QUICK = ["policy-averaging", "incremental-mean", "soft-visits-all", "eps-greedy-def"]


class Verify(CommandTest):
    def ids(self, *patterns):
        return [claim["id"] for claim in self.json("list", *patterns)["claims"]]

    def test_every_claim_gets_its_recorded_verdict_and_rejects_its_controls(self):
        report = self.json("verify", "--seed", 2**64 - 1)
        self.assertEqual(report["seed"], str(2**64 - 1))
        self.assertEqual([claim["id"] for claim in report["claims"]], self.ids())
        for claim in report["claims"]:
            with self.subTest(claim["id"]):
                self.assertEqual(claim["verdict"], claim["recorded"])
                self.assertTrue(claim["controls"])
                self.assertTrue(all(control["rejected"] for control in claim["controls"]))
                self.assertTrue(claim["verdict"] == "holds" or claim["erratum"])
                for path in [claim["check"], *claim["modules"]]:
                    self.assertTrue((ROOT / path).is_file(), path)
                for evidence in claim["evidence"]:
                    self.assertTrue(evidence["kind"] == "exact" or evidence["detects"] > 0)

    def test_too_little_effort_is_inconclusive_wherever_chance_plays_a_part(self):
        for claim in self.json("verify", "--effort", 0.001, status=1)["claims"]:
            sampled = any(evidence["kind"] == "statistical" for evidence in claim["evidence"])
            allowed = ["inconclusive"] + ([] if sampled else [claim["recorded"]])
            self.assertIn(claim["verdict"], allowed, claim["id"])

    def test_evidence_depends_on_the_seed_and_generator_but_not_on_threads_or_selection(self):
        def evidence(*arguments):
            return self.json("verify", "policy-averaging", *arguments)["claims"][0]["evidence"]
        alone = evidence("--threads", 1)
        self.assertEqual(alone, evidence("--threads", 7, "incremental-mean"))
        self.assertNotEqual(alone, evidence("--seed", 5))
        self.assertNotEqual(alone, evidence("--rng", "mt19937"))

    def test_claims_are_selected_by_glob_item_or_number(self):
        self.assertEqual(self.ids("proof-s*"), ["proof-sandwich"])
        self.assertIn("rm-theorem", self.ids("theorem 2.1"))
        self.assertLessEqual({"policy-averaging", "rm-theorem"}, set(self.ids("2.1")))
        self.assertNotIn("dvoretzky", self.ids("2.1"))

    def test_every_claim_has_a_place_in_the_text_and_every_fault_a_repair(self):
        placed = [claim for path in sorted(ROOT.glob("chapters/*/passages.json"))
                  for claim in json.loads(path.read_text())["claims"]]
        claims = self.json("list")["claims"]
        self.assertEqual([(claim["id"], claim["place"]) for claim in claims],
                         [(claim["id"], claim["place"]) for claim in placed])
        self.assertEqual({claim["id"] for claim in claims if claim["recorded"] != "holds"},
                         {claim["id"] for claim in placed if "edits" in claim})

    def test_mistakes_get_a_suggestion(self):
        self.refused("verify", "dvoretsky", naming="did you mean 'dvoretzky'")
        self.refused("verfy", naming="did you mean 'verify'")
        self.refused("verify", "--efort", 2, naming="did you mean '--effort'")
        self.refused("verify", "--effort", "0,5", naming="needs a number")
        self.refused("verify", "--effort", 0, naming="above 0")
        self.refused("verify", "--seed", 2**64, naming="whole number")
        self.refused("verify", "--seed", -1, naming="whole number")
        self.refused("explain", naming="needs ID")

    def test_the_table_ends_with_errors_and_then_counts(self):
        lines = self.mcsa("verify", *QUICK).stdout.splitlines()
        self.assertIn("soft-visits-all", lines[lines.index("Errors in the text") + 1])
        self.assertEqual(lines[-1], "4 claims: 2 hold, 1 need a condition, 1 false.")

    def test_strict_fails_on_an_error_in_the_text_and_junit_agrees(self):
        self.mcsa("verify", "--strict", "eps-greedy-def")
        for options, failed in [([], []), (["--strict"], ["soft-visits-all"])]:
            self.mcsa("verify", *QUICK, "--junit", "out.xml", *options, status=len(failed))
            suite = xml.parse(self.folder / "out.xml").getroot()
            self.assertEqual(suite.get("tests"), "4")
            self.assertEqual([case.get("name") for case in suite.findall("*[failure]")], failed)

    def test_junit_reads_well_in_gitlab_and_jenkins(self):
        self.mcsa("verify", "soft-visits-all", "--strict", "--junit", "out.xml", status=1)
        case = xml.parse(self.folder / "out.xml").find("testcase")
        self.assertEqual(case.get("classname").split("."), ["mcsa", "Definition 2-2"])
        failure = case.find("failure")
        for part in [failure.get("message"), "Replacement: ", "observed"]:
            self.assertIn(part, failure.text)

    def test_a_run_that_tests_nothing_is_no_success(self):
        done = self.mcsa("verify", "dvoretzky", "--model", "zhao-grid", status=1)
        self.assertIn("nothing was tested", done.stderr)

    def test_the_false_alarm_rate_covers_every_test_at_its_level(self):
        report = self.json("verify", *QUICK)
        self.assertLessEqual(report["statistical_tests"] * report["level"],
                             report["false_alarm_rate"])
        self.assertIn(f"at most {report['false_alarm_rate']:g}.",
                      self.mcsa("verify", *QUICK).stdout)

    def test_a_report_has_every_key_of_the_first_release_with_the_same_meaning(self):
        def shapes(value, path=""):
            found = set() if value is None else {(path, type(value).__name__)}
            if isinstance(value, list):
                return found.union(*(shapes(each, path) for each in value))
            if isinstance(value, dict) and not path.endswith("numbers"):
                return found.union(*(shapes(each, f"{path}/{key}") for key, each in value.items()))
            return found
        old = json.loads((ROOT / "tests/stored/claims/report.json").read_text())
        new = self.json("verify", *(claim["id"] for claim in old["claims"]), "--seed", old["seed"])
        self.assertEqual(shapes(old) - shapes(new), set())
        self.assertEqual(old["counts"], new["counts"])
        for key in ["id", "section", "item", "verdict"]:
            self.assertCountEqual([claim[key] for claim in old["claims"]],
                                  [claim[key] for claim in new["claims"]])

    def test_errata_put_errors_first(self):
        errata = self.json("errata", "eps-greedy-def", "soft-visits-all")["errata"]
        self.assertEqual([entry["severity"] for entry in errata], ["error", "clarify"])
        self.assertIn(errata[0]["replacement"].replace("\n", "\n> "),
                      self.mcsa("errata", "soft-visits-all").stdout)

    def test_errata_give_their_evidence_in_sentences(self):
        text = self.mcsa("errata", "eps-greedy-def", "soft-visits-all", "dvoretzky").stdout
        for phrase in ("the total probability, and found 3.7, where the claim predicts 1. Round",
                       "found 100%, where the claim allows at most 1 in 2195. In 63 samples",
                       "at most 1 in $10^{12}$.", "less than once in $10^{9}$ runs"):
            self.assertIn(phrase, text)
        self.assertNotIn("p = ", text)

    def test_explain_shows_each_part_of_the_argument(self):
        text = self.mcsa("explain", "incremental-mean").stdout
        for part in ["Claim", "Experiment", "Oracle", "Control", "proofs_checks/", "src/sa/mean"]:
            self.assertIn(part, text)

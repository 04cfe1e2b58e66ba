"""verify --text, errata --text, confirm and fingerprint, on notes of our own in three formats."""
import json
import random
import re
import subprocess
import textwrap
import xml.etree.ElementTree as xml

from harness import DATA, MCSA, ROOT, CommandTest, needs_outside_data

NOTES = ROOT / "tests/manuscript/notes"
FORMATS = ["notes.txt", "notes.qmd", "notes.tex"]
# The checks of the first two are quick.
DITHER, VISITS = "eps-greedy-mixture", "soft-visits-all"
ALL = [DITHER, VISITS, "dvoretzky", "stationary-band", "band-grows"]
FAULTY = ALL[1:4]
SENTENCE = re.search(r"A dithering player’s.*opening\.", (NOTES / "notes.txt").read_text())[0]


class Manuscript(CommandTest):
    def setUp(self):
        super().setUp()
        for name in FORMATS:
            self.write(name, (NOTES / name).read_bytes())
        done = self.mcsa("fingerprint", NOTES / "draft.json", "--text", "notes.txt")
        self.write("passages.json", done.stdout)

    @staticmethod
    def on(name):
        return "--text", name, "--passages", "passages.json"

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))

    def claims(self, name, *arguments, status=0):
        report = self.json("verify", *self.on(name), *arguments, status=status)
        return {claim["id"]: claim for claim in report["claims"]}

    def judged(self, name, claim, status=0):
        found = self.claims(name, claim, status=status)[claim]
        return found["passage"]["state"], found["verdict"]

    def changed(self, name):
        """The claims that would need confirming, with their states. This runs no check."""
        passages = {claim["id"]: claim["passage"]
                    for claim in self.json("list", *self.on(name))["claims"]}
        return {claim: passage["state"] for claim, passage in passages.items()
                if passage["state"] in ("reworded", "missing") and not passage["confirmed"]}

    def changed_by(self, name, old, new):
        self.write(name, (NOTES / name).read_bytes())
        self.edit(name, old, new)
        return self.changed(name)

    def patch(self, name, *claims):
        before = self.read(name)
        self.write("errata.patch", subprocess.check_output(
            [MCSA, "errata", *claims, *self.on(name), "--patch"], cwd=self.folder))
        self.assertEqual(self.read(name), before)
        done = subprocess.run(["patch", "--fuzz=0", name, "errata.patch"], cwd=self.folder,
                              capture_output=True, text=True, check=True)
        self.assertNotIn("offset", done.stdout)


class Finding(Manuscript):
    def test_fingerprints_hold_none_of_the_words_and_are_made_again_unchanged(self):
        passages = self.read("passages.json")
        self.assertNotRegex(passages, "dithering|opening|Suppose|bigger")
        self.assertEqual([claim["id"] for claim in json.loads(passages)["claims"]], ALL)
        self.assertEqual(self.mcsa("fingerprint", "passages.json", "--text", "notes.txt").stdout,
                         passages)

    def test_each_format_has_the_passages_at_its_own_lines(self):
        for name, lines in zip(FORMATS, [(4, 4), (14, 16), (14, 15)]):
            self.assertEqual(self.changed(name), {}, name)
            claim = self.claims(name, VISITS)[VISITS]
            self.assertEqual((claim["passage"]["line"], claim["passage"]["last_line"]), lines)
            self.assertEqual(claim["verdict"], "refuted")
            self.assertIn(f"{name}:{lines[0]}: ",
                          self.mcsa("verify", VISITS, *self.on(name)).stdout)

    def test_wrapping_and_line_ends_change_nothing(self):
        words = self.read("notes.txt")
        for width in range(8, 80, 3):
            wrapped = textwrap.fill(words, width, break_long_words=False, break_on_hyphens=False)
            self.write("wrapped.md", wrapped)
            self.assertEqual(self.changed("wrapped.md"), {}, width)
        for name in FORMATS:
            source = self.read(name)
            for start, ending in [("\ufeff", "\r\n"), ("  ", "\r"), ("\n", " \t\n"), ("", " \n")]:
                self.write(name, start + source.replace("\n", ending))
                self.assertEqual(self.changed(name), {}, (name, ending))

    def test_a_changed_word_number_or_symbol_rewords_that_claim_alone(self):
        changes = [("notes.txt", "1/2", "1/3", DITHER), ("notes.txt", "\\le", "<", DITHER),
                   ("notes.txt", "Equation 1.3", "Equation 1.4", "stationary-band"),
                   ("notes.txt", "e_{k+1}", "e_k+1", "dvoretzky"),
                   ("notes.txt", "w^{*}", "w", "stationary-band"),
                   ("notes.txt", "by hand", "by magic", DITHER),
                   ("notes.txt", ", and a bigger", ", and not a bigger", "band-grows"),
                   ("notes.txt", "band wider.", "band wider, or not.", "band-grows"),
                   ("notes.qmd", "- a_k", "+ a_k", "dvoretzky"),
                   ("notes.qmd", "+ b_k", "- b_k", "dvoretzky"),
                   ("notes.qmd", "a coin", "~~a coin~~", DITHER),
                   ("notes.qmd", "_any_", "_one_", DITHER),
                   ("notes.tex", "$4$", "$40$", "dvoretzky"),
                   ("notes.tex", "\\item each", "% \\item each", "dvoretzky")]
        for name, old, new, claim in changes:
            self.assertEqual(self.changed_by(name, old, new), {claim: "reworded"}, new)

    def test_other_spellings_of_the_same_markup_change_nothing(self):
        link = '[\\[e\\]](#eq-error){reference-type="eqref"\nreference="eq-error"}'
        changes = [("a coin", "a&nbsp;coin"), ("a coin", "a coin [@doe2020, p. 3]"),
                   ("of @eq-error", "of Equation -@eq-error"), ("of @eq-error", f"of {link}"),
                   ("of @eq-error", "of [Equation @eq-error]"), ("of @eq-error", "of [@eq-error]"),
                   ("finite;\n", "finite;\n\n   <!-- a remark -->\n")]
        for old, new in changes:
            self.assertEqual(self.changed_by("notes.qmd", old, new), {}, new)
        self.assertEqual(self.changed_by("notes.tex", "a coin", "a coin~\\cite[3]{doe}"), {})
        for opening, closing in [("$$\\begin{align}", "\\end{align}$$"), ("``` math", "```")]:
            self.changed_by("notes.qmd", "obeys\n$$", f"obeys\n{opening}")
            self.edit("notes.qmd", "$$ {#eq-error}\nwith random", f"{closing}\nwith *random*")
            self.assertEqual(self.changed("notes.qmd"), {}, opening)

    def test_a_link_leaves_the_brackets_inside_it(self):
        self.edit("notes.txt", "the past.", "the past [so far].")
        self.write("passages.json",
                   self.mcsa("fingerprint", NOTES / "draft.json", "--text", "notes.txt").stdout)
        self.assertEqual(self.changed_by("notes.qmd", "the past]", "the past [so far]]"), {})

    def test_a_sentence_added_beside_a_passage_rewords_that_claim_alone(self):
        added = "This needs a finite board."
        for name in FORMATS:
            for old, new, claim in [("Fix a", f"{added} Fix a", DITHER),
                                    ("Fix a", "Never Fix a", DITHER),
                                    ("Nobody", "Hardly Nobody", DITHER),
                                    ("at all.", f"at all. {added}", DITHER),
                                    (" Nobody", f" {added} Nobody", VISITS),
                                    ("Suppose", f"{added} Suppose", "dvoretzky"),
                                    ("every path.", f"every path. ({added})", "dvoretzky"),
                                    ("wider.", f"wider. {added}", "band-grows")]:
                self.assertEqual(self.changed_by(name, old, new), {claim: "reworded"}, (name, new))
        self.assertEqual(self.changed_by("notes.tex", "wider.", f"wider.\\footnote{{{added}}}"),
                         {"band-grows": "reworded"})

    def test_an_added_paragraph_counts_only_inside_a_statement(self):
        added = "\n\nThe steps must also be positive.\n\n"
        for name in FORMATS[1:]:
            for old, new in [("path.", f"path.{added}"), ("Suppose", f"{added}Suppose")]:
                self.assertEqual(self.changed_by(name, old, new), {"dvoretzky": "reworded"}, name)
            self.assertEqual(self.changed_by(name, "hand.", f"hand.{added}"), {}, name)

    def test_a_heading_or_a_display_before_a_passage_is_no_addition(self):
        for lead in ["**A remark on coverage.** ", "**Tip** ", "### Coverage\n",
                     "Tip. ", "It is known that\n$$p>0.$$\n"]:
            self.assertEqual(self.changed_by("notes.qmd", "> A dith", f"{lead}A dith"), {}, lead)

    def test_a_copy_does_not_hide_a_change_to_the_original(self):
        original = self.read("notes.txt")
        for layout in ["{copy}\n{text}", "{text}\n{copy}"]:
            self.write("notes.txt", layout.format(copy=SENTENCE, text=original))
            self.assertEqual(self.changed("notes.txt"), {})
            edited = original.replace("every position", "no position")
            self.write("notes.txt", layout.format(copy=SENTENCE, text=edited))
            self.assertEqual(self.changed("notes.txt"), {VISITS: "reworded"})

    def test_a_label_pointed_at_another_item_is_outvoted(self):
        uses = ["The first use is of {}.", "We lean again upon {}.", "Lastly we appeal to {}."]
        text = "\n\n".join(uses) + "\n\n::: {{#thm-a}}\nOne.\n:::\n\n::: {{#thm-b}}\nTwo.\n:::\n"
        self.write("audited.md", text.format(*["Theorem 1.1"] * 3))
        self.write("draft.json", json.dumps({"version": 1, "claims": [
            {"id": claim, "place": "here", "passages": [{"from": use[:12], "to": "."}]}
            for claim, use in zip(ALL, uses)]}))
        self.write("passages.json",
                   self.mcsa("fingerprint", "draft.json", "--text", "audited.md").stdout)
        for labels, changed in [("aaa", {}), ("bbb", {}), ("aba", {VISITS: "reworded"})]:
            self.write("cited.qmd", text.format(*(f"@thm-{label}" for label in labels)))
            self.assertEqual(self.changed("cited.qmd"), changed, labels)
        self.mcsa("confirm", VISITS, *self.on("cited.qmd"))
        self.assertEqual(self.changed("cited.qmd"), {})

    def test_the_list_gives_each_line_and_state(self):
        self.edit("notes.txt", "again and again", "often")
        self.assertRegex(self.mcsa("list", *self.on("notes.txt")).stdout,
                         f"4  {VISITS} +reworded +after Definition 1.1")

    def test_any_change_to_any_word_of_a_passage_is_noticed(self):
        rng, source = random.Random(1), self.read("notes.txt")
        words = list(re.finditer(r"[a-z]{2,}", source))
        first, last = source.index("A dithering player’s"), source.index(" Nobody")
        for word in (word for word in words if first < word.start() < last):
            new = rng.choice(["", "quite " + word[0], word[0] + "s", word[0].upper()])
            self.write("notes.txt", source[:word.start()] + new + source[word.end():])
            self.assertEqual(self.changed("notes.txt"), {VISITS: "reworded"}, (word, new))

    def test_other_prose_may_change_and_passages_may_move(self):
        lines = self.read("notes.txt").replace("fine", "foul").splitlines(keepends=True)
        self.write("notes.txt", "".join(lines[4:] + lines[:4]))
        self.assertEqual(self.changed("notes.txt"), {})

    def test_coverage_names_what_no_claim_refers_to(self):
        for name, table in zip(FORMATS, ["Table 1.1", "tbl-results", "tbl:results"]):
            coverage = self.json("verify", DITHER, *self.on(name))["manuscript"]
            self.assertEqual([item["name"] for item in coverage["uncovered_items"]], [table])
            self.assertEqual(coverage["items"], 5)
            lines = self.read(name).splitlines()
            uncovered = [" ".join(lines[each["line"] - 1:each["last_line"]])
                         for each in coverage["uncovered_paragraphs"]]
            self.assertEqual(len(uncovered), 3, name)
            for words, paragraph in zip(["These notes", "The weather", "A table"], uncovered):
                self.assertIn(words, paragraph)

    def test_junit_has_the_file_and_line(self):
        self.mcsa("verify", VISITS, *self.on("notes.tex"), "--junit", "out.xml")
        case = xml.parse(self.folder / "out.xml").find("testcase")
        self.assertEqual((case.get("file"), case.get("line")), ("notes.tex", "14"))

    def test_a_book_is_searched_whole(self):
        filler = "".join(f"Paragraph {n} is about something else altogether, as is usual.\n\n"
                         for n in range(20000))
        self.write("book.md", filler + self.read("notes.qmd") + filler)
        self.assertEqual(self.claims("book.md", VISITS)[VISITS]["passage"]["line"], 40014)

    def test_a_file_that_is_no_manuscript_is_refused(self):
        with open(self.folder / "huge.md", "wb") as huge:
            huge.truncate(1 << 30)
        self.write("empty.md", " \n\n")
        self.write("other.md", "A recipe for bread, which needs flour, water, salt and time.\n")
        self.write("wide.txt", self.read("notes.txt").encode("utf-16"))
        for name, cause in [("huge.md", "32 MB"), ("empty.md", "is empty"), ("absent.md", "cannot"),
                            ("other.md", "none of the"), ("wide.txt", "UTF-8"),
                            (".", "not a file")]:
            self.refused("verify", *self.on(name), naming=[name, cause])

    def test_any_markup_is_survived(self):
        pieces = ["$", "$$", "\\", "\\(", "\\]", "{", "}", "_", "^", "*", "[", "](#a)", "@eq-a",
                  "\n", "\n\n", "> ", "1. ", ":::", "#| ", "```", "<!--", "<em>", "%", "Equation ",
                  "2.1", "(", ")", "\\ref{", "\\emph{", "\\begin{theorem}", "\\end{theorem}", "é"]
        rng = random.Random(2)
        for name in FORMATS * 10:
            source = (NOTES / name).read_text()
            for _ in range(rng.choice([2, 20])):
                at = rng.choice([0, len(source), rng.randrange(len(source))])
                source = source[:at] + "".join(rng.choices(pieces, k=4)) + source[at:]
            self.write(name, source)
            done = subprocess.run([MCSA, "confirm", "*", *self.on(name)], cwd=self.folder,
                                  capture_output=True, text=True)
            self.assertTrue(done.returncode == 0 or "none of the" in done.stderr, done.stderr)

    def test_the_manuscript_is_never_an_output(self):
        self.refused("verify", *self.on("notes.txt"), "--report", "notes.txt", naming="an input")

    def test_a_draft_that_cannot_be_placed_is_refused(self):
        draft = (NOTES / "draft.json").read_text()
        for old, new, cause in [("Fix a chance", "Fix a price", "found 0 times"),
                                ("Fix a chance", "dithering", "found 2 times"),
                                ("Suppose that", "A dithering player's", "falls in a passage"),
                                ('"stay"', '"w^*,"', "inside their passages")]:
            self.write("draft.json", draft.replace(old, new))
            self.refused("fingerprint", "draft.json", "--text", "notes.txt", naming=cause)


class Repairing(Manuscript):
    def test_the_patch_repairs_every_format_in_its_own_notation(self):
        expected = {
            "notes.txt": ["steps \\(a_{k}\\) and \\(b_{k}\\) that the past determines, and"],
            "notes.qmd": ["player's *endless game* therefore", "from *every other*. Nobody",
                          "spend a share $\\\\approx 2/3$ of their time within"],
            "notes.tex": ["player's endless game therefore", "\\emph{from every other}.",
                          "steps $a_{k}$ and $b_{k}$ that"]}
        for name in FORMATS:
            self.patch(name)
            for phrase in expected[name]:
                self.assertIn(phrase, self.read(name))
            self.assertEqual(self.changed(name), {})
        for name, claim in self.claims("notes.tex", "--strict").items():
            self.assertEqual(claim["passage"]["state"],
                             "corrected" if name in FAULTY else "unchanged")
            self.assertEqual(claim["verdict"], "holds")
            self.assertTrue(name not in FAULTY or claim["erratum"] is None)
        self.assertEqual(self.json("errata", *self.on("notes.qmd"))["errata"], [])

    def test_a_patch_keeps_windows_line_ends_and_a_missing_last_one(self):
        lines = self.read("notes.txt").splitlines()[:4]
        self.write("my notes.txt", "\r\n".join(lines))
        self.mcsa("verify", VISITS, *self.on("my notes.txt"), "--strict", status=1)
        self.patch("my notes.txt", VISITS)
        lines[3] = lines[3].replace("long g", "endless g").replace("the opening", "every other")
        self.assertEqual(self.read("my notes.txt"), "\r\n".join(lines))
        self.mcsa("verify", VISITS, *self.on("my notes.txt"), "--strict")

    def test_errata_quote_the_sentence_beside_its_repair(self):
        text = self.mcsa("errata", VISITS, *self.on("notes.txt")).stdout
        self.assertRegex(text, r"(?s)line 4\.\n\n    A dithering .* the opening\.\n.*"
                               r"\n    A dithering .* every other\.\n")
        self.assertIn("after Definition 1.1", text)
        self.assertRegex(text, "A language model wrote .* verdicts, and no person has reviewed")

    def test_a_reworded_passage_is_left_out_of_the_patch(self):
        self.edit("notes.txt", "again and again", "often")
        done = self.mcsa("errata", VISITS, *self.on("notes.txt"), "--patch", status=1)
        self.assertEqual(done.stdout, "")
        self.assertIn("reworded", done.stderr)

    def split_into_a_book(self):
        lines = self.read("notes.tex").splitlines(True)
        self.write("book/parts/my visits.tex", "\ufeff" + "".join(lines[12:16]).rstrip())
        lines[12:16] = ["\\input{parts/my visits}\n"]
        self.write("book/main.tex", "".join(lines))

    def test_a_book_is_reported_and_patched_file_by_file(self):
        for name, apply in [("book/main.tex", ["git", "apply"]),
                            ("./book/main.tex", ["patch", "-p1"]),
                            (self.folder / "book/../book/main.tex", ["git", "apply"])]:
            self.split_into_a_book()
            self.assertRegex(self.mcsa("list", *self.on(name)).stdout,
                             f"book/parts/my visits.tex:2 +{VISITS} +unchanged")
            subprocess.run(apply, input=self.mcsa("errata", *self.on(name), "--patch").stdout,
                           text=True, cwd=self.folder, check=True, capture_output=True)
            states = {claim["id"]: claim["passage"]["state"]
                      for claim in self.json("list", *self.on(name))["claims"]}
            self.assertEqual([claim for claim in ALL if states[claim] == "corrected"], FAULTY)

    def test_lines_of_an_included_file_can_be_confirmed(self):
        self.split_into_a_book()
        receipt, = self.json("confirm", VISITS, *self.on("book/main.tex"), "--corrected",
                             "--lines", "book/parts/my visits.tex:2-3")["confirmed"]
        self.assertEqual((receipt["file"], receipt["line"]), ("book/parts/my visits.tex", 2))
        self.assertEqual(self.judged("book/main.tex", VISITS), ("corrected", "holds"))

    def test_a_notebook_is_not_patched(self):
        self.write("notes.ipynb", json.dumps({"cells": [SENTENCE]}, ensure_ascii=False))
        self.refused("errata", *self.on("notes.ipynb"), "--patch", naming="JSON")

    def test_a_patch_needs_a_manuscript(self):
        self.refused("errata", "--patch", naming="--text")


class Confirming(Manuscript):
    def test_a_confirmation_lasts_until_the_passage_changes_again(self):
        self.edit("notes.qmd", "tosses a coin", "flips a coin")
        self.assertEqual(self.judged("notes.qmd", DITHER, status=1), ("reworded", "inconclusive"))
        self.assertIn("flips a coin", self.mcsa("confirm", DITHER, *self.on("notes.qmd")).stdout)
        self.assertNotIn("coin", self.read("notes.qmd.mcsa.lock"))
        self.edit("notes.qmd", "flips a coin", "flips\na *coin*")
        self.assertEqual(self.judged("notes.qmd", DITHER), ("reworded", "holds"))
        self.edit("notes.qmd", "on heads", "on tails")
        self.assertEqual(self.judged("notes.qmd", DITHER, status=1), ("reworded", "inconclusive"))

    def test_confirming_the_same_claim_keeps_its_erratum_and_a_repair_removes_it(self):
        self.edit("notes.txt", "from the opening", "from any other")
        self.mcsa("confirm", VISITS, *self.on("notes.txt"))
        self.assertEqual(self.judged("notes.txt", VISITS), ("reworded", "refuted"))
        self.mcsa("confirm", VISITS, *self.on("notes.txt"), "--corrected")
        self.assertEqual(self.judged("notes.txt", VISITS), ("corrected", "holds"))
        self.edit("notes.txt", "from any other", "from the opening")
        self.assertEqual(self.judged("notes.txt", VISITS), ("unchanged", "refuted"))

    def test_a_sentence_written_anew_is_found_between_its_neighbours(self):
        new = "Play for ever on a finite, strongly connected board, and you will see all of it."
        self.edit("notes.txt", SENTENCE, new)
        receipts = self.json("confirm", VISITS, *self.on("notes.txt"), "--corrected")["confirmed"]
        self.assertEqual([receipt["text"] for receipt in receipts], [new])

    def test_a_repair_may_be_a_sentence_added_after_the_passage(self):
        added = " It must be possible to get back, too."
        self.edit("notes.txt", SENTENCE, SENTENCE + added)
        done = self.mcsa("confirm", VISITS, *self.on("notes.txt"), "--corrected")
        self.assertIn("back, too.\nSaved", done.stdout)
        self.assertEqual(self.judged("notes.txt", VISITS), ("corrected", "holds"))
        self.edit("notes.txt", added, "")
        self.assertEqual(self.judged("notes.txt", VISITS), ("unchanged", "refuted"))

    def test_a_repair_may_be_a_paragraph_added_after_the_passage(self):
        self.edit("notes.txt", "every path.\n", "every path.\nThe past must determine the steps.\n")
        done = self.mcsa("confirm", "dvoretzky", *self.on("notes.txt"), "--corrected")
        self.assertIn("the steps.\nSaved", done.stdout)

    def test_an_untouched_passage_cannot_be_confirmed_as_corrected(self):
        for name in FORMATS:
            self.refused("confirm", "dvoretzky", *self.on(name), "--corrected", naming="unchanged")

    def test_a_repair_elsewhere_must_be_pointed_to(self):
        self.edit("notes.txt", "by hand.\n", "by hand.\nEach must also lead back to it.\n")
        confirm = ["confirm", VISITS, *self.on("notes.txt"), "--corrected"]
        self.refused(*confirm, naming="--lines")
        self.refused(*confirm, "--lines", "4-99", naming="from 1 to 14")
        self.mcsa(*confirm, "--lines", "4-5")
        self.assertEqual(self.judged("notes.txt", VISITS), ("corrected", "holds"))
        self.edit("notes.txt", "Each must also lead back to it.\n", "")
        self.assertEqual(self.judged("notes.txt", VISITS), ("unchanged", "refuted"))

    def test_a_cut_passage_is_missing_until_that_is_confirmed(self):
        self.edit("notes.txt", SENTENCE, "")
        self.assertEqual(self.judged("notes.txt", VISITS, status=1), ("missing", "inconclusive"))
        self.mcsa("confirm", VISITS, *self.on("notes.txt"))
        self.assertEqual(self.judged("notes.txt", VISITS), ("missing", "not-applicable"))
        self.mcsa("verify", VISITS, DITHER, *self.on("notes.txt"), "--strict")

    def test_confirmations_made_at_once_are_all_kept(self):
        self.write("notes.txt", self.read("notes.txt") + "Filler to read slowly.\n" * 5000)
        for _ in range(3):
            runs = [subprocess.Popen([MCSA, "confirm", claim, *self.on("notes.txt"), "--lines=4"],
                                     cwd=self.folder, stdout=subprocess.DEVNULL) for claim in ALL]
            self.assertEqual([run.wait() for run in runs], [0] * len(ALL))
            self.assertEqual(self.read("notes.txt.mcsa.lock").count(" same "), len(ALL))
            (self.folder / "notes.txt.mcsa.lock").unlink()

    def test_stored_fingerprints_still_fit(self):
        for name in ["passages.json", "notes.txt.mcsa.lock"]:
            self.write(name, (ROOT / "tests/stored/claims" / name).read_bytes())
        self.edit("notes.txt", "from the opening", "from any other")
        self.assertEqual(self.judged("notes.txt", VISITS), ("corrected", "holds"))
        self.assertEqual(self.changed("notes.qmd"), {})

    def test_each_kind_of_stored_entry_still_applies(self):
        for name in ["passages.json", "notes.tex.mcsa.lock"]:
            self.write(name, (ROOT / "tests/stored/claims" / name).read_bytes())
        self.edit("notes.tex", "a coin", "two coins")
        self.write("notes.tex", re.sub(r"(?s)Suppose.*every path\.", "", self.read("notes.tex")))
        self.assertEqual(self.judged("notes.tex", DITHER), ("reworded", "holds"))
        self.assertEqual(self.changed("notes.tex"), {})
        self.assertIn("dvoretzky 1 cut", self.read("notes.tex.mcsa.lock"))

    def test_a_damaged_lock_is_named_and_left_alone(self):
        self.edit("notes.txt", "tosses", "flips")
        self.mcsa("confirm", DITHER, *self.on("notes.txt"))
        damaged = self.read("notes.txt.mcsa.lock") + "<<<<<<< HEAD\n"
        self.write("notes.txt.mcsa.lock", damaged)
        self.refused("confirm", VISITS, *self.on("notes.txt"), naming="mcsa.lock, line 3")
        self.assertEqual(self.read("notes.txt.mcsa.lock"), damaged)


class Wording(CommandTest):
    """The chapter's repairs are worded in its errata, and nowhere else."""
    CHAPTER = ROOT / "chapters/02-monte-carlo"
    PASSAGES = json.loads((CHAPTER / "passages.json").read_text())

    def test_the_patch_has_each_paragraph_of_a_replacement_and_only_joining_words_besides(self):
        edits = {claim["id"]: claim.get("edits", []) for claim in self.PASSAGES["claims"]}
        for claim in self.json("list")["claims"]:
            inserts = " ".join(edit["insert"] for edit in edits.get(claim["id"], []))
            paragraphs = claim["erratum"]["replacement"].split("\n\n") if inserts else []
            self.assertEqual({int(n) for n in re.findall(r"{{[Rr]epair (\d)}}", inserts)},
                             set(range(1, len(paragraphs) + 1)), claim["id"])
            self.assertNotRegex(re.sub("{{.*?}}", "", inserts), r"[$\d]|\bif\b", claim["id"])

    def test_the_typed_claims_beside_the_repairs_hold(self):
        self.assertGreater(len(self.json("check", *self.CHAPTER.glob("errata/*.md"))["claims"]), 10)

    def test_the_reconstructions_are_the_book_s(self):
        def bare(tex):
            return re.sub(r"\\(begin|end){aligned}|\\,|[&.\s]", "", tex)
        book = "".join(page.read_text() for page in self.CHAPTER.glob("*.md"))
        shown = re.findall(r"{#(eq-\S+) \.reconstructed.*\n\$\$([^$]*)", book)
        self.assertEqual({name: bare(tex) for name, tex in shown},
                         {each["id"]: bare(each["reconstruction"])
                          for each in self.PASSAGES["equations"]})


class Extended(Manuscript):
    """The notes, with a repair in two places and with an equation that they had lost."""
    RULE = "\n$$w_{k+1} = w_k - a_k g.$$\n"

    def setUp(self):
        super().setUp()
        self.write("notes.txt", self.read("notes.txt") + "\nWe now state the rule for updating.\n"
                   "\nIt asks for nothing but noisy values.\n")
        draft = json.loads((NOTES / "draft.json").read_text())
        rule = {"from": "We now state", "to": "."}, {"from": "It asks for", "to": "."}
        draft["claims"].append({"id": "rm-black-box", "place": "the end", "passages": [rule[1]]})
        draft["claims"][2]["passages"].append({"from": "Nobody has", "to": "hand."})
        draft["claims"][2]["edits"].append(
            {"passage": 2, "after": "hand", "insert": ". {{Repair 2}}"})
        draft["equations"] = [{"id": "eq-2-10", "place": "Equation 2.10", "passages": rule,
                               "reconstruction": "w_{k+1} = w_k - a_{k} g"}]
        self.write("draft.json", json.dumps(draft))
        self.write("passages.json",
                   self.mcsa("fingerprint", "draft.json", "--text", "notes.txt").stdout)

    def test_a_claim_is_repaired_once_all_of_its_passages_are(self):
        self.patch("notes.txt", VISITS)
        added = self.json("errata", VISITS)["errata"][0]["replacement"].split("\n\n")[1]
        added = re.sub(r"\$(.*?)\$", r"\\(\1\\)", added)  # in the notes' own delimiters
        self.assertEqual(self.changed("notes.txt"), {})
        self.assertEqual(self.judged("notes.txt", VISITS), ("corrected", "holds"))
        self.edit("notes.txt", " " + added, "")
        self.assertEqual(self.judged("notes.txt", VISITS), ("unchanged", "refuted"))
        self.patch("notes.txt", VISITS)
        self.assertEqual(self.read("notes.txt").count(added), 1)

    def verify(self, status):
        return self.mcsa("verify", "rm-black-box", *self.on("notes.txt"), status=status).stdout

    def test_a_lost_equation_is_shown_confirmed_and_then_watched(self):
        self.assertIn("not watched: eq-2-10", self.verify(0))
        self.edit("notes.txt", "updating.\n", "updating.\n$$g = 0$$" + self.RULE)
        self.assertIn("As ours, or confirmed: eq-2-10", self.verify(0))
        self.edit("notes.txt", "a_k g.", "g a_k.")
        self.assertRegex(self.verify(1), r"yours: .*w_k - g a_k\n +ours: +w_{k\+1} = w_k - a_{k} g")
        self.mcsa("confirm", "eq-2-10", *self.on("notes.txt"))
        self.verify(0)
        confirmed = self.read("notes.txt")
        for old, new in [("- g a_k", "+ g a_k"), ("g a_k.", "g a_k + 1."), ("$$w", "w")]:
            self.write("notes.txt", confirmed.replace(old, new))
            self.assertIn("Equation 2.10 awaits confirmation", self.verify(1))

    def test_a_numbered_display_is_preferred_to_a_likelier_one(self):
        text = self.read("notes.txt")
        for numbered in ["$$v = 1$$ {#eq-rule}", "\\[v = 1\\tag{2.10}\\]",
                         "\\begin{equation}v = 1\\end{equation}"]:
            self.write("notes.txt", text.replace("updating.", f"updating.{self.RULE}{numbered}"))
            self.assertRegex(self.verify(1), "yours: .*v = 1")


def as_source(chapter, kind):
    """The rendered chapter, as its author might have typed it."""
    reference = r"(Equation|Theorem|Definition|Figure|Table|Example|Chapter)\s(\d(?:\.\d+)?)"
    labels = {"Equation": "eq", "Theorem": "thm", "Definition": "def", "Figure": "fig",
              "Table": "tbl", "Example": "exm", "Chapter": "sec"}

    def cite(found):
        label = f"{labels[found[1]]}-{found[2].replace('.', '-')}"
        return {"qmd": f"@{label}", "md": f"[{found[0]}](#{label})",
                "tex": f"{found[1]}~\\ref{{{label}}}"}[kind]

    def prose(words):
        emphasis = r"\\emph{\g<0>}" if kind == "tex" else r"*\g<0>*"
        words = re.sub(r"\b(soft|always|eight|the start|history|two|width)\b", emphasis, words)
        return re.sub(reference, cite, words).replace("’", "'")

    parts = re.split(r"(\\\(.*?\\\)|\\\[.*?\\\](?=\s))", chapter, flags=re.S)
    for i, part in enumerate(parts):
        if i % 2 == 0:
            parts[i] = prose(part).replace("\n", "\n\n")
        elif part.startswith("\\("):
            parts[i] = "$" + re.sub(r"_\{(\w)\}", r"_\1", part[2:-2]).replace("=", " = ") + "$"
        else:
            display = "\\begin{equation}%s\\end{equation}" if kind == "tex" else "$$%s$$"
            parts[i] = display % part[2:-2]
    return "".join(textwrap.fill(line, 60, break_long_words=False, break_on_hyphens=False) + "\n"
                   for line in "".join(parts).splitlines())


@needs_outside_data
class TheChapter(Manuscript):
    @staticmethod
    def on(name):
        return "--text", name

    def test_the_loop_closes_in_every_format(self):
        chapter = (DATA.parent / "chapter.txt").read_text()
        self.write("chapter.txt", chapter)
        for kind in ["qmd", "md", "tex"]:
            self.write(f"chapter.{kind}", as_source(chapter, kind))
        for name in ["chapter.txt", "chapter.qmd", "chapter.md", "chapter.tex"]:
            self.assertEqual(self.changed(name), {}, name)
            self.patch(name)
            self.assertEqual(self.changed(name), {}, name)
            for claim in self.json("list", *self.on(name))["claims"]:
                if claim["recorded"] != "holds":
                    self.assertEqual(claim["passage"]["state"], "corrected")

    def test_each_repair_can_be_taken_alone(self):
        chapter = (DATA.parent / "chapter.txt").read_text()
        for claim in self.json("list")["claims"]:
            if claim["recorded"] != "holds":
                self.write("chapter.txt", chapter)
                self.patch("chapter.txt", claim["id"])
                self.assertEqual(self.changed("chapter.txt"), {}, claim["id"])

    def test_the_fingerprints_are_those_of_the_errata_s_present_words(self):
        passages = ROOT / "chapters/02-monte-carlo/passages.json"
        self.assertEqual(self.json("fingerprint", passages, "--text", DATA.parent / "chapter.txt"),
                         json.loads(passages.read_text()))

    def test_each_lost_equation_is_found_and_a_flipped_sign_is_noticed(self):
        lines = (DATA.parent / "chapter.txt").read_text().splitlines()
        lost = self.json("list", "--text", DATA.parent / "chapter.txt")["equations"]
        self.assertEqual({each["passage"]["state"] for each in lost}, {"missing"})
        after_lines = [1, 8, 18, 19, 19, 19, 32, 87, 89, 117, 190]
        for line, each in zip(after_lines, lost):
            lines[line - 1] += "\n\\[\n%s\n\\]" % each["reconstruction"]
        for kind in ["qmd", "tex"]:
            source = as_source("\n".join(lines), kind)
            name = self.write(f"chapter.{kind}", source)
            self.assertEqual(self.changed(name), {})
            self.assertEqual({each["passage"]["state"]
                              for each in self.json("list", "--text", name)["equations"]},
                             {"unchanged"})
            self.edit(name, r"- \alpha_k \tilde g", r"+ \alpha_k \tilde g")
            self.assertEqual(self.judged(name, "rm-black-box", status=1)[1], "inconclusive")

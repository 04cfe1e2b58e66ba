"""mcsa figure: its options, its refusals, and what it does when gnuplot lets it down."""
import html
import json
import os
import re
import resource
import struct
import subprocess

from harness import CommandTest

SVG = ("figure", "fig-2-2", "--format", "svg")


class Figure(CommandTest):
    def text(self, name):
        return (self.folder / name).read_text()

    def test_files_and_record(self):
        record = self.json("figure", "fig-2-2", "--out", "a/b", "--seed", "7",
                           "--set", "n=50", "--set", "alpha1=0.25")
        self.assertEqual(sorted(record["files"]), ["a/b/_fig-2-2.qmd"] + [
            f"a/b/fig-2-2.{ending}" for ending in ("csv", "json", "pdf", "png", "svg")])
        self.assertEqual(len(os.listdir(self.folder / "a/b")), 6)
        self.assertEqual((record["seed"], record["parameters"]["n"]), ("7", 50))
        self.assertRegex(self.text("a/b/_fig-2-2.qmd"),
                         r'^!\[.*\$50\$.*= 0\.25.*\]\(fig-2-2\.svg\)\{#fig-2-2 fig-alt=".+"\}$')
        png = (self.folder / "a/b/fig-2-2.png").read_bytes()
        self.assertEqual(struct.unpack(">II", png[16:24]), (1980, 1320))

    def test_help_lists_the_keys(self):
        self.assertRegex(self.mcsa("figure", "fig-2-2", "--help").stdout, r"alpha1=0\.3 ")
        self.assertIn("three-descents", self.mcsa("figure").stdout)

    def test_size_and_font(self):
        serif = subprocess.check_output(["fc-match", "-f", "%{family[0]}", "Times"], text=True)
        self.mcsa(*SVG, "--size", "5x3.5", "--font", serif)
        self.assertIn('width="5in" height="3.5in"', self.text("fig-2-2.svg"))
        self.assertNotIn("Liberation Sans", self.text("fig-2-2.svg"))

    def test_an_author_sets_the_title_colours_and_references(self):
        title = "x_1 {50%} `touch ran` & 'more'"
        self.mcsa(*SVG, "--title", title, "--colours", "#1B9E77, d95f02", "--label", "steps",
                  "--cite", "Equation 2.9=@eq-mean")
        picture = self.text("fig-2-2.svg")
        self.assertIn(title, html.unescape(picture))
        self.assertNotIn("constant steps keep", picture)
        for own, usual in ("27, 158, 119", "230, 159,   0"), ("217,  95,   2", "86, 180, 233"):
            self.assertIn(own, picture)
            self.assertNotIn(usual, picture)
        self.assertRegex(self.text("_fig-2-2.qmd"), r"^!\[@eq-mean on one.*\{#fig-steps ")

    def test_titles_go_to_the_panels_in_turn(self):
        self.mcsa("figure", "three-descents", "--format", "svg", "--title", "", "--title", "Errors")
        words = re.findall(r">(Paths|Noise takes over|Errors)<", self.text("three-descents.svg"))
        self.assertEqual(words, ["Errors"])

    def test_a_title_is_cut_at_a_hundred_characters(self):
        for length in 100, 101:
            self.mcsa(*SVG, "--title", "i" * length)
            self.assertEqual("i" * length in self.text("fig-2-2.svg"), length == 100)

    def test_redrawing_reads_the_saved_data(self):
        self.mcsa(*SVG, "--seed", "3", "--set", "alpha2=0.05")
        first = self.text("fig-2-2.svg")
        self.assertEqual(self.mcsa(*SVG, "--redraw").stdout.split(), ["./fig-2-2.svg"])
        self.assertEqual(self.text("fig-2-2.svg"), first)

    def test_an_edited_record_gives_the_drawing_only_names_and_numbers(self):
        self.mcsa(*SVG)
        first, record = self.text("fig-2-2.svg"), json.loads(self.text("fig-2-2.json"))
        record["results"].update({"my note; exit": 1, "remark": "not a number", "unknown": None})
        self.write("fig-2-2.json", json.dumps(record))
        self.mcsa(*SVG, "--redraw")
        self.assertEqual(self.text("fig-2-2.svg"), first)
        (self.folder / "fig-2-2.csv").unlink()
        self.refused(*SVG, "--redraw", naming="cannot read ./fig-2-2.csv")

    def test_own_samples_are_labelled_as_estimates(self):
        self.write("x.txt", "2\n4\n9\n")
        record = self.json(*SVG, "--samples", "x.txt")
        self.assertEqual([record["parameters"][key] for key in ("n", "mu")], [3, 5])
        self.assertAlmostEqual(record["parameters"]["sigma"], 13 ** 0.5)
        self.assertEqual(record["caption"].count("an estimate"), 2)
        self.assertIn("(estimate)", self.text("fig-2-2.svg"))

        self.write("x.csv", "\ufeffday;x\r\nMon;2,0\r\nTue;4,0\r\n")
        record = self.json(*SVG, "--samples", "x.csv", "--column", "x", "--set", "mu=1", "sigma=2")
        self.assertEqual((record["results"]["end_harmonic"], record["parameters"]["mu"]), (3, 1))
        self.assertNotIn("an estimate", record["caption"])
        self.assertNotIn("(estimate)", self.text("fig-2-2.svg"))

    def test_samples_on_any_scale_fill_the_picture(self):
        for samples, start, *options in [("2 4 9", 5), ("7 7", 5), ("-0.012 0 0.012", 0.05),
                                         ("997 1000 1003", 1012), ("997 1003", 5, "start=5"),
                                         ("14 15 16", 5), ("14.5 15.5 16.5", 20)]:
            self.write("x.txt", "\n".join(samples.split()))
            record = self.json(*SVG, *options, "--samples", "x.txt", "--size", "4x3")
            self.assertAlmostEqual(record["parameters"]["start"], start)
            self.assertIn("estimated band", self.text("fig-2-2.svg"))

    def test_bad_samples(self):
        for content, cause in [("1\n", "1 of the 2"), ("1\n2\nx\n", "x.txt, line 3"),
                               ("1\n1e200\n", "too large"), ("-1.1e100\n1\n", "sample 1 is"),
                               ("1\n" * 1000001, "--set n=")]:
            self.write("x.txt", content)
            self.refused(*SVG, "--samples", "x.txt", naming=cause)

    def test_samples_at_the_limits(self):
        self.write("x.txt", "1e100\n-1e100\n1e200\n")
        self.assertEqual(self.json(*SVG, "--samples", "x.txt", "n=2")["parameters"]["mu"], 0)
        # A million are not too many, so it is the last of them that is refused.
        self.write("x.txt", "1\n" * 999999 + "1e200\n")
        self.refused(*SVG, "--samples", "x.txt", naming="sample 1000000 is")

    def test_samples_are_never_overwritten(self):
        self.write("fig-2-2.csv", "1\n2\n")
        self.refused(*SVG, "--samples", "fig-2-2.csv", naming="would replace")
        self.assertEqual(self.text("fig-2-2.csv"), "1\n2\n")

    def test_bad_input_writes_nothing(self):
        for *words, cause in [
            ("fig-22", "'fig-2-2'"), ("fig-2-2", "fig-2-1", "one name"),
            ("fig-2-2", "--set", "sgima=1", "'sigma'"), ("fig-2-2", "--set", "n", "KEY=VALUE"),
            ("fig-2-2", "--set", "n=2.5", "whole"), ("fig-2-2", "--set", "n=1e12", "1000000"),
            ("fig-2-2", "--set", "mu=nan", "mu must"), ("fig-2-2", "--set", "alpha1=2", "1.99"),
            ("fig-2-1", "--set", "N=1e7", "R=1e5", "limit"),
            ("fig-2-1", "--samples", "x", "no --samples"),
            ("fig-2-2", "--size", "6", "WxH"), ("fig-2-2", "--size", "900x600", "inches"),
            ("fig-2-2", "--format", "svg,gif", "svg,png,pdf"),
            ("fig-2-2", "--column", "x", "needs"),
            ("fig-2-2", "--font", "No Such Font", "installed"),
            ("fig-2-2", "--font", 'a"`touch ran`', "letters"),
            ("fig-2-2", "--title", "a", "--title", "b", "has 1"),
            ("fig-2-2", "--colours", "red", "#1b9e77"), ("fig-2-2", "--colours", "#1234567", "#1b"),
            ("fig-2-2", "--colours", ",".join(["#123456"] * 7), "up to 6"),
            ("fig-2-2", "--label", "a}b", "letters"), ("fig-2-2", "--cite", "@eq", "OLD=NEW"),
            ("fig-2-2", "--cite", "Equation 2=@eq", "does not mention"),
            ("fig-2-2", "--stack", "--size", "3x3", "from 4x"),
            ("fig-2-2", "--redraw", "--cite", "a=b", "saved"),
            ("fig-2-2", "--redraw", "fig-2-2.json"),
            ("fig-2-2", "--redraw", "--seed", "1", "saved"),
        ]:
            with self.subTest(words):
                self.refused("figure", *words, naming=cause)
                self.assertEqual(os.listdir(self.folder), [])

    def test_a_folder_name_stays_a_name(self):
        name = "<touch ran; `touch ran` '\"\n@é\\"
        self.mcsa(*SVG, "--out", name)
        self.assertEqual(os.listdir(self.folder), [name])
        self.assertIn("</svg>", self.text(f"{name}/fig-2-2.svg"))

    def test_a_start_up_file_is_not_read(self):
        self.write(".gnuplot", "exit error 'it was read'\n")
        self.mcsa(*SVG, env=dict(os.environ, HOME=str(self.folder)))

    def test_missing_gnuplot(self):
        bare = dict(os.environ, PATH=str(self.folder))
        self.refused(*SVG, naming="gnuplot-nox", env=bare)
        self.assertEqual(os.listdir(self.folder), [])
        self.mcsa("figure", "fig-2-2", "--format", "none", env=bare)

    def test_a_failing_gnuplot_leaves_the_old_picture(self):
        old = self.write("fig-2-2.svg", "old")
        whole = "echo '<svg>a whole picture</svg>'"
        for behaviour, cause in [
            (f"{whole}; echo 'line 3: out of cheese' >&2; exit 1", "out of cheese"),
            (f"{whole}; echo 'line 3: warning: no valid points' >&2", "no valid points"),
            (f"{whole}; kill -9 $$", "failed"),
            ("echo '<svg>the first half of a picture'", "unfinished"),
            ("true", "unfinished"),
        ]:
            with self.subTest(behaviour):
                fake = f'#!/bin/sh\n[ "$1" = --version ] && exit\n{behaviour}\n'
                self.write("bin/gnuplot", fake).chmod(0o755)
                self.refused(*SVG, naming=cause, env=dict(os.environ, PATH=f"{self.folder}/bin"))
                self.assertEqual(old.read_text(), "old")

    def test_a_quota_that_stops_gnuplot_is_reported(self):
        self.refused("root", "--g", "w", "--steps", "9", "--plot", "w.png", naming="w.png",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)))
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_full_disk(self):
        (self.folder / "fig-2-2.svg").symlink_to("/dev/full")
        self.refused(*SVG, naming=["fig-2-2.svg", "No space"])

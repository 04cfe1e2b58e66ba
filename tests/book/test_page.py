"""The book that make wrote, as a reader's browser shows it."""
import collections
import json
import re
import shlex
import subprocess
import urllib.parse
from pathlib import Path

from browser import Chromium, Firefox
from harness import MCSA, ROOT, CommandTest

BUILD = Path(MCSA).parent
PAGE = BUILD / "book" / "index.html"
CLAIMS = json.loads((BUILD / "evidence" / "verify.json").read_text())["claims"]
TYPED = json.loads((BUILD / "evidence" / "typed.json").read_text())["claims"]


def luminance(colour):
    """WCAG's relative luminance of 'rgb(r, g, b)'."""
    levels = [int(level) / 255 for level in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in levels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


class InBrowser(CommandTest):
    launch = Chromium

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.launch()
        cls.addClassCleanup(cls.browser.close)
        cls.browser.open(PAGE)

    def setUp(self):
        super().setUp()
        self.browser.resize(1280)

    def each(self, selector, expression):
        """The JavaScript expression's value for each element e that the selector finds."""
        return self.browser.value(
            f"[...document.querySelectorAll('{selector}')].map(e => {expression})")

    def fold(self, selector, is_open):
        self.each(selector, f"e.open = {json.dumps(is_open)}")

    def shell(self, command):
        return subprocess.run(["sh", "-c", f'mcsa() {{ "$0" "$@"; }}; {command}', MCSA],
                              cwd=self.folder, text=True, capture_output=True)

    def cut_off(self):
        """The text of each formula, listing or paragraph that is wider than its place."""
        return [text for text in self.each(
            "main :is(p, li, pre, math[display=block])",
            "e.scrollWidth > e.clientWidth + 1 && e.textContent") if text]

    def until(self, condition):
        self.assertTrue(self.browser.value(f"""(async () => {{
            for (let tries = 0; tries < 3000 && !({condition}); tries++)
                await new Promise(done => setTimeout(done, 10));
            return !!({condition}); }})()"""), condition)


class Page(InBrowser):
    def test_it_is_light_enough_to_send(self):
        self.assertLess(PAGE.stat().st_size, 6e6)

    def test_it_asks_for_nothing_and_reports_no_error(self):
        requests = [event["request"]["url"]
                    for event in self.browser.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")], [PAGE.as_uri()])
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])

    def test_every_claim_has_a_card_and_a_row_with_its_verdict(self):
        cards = dict(self.each(".claim[id]", "[e.id, e.querySelector('.badge').classList[1]]"))
        rows = dict(self.each(".matrix th a", "[e.hash.slice(1), "
                                              "e.closest('details').classList[1]]"))
        self.assertEqual(rows, {claim["id"]: claim["verdict"] for claim in CLAIMS})
        self.assertLessEqual(rows.items(), cards.items())
        self.assertEqual(len(self.each(".erratum", "e.id")),
                         sum(bool(claim["erratum"]) for claim in CLAIMS))

    def test_each_typed_claim_shows_its_text_verdict_and_picture(self):
        shown = self.each(".claim .listing", "[e.parentNode.id, e.parentNode.classList[1], "
                                             "e.parentNode.querySelectorAll('img').length]")
        first = {claim["id"]: claim for claim in reversed(TYPED)}
        self.assertCountEqual(shown, [[name, claim["verdict"], 2 if claim["figure"] else 0]
                                      for name, claim in first.items()])

    def test_no_evidence_is_stale(self):
        self.assertEqual(self.each(".claim:has(.badge.stale)", "e.id"), [],
                         "review these claims' checks, then run `make confirm`")

    def test_figures_load_and_have_alt_text(self):
        for layout in "wide", "narrow":
            self.assertEqual(len(self.each(f".plot img.{layout}", "0")),
                             len(list(ROOT.glob("figures/ch*/*.gp"))))
        for width, alt in self.each("img", "[e.naturalWidth, e.alt]"):
            self.assertGreater(width, 0)
            self.assertGreater(len(alt.split()), 8)

    def test_mathematics_is_typeset_in_its_own_font(self):
        self.assertEqual(self.browser.value("[...document.fonts].map(f => f.status)"), ["loaded"])
        self.assertTrue(all(self.each(".equation mfrac", (
            "e.firstChild.getBoundingClientRect().bottom < e.lastChild.getBoundingClientRect().top"
        )) or [False]))
        self.fold(".claim", True)
        text = self.browser.value("document.body.innerText")
        self.assertEqual(re.findall(r".*(?:\\[a-z]{2}|\$\S|{{|:::).*", text), [])

    def test_an_accent_stands_over_its_letter(self):
        offsets = self.each("figcaption mover, .equation mover", """{
            const [letter, accent] = [...e.children].map(part => part.getBoundingClientRect());
            return [accent.width / letter.width, (accent.left - letter.left) / letter.width]; }""")
        self.assertTrue(offsets)
        for width, shift in offsets:
            self.assertGreater(width, 0.4)
            self.assertLess(abs(shift + width / 2 - 0.5), 0.3)

    def test_each_erratum_leads_to_its_figure_and_an_error_shows_it(self):
        found = dict(self.each(".erratum", "[e.id, [e.querySelector('.place a').hash, "
                                           "!!e.querySelector('img')]]"))
        for claim in CLAIMS:
            if claim["erratum"] and (claim["figure"] or claim["verdict"] == "refuted"):
                self.assertEqual(found[f"erratum-{claim['id']}"],
                                 ["#fig-" + claim["figure"].removeprefix("fig-"),
                                  claim["verdict"] == "refuted"])

    def test_the_contents_use_the_usual_names(self):
        for name in "Robbins-Monro", "Dvoretzky", "Theorem 2.2", "Figure 2.1", "SGD":
            self.assertIn(name, self.each("#contents", "e.textContent")[0])

    def test_links_lead_somewhere(self):
        self.assertGreater(len(self.each("#contents a", "e.hash")), 10)
        links = self.each("a", "[e.hash, !!document.getElementById(e.hash.slice(1))]")
        self.assertEqual([link for link, found in links if link and not found], [])

    def test_the_tour_is_short_and_each_of_its_figures_leads_to_its_section(self):
        words = self.browser.value("""{
            const tour = new Range();
            tour.setStartAfter(document.getElementById('tour'));
            tour.setEndBefore(document.getElementById('chapter-2'));
            const copy = tour.cloneContents();
            copy.querySelectorAll('math').forEach(formula => formula.replaceWith('x'));
            copy.textContent.split(/\\s+/).length; }""")
        self.assertLess(words, 900)
        previews = self.each(".preview", """{
            let part = document.querySelector(e.querySelector('a').hash).nextElementSibling;
            const sources = [];
            for (; !part.matches('h2, h3'); part = part.nextElementSibling)
                sources.push(part.querySelector('img')?.src);
            return sources.includes(e.querySelector('img').src); }""")
        self.assertEqual(previews, [True] * 3)

    def test_nothing_runs_off_a_narrow_screen(self):
        self.fold("details", True)
        for width in (320, 375, 700, 1280):
            self.browser.resize(width)
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), width)
            self.assertEqual(self.cut_off(), [], width)

    def test_a_phone_gets_readable_labels(self):
        self.browser.resize(375, 667)
        self.fold("details", True)
        # A picture's text is 10 pt, and its natural width is in pixels of 3/4 pt.
        labels = self.each("img", "e.checkVisibility() ? e.width / e.naturalWidth * 10 / 0.75 : 99")
        self.assertGreater(min(labels), 11)
        self.assertEqual(set(self.each(".expected", "getComputedStyle(e, '::before').content")),
                         {'"Expected: "'})
        self.fold("#contents details", False)
        self.browser.value("scrollTo(0, 30000)")
        self.assertEqual(self.each("#contents", "e.getBoundingClientRect().top"), [0])

    def test_text_stands_out_in_the_light_and_in_the_dark(self):
        for scheme in "dark", "light":
            self.browser.prefer(scheme)
            pairs = self.each("p, a, td, small, .badge, pre span", """{
                let under = e;
                const paper = () => getComputedStyle(under).backgroundColor;
                while (paper().startsWith('rgba'))
                    under = under.parentElement;
                return getComputedStyle(e).color + '|' + paper(); }""")
            for pair in set(pairs):
                ink, paper = map(luminance, pair.split("|"))
                self.assertEqual(ink > paper, scheme == "dark", pair)
                self.assertGreater((max(ink, paper) + 0.05) / (min(ink, paper) + 0.05), 4.5, pair)

    def test_printing_opens_every_claim(self):
        self.fold(".claim", False)
        printed = subprocess.run(["pdftotext", self.write("book.pdf", self.browser.pdf()), "-"],
                                 text=True, capture_output=True, check=True).stdout
        for claim in CLAIMS:
            self.assertIn(f"mcsa verify {claim['id']} ", printed)


class Exercises(InBrowser):
    def settings_of(self, commands):
        """What the last command ran with: its report, and the `key value` lines of its model."""
        done = self.shell(commands + " --json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        report = json.loads(done.stdout)
        model = shlex.quote(shlex.split(commands.splitlines()[-1])[2])
        text = self.shell(f"cat -- {model} || mcsa list --template {model}").stdout
        lines = re.findall(r"(?m)^(\w+) +(-?[\d.]+)$", text)
        settings = {key: float(value) for key, value in lines} | report
        return settings | report.get("parameters", {})

    def differences(self, commands, figure):
        """The settings that the figure has too, with another value. T1, T2, ... are all T."""
        drawn = collections.defaultdict(list)
        record = json.loads((BUILD / "figures" / f"{figure}.json").read_text())
        for key, value in record["parameters"].items():
            drawn[key.rstrip("0123456789")].append(value)
        settings = self.settings_of(commands)
        shared = drawn.keys() & settings.keys()
        self.assertTrue(shared, f"{commands} has nothing in common with {figure}")
        return {key: settings[key] for key in shared if settings[key] not in drawn[key]}

    def test_each_runs_with_the_parameters_of_the_figure_above_it(self):
        commands = self.each(".plot .command, .try .command",
                             "[!!e.closest('.try'), e.textContent]")
        self.assertTrue(any(is_exercise for is_exercise, _ in commands))
        for is_exercise, command in commands:
            if not is_exercise:
                figure = command.split()[2]
            else:
                self.assertEqual(self.differences(command, figure), {}, command)

    def test_another_grid_or_option_would_be_noticed(self):
        command = "mcsa learn zhao-grid --method epsilon-greedy --epsilon 0.2 --episodes 10"
        self.assertEqual(self.differences(command, "epsilon-cost"),
                         {"forbidden": -1, "epsilon": 0.2})


class Navigation(InBrowser):
    """Focus and scrolling, which differ between browsers."""

    def setUp(self):
        super().setUp()
        self.browser.value("location.hash = 'summary'")

    def follow(self, link):
        """Presses Enter on the first such link, and returns how far the book was scrolled."""
        place = self.browser.value(f"document.querySelector(`{link}`).focus(); scrollY")
        self.browser.press("Enter")
        return place

    def until_in_view(self, name):
        """It is open, and begins near the top of the window, or as near as the page's end lets."""
        element = f"document.getElementById('{name}')"
        top = f"{element}.getBoundingClientRect().top"
        self.until(f"{element}.open !== false && {element}.checkVisibility() && 0 <= {top} && "
                   f"({top} < 100 || scrollY + innerHeight >= document.body.scrollHeight - 1)")

    def search(self, text):
        self.each("#search", "(e.value = '', e.focus())")
        for character in text:
            self.browser.press(character)
        return self.each("#found a", "e.hash.slice(1)")

    def test_keys_scroll_a_source_file_and_escape_returns_to_the_link(self):
        link = ".listing a[href*='exact-evaluation']"
        file = "document.querySelector('dialog[open]')"
        self.browser.resize(1280, 500)
        entries = self.browser.value("history.length")
        place = self.follow(link)
        self.until_in_view("src/mdp/evaluation.c:exact-evaluation")
        self.assertEqual(self.each("dialog[open] pre", "e.textContent"),
                         [(ROOT / "src/mdp/evaluation.c").read_text()])
        self.browser.press("Home")
        self.until(f"{file}.scrollTop == 0")
        self.browser.press("PageDown")
        self.until(f"{file}.scrollTop > 200")
        self.browser.press("End")
        self.until(f"{file}.scrollTop + {file}.clientHeight >= {file}.scrollHeight - 1")
        for key in "PageDown", "PageDown", "Escape":
            self.browser.press(key)
        self.until(f"!{file} && document.activeElement.matches(`{link}`)")
        self.assertEqual(self.browser.value("[scrollY, history.length, location.hash]"),
                         [place, entries, "#summary"])
        self.browser.press("PageDown")
        self.until(f"scrollY > {place}")

    def test_back_and_the_button_close_a_source_file(self):
        self.browser.value("location.hash = 'sgd'")
        for close in "document.querySelector('dialog[open] button').click()", "history.back()":
            self.follow(".listing a")
            self.until("document.querySelector('dialog[open]')")
            self.browser.value(close)
            self.until("!document.querySelector('dialog[open]')")

    def test_a_link_opens_a_folded_card_however_often_it_is_followed(self):
        for _ in range(2):
            self.fold(".claim", False)
            self.follow(".erratum a[href='#eps-decay']")
            self.until_in_view("eps-decay")
        self.browser.value("location.hash = 'tug-of-war'")
        self.until_in_view("tug-of-war")

    def test_each_total_leads_to_its_claims(self):
        for verdict in "holds", "qualified", "refuted":
            self.follow(f".count.{verdict} a")
            self.until_in_view(f"claims-{verdict}")
            self.assertEqual(self.each(f".count.{verdict} b", "+e.textContent"),
                             [len(self.each(f"#claims-{verdict} tbody tr", "0"))])

    def test_the_search_finds_a_claim_by_its_id_or_its_words(self):
        self.assertEqual(self.search("Drifts CONSTANT"), ["constant-step-tracks"])
        self.assertEqual(self.search("<b>("), [])
        self.assertEqual(self.each("#count", "e.value"), ["Claims found: 0"])
        self.assertIn("tug-of-war", self.search("dvoretzky's"))  # the name of its theorem
        self.assertEqual(self.search("band-grows")[0], "band-grows")
        self.browser.press("Enter")
        self.until_in_view("band-grows")
        for name in [claim["id"] for claim in CLAIMS + TYPED] + [""]:
            self.each("#search", f"(e.value = '{name}', e.dispatchEvent(new Event('input')))")
            self.assertEqual(self.each("#found li:first-child a", "e.hash"),
                             ["#" + name] if name else [])

    def test_prose_alone_keeps_the_place_and_still_shows_a_linked_card(self):
        self.browser.value("location.hash = 'why-it-works'")
        self.until_in_view("why-it-works")
        self.each("#prose-only", "e.focus()")
        for shown in {False}, {True}:
            self.browser.press(" ")
            self.assertEqual(set(self.each("main > :is(.claim, .listing)", "e.checkVisibility()")),
                             shown)
            self.until_in_view("why-it-works")
        self.browser.press(" ")
        self.addCleanup(self.each, "#prose-only", "e.click()")
        self.follow(".erratum a[href='#eps-decay']")
        self.until_in_view("eps-decay")


class NavigationInFirefox(Navigation):
    launch = Firefox


class FirstScreen(InBrowser):
    def test_the_errors_are_on_it_and_a_few_keys_away(self):
        for size in (375, 667), (1366, 657):
            self.browser.resize(*size)
            ends = self.each(".errors li", "e.getBoundingClientRect().bottom")
            self.assertEqual(len(ends), sum(claim["verdict"] == "refuted" for claim in CLAIMS))
            self.assertLess(max(ends), size[1] - 100)  # a phone's own bars take some
        for key in "Tab", "Enter", "Tab":
            self.browser.press(key)
        self.assertEqual(self.each(".errors li:first-child a", "e == document.activeElement"),
                         [True])


class WithoutScripts(InBrowser):
    def test_figures_show_and_no_control_is_dead(self):
        self.browser.call("Emulation.setScriptExecutionDisabled", value=True)
        self.browser.open(PAGE)
        self.assertEqual(set(self.each(".plot img.wide, .legend", "e.checkVisibility()")), {True})
        self.each(".listing a", "e.hash.includes('mean-step') && e.click()")
        self.assertEqual(self.each(".source", "e.checkVisibility()").count(True), 1)
        self.assertEqual(set(self.each("input, button", "e.checkVisibility()")), {False})


class Sliders(InBrowser):
    def view(self, figure):
        return self.each(f"#{figure}", """({
            value: e.querySelector('label b').textContent,
            pictures: [...e.querySelectorAll('img')].map(image => image.src),
            caption: e.querySelector('.legend p').textContent,
            command: e.querySelector('.command').textContent })""")[0]

    def step(self, figure, key):
        """Presses a key on the figure's slider, and returns what is then in view."""
        reading = f"document.querySelector('#{figure} label b').textContent"
        before = self.browser.value(reading)
        self.each(f"#{figure} input", "e.focus()")
        self.browser.press(key)
        self.until(f"{reading} != '{before}'")
        return self.view(figure)

    def test_each_position_has_its_own_picture_caption_and_command(self):
        sliders = dict(self.each(".slider input", "[e.closest('figure').id, +e.max]"))
        self.assertLessEqual({"fig-2-1", "fig-2-2"}, set(sliders))
        for figure, last in sliders.items():
            with self.subTest(figure):
                usual = self.view(figure)
                views = [self.step(figure, "Home")]
                views += [self.step(figure, "ArrowRight") for _ in range(last)]
                values = [float(view["value"]) for view in views]
                self.assertEqual(values, sorted(set(values)))
                self.assertIn(usual, views)
                for part in "pictures", "caption", "command":
                    self.assertEqual(len({str(view[part]) for view in views}), last + 1, part)

                self.assertEqual(self.shell(views[0]["command"] + " --format svg").returncode, 0)
                drawn = self.folder / f"{views[0]['command'].split()[2]}.svg"
                self.assertEqual(urllib.parse.unquote(views[0]["pictures"][0].split(",", 1)[1]),
                                 drawn.read_text())
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])

    def test_the_button_copies_the_command_in_view(self):
        self.browser.open(PAGE)
        command = self.step("fig-2-2", "ArrowLeft")["command"]
        self.assertIn("--set alpha1=", command)
        self.browser.value("void (navigator.clipboard.writeText = text => window.copied = text)")
        self.each("#fig-2-2 .copy", "e.click()")
        self.assertEqual(self.browser.value("copied"), command)
        copied = self.each(".erratum", "(e.querySelector('.copy').click(), [e.id, copied])")
        for name, command in copied:
            self.assertIn(f"mcsa verify {name.removeprefix('erratum-')} --seed", command)
        self.browser.open(PAGE)

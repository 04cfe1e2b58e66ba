"""Every figure, in every format, is fit to print."""
import json
import re
import struct
import xml.etree.ElementTree as ElementTree
import zlib

from harness import CommandTest
from tests.figures.pictures import NAMES, clashes, output_of, quick


class PrintQuality(CommandTest):
    def draw(self, name, *options):
        self.mcsa("figure", name, *quick(name), *options)
        return self.folder / name

    def check_png(self, png):
        self.assertEqual(struct.unpack(">I", png[16:20]), (1980,))
        at = png.index(b"pHYs")
        across, down, per_metre, crc = struct.unpack(">IIBI", png[at + 4:at + 17])
        self.assertEqual((round(across * 0.0254), down, per_metre), (300, across, 1))
        self.assertEqual(crc, zlib.crc32(png[at:at + 13]))

    def check_svg(self, path):
        svg = ElementTree.parse(path).getroot()
        self.assertEqual((svg.get("width"), svg.get("viewBox").split()[2]), ("6.6in", "475"))
        sizes = {float(part.get("font-size")) for part in svg.iter() if part.get("font-size")}
        self.assertGreaterEqual(min(sizes), 8)

    def check_pdf(self, pdf):
        self.assertRegex(output_of("pdfinfo", pdf), r"Page size: +475")
        fonts = output_of("pdffonts", pdf).splitlines()[2:]
        self.assertTrue(fonts)
        for font in fonts:
            self.assertRegex(font, r"\+(LiberationSans|Arial).* yes yes yes")
        tripled = output_of("pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout", pdf)
        self.assertGreaterEqual(min(map(int, re.findall(r'size="(\d+)"', tripled))), 3 * 8)
        self.assertEqual(clashes(pdf), [])

    def test_every_figure(self):
        for name in NAMES:
            with self.subTest(name):
                stem = self.draw(name)
                self.check_png(stem.with_suffix(".png").read_bytes())
                self.check_svg(stem.with_suffix(".svg"))
                self.check_pdf(stem.with_suffix(".pdf"))
                record = json.loads(stem.with_suffix(".json").read_text())
                self.assertNotRegex(record["caption"] + record["alt"], r"\[\[|\?")

    def test_text_fits_at_the_smallest_size(self):
        for name in NAMES:
            with self.subTest(name):
                refusal = self.mcsa("figure", name, "--size", "1x1", status=2).stderr
                size = re.search(r"from (\S+)", refusal)[1]
                stem = self.draw(name, "--size", size, "--format", "pdf")
                self.assertEqual(clashes(stem.with_suffix(".pdf")), [])

    def test_text_fits_when_the_panels_are_stacked(self):
        for name in NAMES:
            with self.subTest(name):
                pdf = self.draw(name, "--stack", "--format", "pdf").with_suffix(".pdf")
                self.assertRegex(output_of("pdfinfo", pdf), r"Page size: +288 x")
                self.assertEqual(clashes(pdf), [])

    def test_tags_part_where_curves_meet(self):
        for name, *options in [("fig-2-1", "gamma2=0.9", "detailed=1"), ("fig-2-2", "sigma=0"),
                               ("fig-2-2", "start=1e6"), ("fig-2-2", "start=-1e15"),
                               ("fig-2-2", "mu=52000.5"), ("fig-2-2", "detailed=1"),
                               ("epsilon-cost", "epsilon1=0", "epsilon2=0", "epsilon_max=0.01")]:
            with self.subTest(name, options=options):
                stem = self.draw(name, *options, "--format", "pdf")
                self.assertEqual(clashes(stem.with_suffix(".pdf")), [])

    def test_the_overlap_test_can_fail(self):
        pdf = self.folder / "crowded.pdf"
        output_of("gnuplot", "-d", "-e", f"set terminal pdfcairo; set output '{pdf}'; "
                  "set label 'first' at 0, 0; set label 'second' at 0, 0.2; plot x")
        self.assertEqual([sorted(pair) for pair in clashes(pdf)], [["first", "second"]])

#include "plot/gnuplot.h"

#include <string.h>

#include "io/file.h"
#include "io/number.h"
#include "io/output.h"

/* gnuplot sizes an SVG in pixels, names one font, adds tooltips, and lets "]]>" through, which XML
 * forbids. A reader may lack the font: Arial and Helvetica have the widths of the usual one. */
static void finish_svg(const char *svg, size_t size, mcsa_canvas canvas, FILE *out)
{
    for (const char *c = svg; c < svg + size; c++) {
        if (strncmp(c, "\n width=", 8) == 0) {
            fprintf(out, "\n width=\"%sin\" height=\"%sin\"", mcsa_rounded(canvas.width, 6).text,
                    mcsa_rounded(canvas.height, 6).text);
            c += strcspn(c + 1, "\n");
        } else if (strncmp(c, "<title>", 7) == 0) {
            c += strcspn(c + 1, "\n");
        } else if (strncmp(c, "</defs>", 7) == 0) {
            fprintf(out,
                    "<style>#gnuplot_canvas text, #gnuplot_canvas tspan "
                    "{ font-family: '%s', Arial, Helvetica, sans-serif }</style>\n<",
                    canvas.font);
        } else if (strncmp(c, "]>", 2) == 0) {
            fputs("&#93;", out);
        } else {
            putc_unlocked(*c, out);
        }
    }
}

/* After the header comes a chunk that says 11,811 dots a metre, which is 300 an inch. */
static void finish_png(const char *png, size_t size, mcsa_canvas canvas, FILE *out)
{
    static const char resolution[] = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";
    size_t header = mcsa_min(33, size);
    (void)canvas;
    fwrite(png, 1, header, out);
    fwrite(resolution, 1, sizeof resolution - 1, out);
    fwrite(png + header, 1, size - header, out);
}

typedef struct {
    const char *name, *ending; /* a whole file has `ending` among its last bytes */
    void (*finish)(const char *bytes, size_t size, mcsa_canvas canvas, FILE *out);
} kind;

static const kind kinds[] = {
    {"svg", "</svg>", finish_svg}, {"png", "IEND", finish_png}, {"pdf", "%%EOF", NULL}};

static mcsa_status kind_of(const char *path, const kind **found)
{
    const char *dot = strrchr(path, '.');
    for (*found = kinds; dot && *found < kinds + MCSA_COUNT(kinds); ++*found)
        if (strcasecmp(dot + 1, (*found)->name) == 0)
            return mcsa_ok();
    return mcsa_bad_input("cannot draw '%s': a picture's name ends in .svg, .png or .pdf", path);
}

mcsa_status mcsa_picture_format(const char *path, const char **format)
{
    const kind *found;
    MCSA_TRY(kind_of(path, &found));
    *format = found->name;
    return mcsa_ok();
}

mcsa_status mcsa_picture_finish(mcsa_arena *arena, const char *path, mcsa_canvas canvas,
                                FILE **draft)
{
    enum { TAIL = 16 };
    const kind *format;
    MCSA_TRY(kind_of(path, &format));
    mcsa_bytes drawn;
    MCSA_TRY(mcsa_read_whole(arena, *draft, path, &drawn));
    /* gnuplot exits 0 on a full disk. */
    if (drawn.length < TAIL ||
        !memmem(drawn.at + drawn.length - TAIL, TAIL, format->ending, strlen(format->ending)))
        return mcsa_failure("gnuplot left %s unfinished; is the disk full?", path);
    if (format->finish) {
        MCSA_TRY(mcsa_draft_open(arena, draft));
        format->finish(drawn.at, drawn.length, canvas, *draft);
    }
    return mcsa_ok();
}

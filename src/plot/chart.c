#include "plot/chart.h"

#include <math.h>
#include <string.h>

#include "io/number.h"
#include "io/output.h"
#include "io/terminal.h"

enum { LONGEST_TITLE = 90, LONGEST_LABEL = 60, LONGEST_IN_KEY = 36, LONGEST_CATEGORY = 18 };
enum { MOST_CATEGORIES = 32, LETTERS_ACROSS = 80, USUAL_TICKS = 8, FEW_TICKS = 4 };

/* gnuplot's arithmetic on a range overflows long before a double does. */
static const double farthest = 1e150;

static bool drawable(mcsa_axis axis, double value)
{
    return fabs(value) <= farthest && (!axis.log || value >= 1 / farthest);
}

typedef struct {
    double x, y, low, high;
} point;

/* Whether point i can be drawn. Each mark is treated as a y with a low and a high. */
static bool point_at(const mcsa_chart *chart, const mcsa_series *series, size_t i, point *p)
{
    p->x = series->x ? series->x[i] : (double)i;
    p->y = series->mark == MCSA_MARK_BAND ? series->high[i] : series->y[i];
    p->low = series->low && !isnan(series->low[i]) ? series->low[i] : p->y;
    p->high = series->high && !isnan(series->high[i]) ? series->high[i] : p->y;
    return drawable(chart->y, p->y) &&
           (series->mark == MCSA_MARK_REFERENCE || drawable(chart->x, p->x));
}

static size_t length_of(const mcsa_series *series)
{
    return series->mark == MCSA_MARK_REFERENCE ? 1 : series->count;
}

static void include(mcsa_axis *axis, double value)
{
    if (drawable(*axis, value)) {
        axis->low = fmin(axis->low, value);
        axis->high = fmax(axis->high, value);
    }
}

/* The given range, or else the data's with a margin. It is never empty. */
static mcsa_axis settled(mcsa_axis given, mcsa_axis data, double margin)
{
    if (given.low < given.high && drawable(given, given.low) && drawable(given, given.high))
        return given;
    if (isnan(data.low))
        data.low = data.high = 1;
    double low = data.log ? log10(data.low) : data.low;
    double high = data.log ? log10(data.high) : data.high;
    double size = fmax(fabs(low), fabs(high)), pad = margin * (high - low);
    if (data.log && high - low < 1)
        pad = (1.1 - (high - low)) / 2;
    else if (high - low <= 1e-5 * size + 1 / farthest)
        pad = size > 1 / farthest ? 0.1 * size : 1;
    data.low = data.log ? pow(10, low - pad) : low - pad;
    data.high = data.log ? pow(10, high + pad) : high + pad;
    return data;
}

static void fit_axes(mcsa_chart *chart)
{
    mcsa_axis x = chart->x, y = chart->y;
    x.low = x.high = y.low = y.high = NAN;
    double x_margin = 0;
    /* Sample paths set the height only when nothing else does. */
    for (int paths = 0; paths <= 1; paths++) {
        bool sets_height = isnan(y.low);
        for (size_t s = 0; s < chart->series_count; s++) {
            const mcsa_series *series = &chart->series[s];
            x_margin = series->mark == MCSA_MARK_POINTS ? 0.03 : x_margin;
            point p;
            for (size_t i = 0; i < length_of(series); i++) {
                if ((series->mark == MCSA_MARK_PATH) != paths || !point_at(chart, series, i, &p))
                    continue;
                include(&x, series->mark == MCSA_MARK_REFERENCE ? NAN : p.x);
                include(&y, sets_height ? p.y : NAN);
                include(&y, sets_height ? p.low : NAN);
                include(&y, sets_height ? p.high : NAN);
            }
        }
    }
    if (chart->category_count > 0) {
        include(&x, -0.5);
        include(&x, (double)chart->category_count - 0.5);
    }
    chart->x = settled(chart->x, x, chart->category_count > 0 ? 0 : x_margin);
    chart->y = settled(chart->y, y, 0.05);
}

/* The least of 1, 2 and 5 times a power of ten that is no smaller. */
static double round_interval(double least)
{
    double unit = pow(10, floor(log10(least)));
    return unit * (least > 5 * unit ? 10 : least > 2 * unit ? 5 : least > unit ? 2 : 1);
}

static void write_axis(mcsa_arena *arena, FILE *script, char name, mcsa_axis axis, size_t ticks)
{
    mcsa_digits low = mcsa_in_full(axis.low), high = mcsa_in_full(axis.high);
    if (axis.log)
        fprintf(script, "eval log_axis('%c', %s, %s, %zu)\n", name, low.text, high.text, ticks);
    else
        fprintf(script, "eval linear_axis('%c', %s, %s)\n", name, low.text, high.text);
    if (!axis.log && ticks < USUAL_TICKS)
        fprintf(script, "set %ctics %s\n", name,
                mcsa_rounded(round_interval((axis.high - axis.low) / (double)(ticks + 1)), 3).text);
    fprintf(script, "set %clabel %s noenhanced\n", name,
            mcsa_gnuplot_label(arena, axis.label, LONGEST_LABEL));
}

/* The length of the longest category's name if they must stand on end, or 0 if they fit in a row.
 */
static size_t standing_length(const mcsa_chart *chart)
{
    size_t longest = 0;
    for (size_t i = 0; i < chart->category_count; i++)
        longest = mcsa_max(longest, mcsa_text_width(chart->categories[i]));
    longest = mcsa_min(longest, LONGEST_CATEGORY);
    return (longest + 3) * chart->category_count > LETTERS_ACROSS ? longest : 0;
}

static void write_categories(mcsa_arena *arena, FILE *script, const mcsa_chart *chart)
{
    size_t stride = 1 + (chart->category_count - 1) / MOST_CATEGORIES;
    fprintf(script, "set xtics %s noenhanced (",
            standing_length(chart) ? "rotate by 90 right" : "");
    /* A tick's label is a format, so it would read a % sign. */
    for (size_t i = 0; i < chart->category_count; i += stride)
        fprintf(script, "%sliteral(%s) %zu", i ? ", " : "",
                mcsa_gnuplot_label(arena, chart->categories[i], LONGEST_CATEGORY), i);
    fputs(")\n", script);
}

/* Keeps a far point near enough for gnuplot's clipping, which works in whole pixels. */
static mcsa_digits near_frame(mcsa_axis axis, double value)
{
    double reach = 100 * (axis.high - axis.low);
    double least = axis.log ? axis.low / 100 : axis.low - reach;
    return mcsa_rounded(fmin(fmax(value, least), axis.high + reach), 12);
}

/* Writes the data block $s<number>, and returns how many points it holds. */
static size_t write_points(FILE *script, const mcsa_chart *chart, size_t number)
{
    const mcsa_series *series = &chart->series[number];
    size_t written = 0;
    fprintf(script, "$s%zu << END\n", number);
    for (size_t i = 0; i < length_of(series); i++) {
        point p;
        if (!point_at(chart, series, i, &p))
            continue;
        bool level = series->mark == MCSA_MARK_REFERENCE;
        for (int end = 0; end <= level; end++, written++)
            fprintf(script, "%s,%s,%s,%s\n",
                    mcsa_rounded(!level ? p.x : (end ? chart->x.high : chart->x.low), 15).text,
                    near_frame(chart->y, p.y).text, near_frame(chart->y, p.low).text,
                    near_frame(chart->y, p.high).text);
    }
    fputs("END\n", script);
    return written;
}

static const char *manner(mcsa_arena *arena, const mcsa_series *series, size_t points, bool inner)
{
    unsigned style = series->style % 6 + 1;
    if (series->mark == MCSA_MARK_BAND)
        return mcsa_format(arena, "1:3:4 with filledcurves ls %u fs transparent solid %s", style,
                           inner ? "0.28" : "0.15");
    if (series->mark == MCSA_MARK_PATH)
        return mcsa_format(arena, "1:2 with lines lc rgb faint(%u) lw THIN", style);
    if (series->mark == MCSA_MARK_REFERENCE)
        return "1:2 with lines ls REFERENCE";
    if (series->mark == MCSA_MARK_POINTS && series->low)
        return mcsa_format(arena, "1:2:3:4 with yerrorbars ls %u dt solid lw 0.8", style);
    bool joined = series->mark == MCSA_MARK_LINE && points > 1;
    return mcsa_format(arena, "1:2 with %s ls %u", joined ? "lines" : "points", style);
}

/* How much a chart has room for. */
typedef struct {
    size_t title_length, ticks;
} room;

static void write_chart(mcsa_arena *arena, FILE *script, mcsa_chart chart, room space)
{
    fit_axes(&chart);
    fprintf(script, "set title %s noenhanced\n",
            mcsa_gnuplot_label(arena, chart.title, space.title_length));
    write_axis(arena, script, 'x', chart.x, space.ticks);
    write_axis(arena, script, 'y', chart.y, space.ticks);
    if (chart.category_count > 0)
        write_categories(arena, script, &chart);
    const char *curves = "";
    for (size_t s = 0; s < chart.series_count; s++) {
        size_t points = write_points(script, &chart, s);
        bool inner = s > 0 && chart.series[s - 1].mark == MCSA_MARK_BAND;
        if (points > 0)
            curves = mcsa_format(arena, "%s%s $s%zu using %s title %s", curves, *curves ? "," : "",
                                 s, manner(arena, &chart.series[s], points, inner),
                                 mcsa_gnuplot_label(arena, chart.series[s].label, LONGEST_IN_KEY));
    }
    if (*curves)
        fprintf(script, "plot %s\n", curves);
    else
        fputs("set label 1 'no finite value to draw' at graph 0.5, 0.5 center\n"
              "plot -1e300 notitle\nunset label 1\n",
              script);
}

mcsa_status mcsa_charts_save(size_t count, const mcsa_chart *charts, const char *path)
{
    return mcsa_charts_save_at_width(count, charts, MCSA_PAGE_WIDTH, path);
}

mcsa_status mcsa_charts_save_at_width(size_t count, const mcsa_chart *charts, double width,
                                      const char *path)
{
    MCSA_SCRATCH(scratch);
    FILE *script;
    MCSA_TRY(mcsa_draft_open(&scratch, &script));
    fprintf(script,
            "set key below Left reverse noenhanced height 0.6\nset multiplot layout %zu, 1\n",
            count);
    if (count > 1)
        fputs("set lmargin 11\n", script);
    mcsa_canvas canvas = {.width = width, .height = 1.7};
    room space = {(size_t)lround(LONGEST_TITLE * width / MCSA_PAGE_WIDTH), USUAL_TICKS};
    for (size_t i = 0; i < count; i++) {
        write_chart(&scratch, script, charts[i], space);
        canvas.height += 2.7 + 0.08 * (double)standing_length(&charts[i]);
    }
    fputs("unset multiplot\n", script);
    MCSA_TRY(mcsa_arena_status(&scratch));
    return mcsa_gnuplot_draw(script, canvas, 1, &path);
}

/* In inches. */
static const double TEXT_LINE = 0.18, KEY_HEIGHT = 0.55;
static const double PANEL_LEFT = 0.68, PANEL_RIGHT = 0.14, PANEL_ABOVE = 0.3, PANEL_BELOW = 0.25;

static bool last_point(const mcsa_chart *chart, const mcsa_series *series, point *p)
{
    for (size_t i = series->count; series->label && i-- > 0;)
        if (point_at(chart, series, i, p))
            return true;
    return false;
}

/* Fills the arrays of figures/tags.gp, and gives the length of the longest line of a name. A bar
 * would start a second line there, so a name gets one only in place of a comma. */
static size_t write_tags(mcsa_arena *arena, FILE *script, const mcsa_chart *chart, size_t letters)
{
    const char *heights = "", *texts = "", *styles = "";
    size_t count = 0, longest = 0;
    for (const mcsa_series *series = chart->series; series < chart->series + chart->series_count;
         series++) {
        point end;
        if (!last_point(chart, series, &end))
            continue;
        char *text = (char *)mcsa_format(arena, "%s", series->label), *comma = strstr(text, ", ");
        for (char *bar = text; (bar = strchr(bar, '|'));)
            *bar = '!';
        size_t length = mcsa_text_width(text);
        if (length > letters && comma) {
            *comma = '\0';
            length = mcsa_max(mcsa_text_width(text), mcsa_text_width(comma + 2));
            text = (char *)mcsa_format(arena, "%s|%s", text, comma + 2);
        }
        const char *between = count++ ? ", " : "";
        double low = chart->y.low, high = chart->y.high;
        double height =
            chart->y.log ? log(end.y / low) / log(high / low) : (end.y - low) / (high - low);
        heights = mcsa_format(arena, "%s%s%.4f", heights, between, fmin(1, fmax(0, height)));
        texts = mcsa_format(arena, "%s%s%s", texts, between,
                            mcsa_gnuplot_label(arena, text, LONGEST_LABEL));
        styles = mcsa_format(arena, "%s%s%u", styles, between, series->style % 6 + 1);
        longest = mcsa_max(longest, length);
    }
    if (count > 0)
        fprintf(
            script,
            "array TAG_Y[%zu] = [%s]\narray TAG_TEXT[%zu] = [%s]\narray TAG_STYLE[%zu] = [%s]\n",
            count, heights, count, texts, count, styles);
    return longest;
}

static void write_margin(FILE *script, char side, double inches, const char *page)
{
    fprintf(script, "set %cmargin at screen 1.*%s/%s\n", side, mcsa_rounded(inches, 6).text, page);
}

mcsa_status mcsa_labelled_chart_save(mcsa_chart chart, mcsa_canvas canvas, const char *path)
{
    static const double LETTER = 0.076, LEADER = 0.28, LEFT = 0.9, BELOW = 0.52;
    MCSA_SCRATCH(scratch);
    FILE *script;
    MCSA_TRY(mcsa_draft_open(&scratch, &script));
    mcsa_axis given = chart.y;
    fit_axes(&chart);
    /* A positive curve that comes near 0 is shown from 0, so that heights compare. */
    double least = chart.y.low + (chart.y.high - chart.y.low) / 22;
    if (!given.log && given.low == given.high && least >= 0 && least < chart.y.high / 3)
        chart.y.low = 0;
    size_t longest = write_tags(&scratch, script, &chart, (size_t)(canvas.width / 4 / LETTER));
    double right = canvas.width - fmin(LEADER + LETTER * (double)longest, canvas.width / 2);
    double top = canvas.height - (chart.title ? PANEL_ABOVE + TEXT_LINE / 2 : TEXT_LINE);
    write_margin(script, 'l', LEFT, "WIDTH");
    write_margin(script, 'r', right, "WIDTH");
    write_margin(script, 'b', BELOW, "HEIGHT");
    write_margin(script, 't', top, "HEIGHT");
    if (longest > 0)
        fprintf(script,
                "PANEL_WIDTH = %.3f; PANEL_HEIGHT = %.3f; height_of(y) = y\n"
                "least(a, b) = a < b ? a : b; most(a, b) = a > b ? a : b\n"
                "load FOLDER.'tags.gp'\n"
                "do for [i = 1:|TAG_Y| + (sum [j = 1:|TAG_Y|] strstrt(TAG_TEXT[j], '|') > 0)] "
                "{ set label i noenhanced }\n",
                right - LEFT, top - BELOW);
    fputs("set title offset 0, -0.5\n", script);
    bool narrow = right - LEFT < MCSA_NARROW_WIDTH * 0.75;
    write_chart(&scratch, script, chart,
                (room){(size_t)(canvas.width / LETTER), narrow ? FEW_TICKS : USUAL_TICKS});
    MCSA_TRY(mcsa_arena_status(&scratch));
    return mcsa_gnuplot_draw(script, canvas, 1, &path);
}

/* Where to end a line of at most LETTERS_ACROSS bytes: before a sign or a space if it can. */
static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\n");
    if (length <= LETTERS_ACROSS)
        return length;
    for (length = LETTERS_ACROSS; length > LETTERS_ACROSS / 2; length--)
        if (strchr(" +-", text[length]))
            return length;
    for (length = LETTERS_ACROSS; ((unsigned char)text[length] & 0xc0) == 0x80 && length > 1;)
        length--;
    return length;
}

/* Defines the labels of the title, from the top of the page down, and returns how many. */
static size_t write_page_title(mcsa_arena *arena, FILE *script, const char *text)
{
    enum { MOST_WRAPS = 3, MOST_LINES = 6 };
    size_t lines = 0;
    for (size_t wraps = 1; *text && lines < MOST_LINES; lines++) {
        size_t length = wraps < MOST_WRAPS ? line_length(text) : strcspn(text, "\n");
        const char *line = mcsa_format(arena, "%.*s", (int)length, text);
        fprintf(script, "set label %s at screen 0.5, 1 - %s/HEIGHT center noenhanced\n",
                mcsa_gnuplot_label(arena, line, LETTERS_ACROSS),
                mcsa_rounded(TEXT_LINE * (double)(lines + 1), 6).text);
        text += length;
        wraps = *text == '\n' ? 1 : wraps + 1;
        text += *text == '\n';
    }
    return lines;
}

mcsa_status mcsa_panels_save(const char *title, size_t count, const mcsa_chart *charts,
                             const char *path)
{
    static const double heights[] = {2.5, 2.1, 1.55};
    MCSA_SCRATCH(scratch);
    FILE *script;
    MCSA_TRY(mcsa_draft_open(&scratch, &script));
    size_t across = count <= 2 ? 1 : count <= 6 ? 2 : 3, down = (count + across - 1) / across;
    double width = MCSA_PAGE_WIDTH / (double)across,
           height = count == 1 ? 3.5 : heights[across - 1];
    room space = {LETTERS_ACROSS / across - 4, across == 1 ? USUAL_TICKS : FEW_TICKS};
    fputs(
        "set multiplot\nset title offset 0, -0.7\nset key at screen 0.5, 0.2/HEIGHT center center "
        "vertical maxrows 1 Left reverse noenhanced samplen 1.5 width 0\n",
        script);
    size_t title_lines = write_page_title(&scratch, script, title);
    for (size_t i = 0; i < count; i++) {
        size_t column = i % across, rows_below = down - 1 - i / across;
        double left = width * (double)column, bottom = KEY_HEIGHT + height * (double)rows_below;
        write_margin(script, 'l', left + PANEL_LEFT, "WIDTH");
        write_margin(script, 'r', left + width - PANEL_RIGHT, "WIDTH");
        write_margin(script, 'b', bottom + PANEL_BELOW, "HEIGHT");
        write_margin(script, 't', bottom + height - PANEL_ABOVE, "HEIGHT");
        mcsa_chart chart = charts[i];
        chart.x.label = i + across >= count ? chart.x.label : NULL;
        write_chart(&scratch, script, chart, space);
        fputs("unset label\n", script);
    }
    fputs("unset multiplot\n", script);
    MCSA_TRY(mcsa_arena_status(&scratch));
    mcsa_canvas canvas = {.width = MCSA_PAGE_WIDTH, .height = KEY_HEIGHT + height * (double)down};
    canvas.height += TEXT_LINE * ((double)title_lines + 0.5);
    return mcsa_gnuplot_draw(script, canvas, 1, &path);
}

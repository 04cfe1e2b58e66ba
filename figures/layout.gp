# Panels and direct labels, placed in inches so that every format lays out alike. A figure's script
# starts with this loaded, its table in DATA, and its keys and results as variables. So are
# the author's choices: STACKED, and the first OWN_TITLES of TITLE and OWN_COLOURS of COLOUR.

# A script may change these before its first panel. The margins are those of each panel.
COLUMNS = 1; ROWS = 1
STACKED_COLUMNS = 1
LEFT = 0.68; RIGHT = 0.15; ABOVE = 0.34; BELOW = 0.48
FOOT = 0 # more room under the last row
# Widens a margin that holds text, when the font is not the one it was measured in.
room(inches) = inches * (FONT eq 'Liberation Sans' ? 1 : 1.2)

do for [i = 1:OWN_COLOURS] { set style line i lc rgb COLOUR[i] }
# The colour of curve i, where a figure prefers another to COLOUR[i].
colour(i, usual) = i <= OWN_COLOURS ? COLOUR[i] : usual
# A colour mixed with white, of which `share` is left.
tint(rgb, share) = int(sum [byte = 0:2] 256**byte * int(255.5 - share*(255 - (rgb >> 8*byte & 255))))

# Use as: load panel(1, 'heading', 'x label', 'y label'). Panels count from 1, row by row.
panel(place, heading, x, y) = (PLACE = place - 1, HEADING = heading, X_LABEL = x, Y_LABEL = y, \
                               FOLDER.'panel.gp')
TAGS = FOLDER.'tags.gp'

# Use as: eval legend(x, y, 2, 'name'). It names the curve of style 2 inside a panel, beside a sample
# of its line that starts x inches from the left and y from the top. The name has the curve's colour.
LINE = 0.19
legend(x, y, style, text) = (level = 1 - y/PANEL_HEIGHT, \
    sprintf("set arrow from graph %f, %f rto graph %f, 0 nohead ls %d; ", \
            x/PANEL_WIDTH, level, 0.2/PANEL_WIDTH, style). \
    sprintf("set label '%s' at graph %f, %f textcolor ls %d", text, (x + 0.26)/PANEL_WIDTH, level, style))

# Both pass on a missing value in `a`.
least(a, b) = a > b ? b : a
most(a, b) = a < b ? b : a

# Use as: eval y_axis('log', 0.01, 100). It also defines height_of(y), from 0 to 1, for the tags.
tick_count(axis) = most(3., least(8.5, axis eq 'x' ? PANEL_WIDTH / 0.4 : PANEL_HEIGHT / 0.23))
round_step(x) = (unit = 10.**floor(log10(x)), unit * (x > 5*unit ? 10 : x > 2*unit ? 5 : x > unit ? 2 : 1))
# A round step is less than 2.5 times the one asked for, so a fifth of the range gives two ticks.
tick_step(low, high, count) = (gap = round_step((high - low) / count), \
    floor(high/gap) > ceil(low/gap) ? gap : round_step((high - low) / 5.))
any_axis(axis, scale, low, high) = scale eq 'log' ? log_axis(axis, low, high, tick_count(axis)) \
    : linear_axis(axis, low, high). \
      sprintf('; set %stics %e', axis, tick_step(low, high, tick_count(axis)))
x_axis(scale, low, high) = any_axis('x', scale, low, high)
y_axis(scale, low, high) = any_axis('y', scale, low, high).'; height_of(y) = '.(scale eq 'log' \
    ? sprintf('log(most(y, 1e-300) / %.17e) / %.17e', low, log(1.*high/low)) \
    : sprintf('(y - %.17e) / %.17e', low, high - low))

# A left margin with room for the tick labels of a linear axis.
characters(y, step) = most(strlen(sprintf('%g', floor(y/step) * step)), \
                           strlen(sprintf('%g', (floor(y/step) + 1) * step)))
left_for(low, high) = (tick = round_step((high - low) / 8.5), \
    0.42 + room(0.08) * most(characters(low, tick), characters(high, tick)))

# Use as: eval extent('a b'). It sets LOW and HIGH to the extremes of those columns.
extent(columns) = "LOW = 1e308; HIGH = -1e308; unset logscale; do for [name in '".columns."'] { ". \
    "stats [*:*][*:*] DATA using (column(name)) name 'COLUMN' nooutput; ". \
    "LOW = least(LOW, COLUMN_min); HIGH = most(HIGH, COLUMN_max) }"
# The names of a bundle's columns: 'a_1 a_2 ' for bundle('a', 2).
bundle(stem, count) = count == 0 ? '' : bundle(stem, count - 1).stem.'_'.count.' '

# Text: a variable in italics, and numbers as they would be printed.
it(s) = '{/:Italic '.s.'}'
bold(s) = '{/:Bold '.s.'}'
number(x) = x != 0 && (abs(x) < 1e-3 || abs(x) >= 1e5) ? gprintf('%.1t × 10^{%T}', x) \
    : gprintf(abs(x) < 100 ? '%.3g' : '%.0f', x)
typed(x) = gprintf('%.4g', x)

set multiplot

# The style of every figure and chart. The program sets FORMAT, WIDTH and HEIGHT (in inches), FONT
# and FOLDER (where this file is) before loading it.

# Sizes mean points in all three formats. Text is 10 pt, which makes subscripts 8 pt.
set encoding utf8
face = FONT.',10'
if (FORMAT eq 'svg') {
    set terminal svg size floor(72*WIDTH + 0.5), floor(72*HEIGHT + 0.5) font face enhanced rounded \
        background 'white'
}
if (FORMAT eq 'png') {
    set terminal pngcairo size floor(300*WIDTH + 0.5), floor(300*HEIGHT + 0.5) font face enhanced \
        rounded fontscale 300/96. linewidth 300/72. pointscale 300/72.
}
if (FORMAT eq 'pdf') {
    set terminal pdfcairo size WIDTH, HEIGHT font face enhanced rounded fontscale 72/96. linewidth 2
}
# The unit of a dash pattern that makes one point, on a line of this width.
dash(width) = FORMAT eq 'svg' ? 2./width : FORMAT eq 'png' || width > 1 ? 3.6/width : 3.6
set minussign
set datafile separator comma

# Okabe and Ito's colours, which colour-blind readers can tell apart. Each also has its own
# lightness, dashes and point shape, for printing in grey.
INK = 0x222222; GREY = 0x6b6b6b; PALE = 0xe6e6e6
BLUE = 0x0072b2; VERMILION = 0xd55e00; GREEN = 0x009e73; ORANGE = 0xe69f00; SKY = 0x56b4e9
PURPLE = 0xcc79a7
array COLOUR[6] = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY]
faint(i) = COLOUR[i] + 0x80000000
THIN = 0.45; DOT = 0.45
u = dash(1.4)
set style line 1 lc rgb COLOUR[1] lw 1.4 pt 7 ps DOT
set style line 2 lc rgb COLOUR[2] lw 1.4 pt 6 ps 1.7*DOT dt (4*u, 3*u)
set style line 3 lc rgb COLOUR[3] lw 1.4 pt 9 ps 1.2*DOT dt (0.5*u, 2.8*u)
set style line 4 lc rgb COLOUR[4] lw 1.4 pt 13 ps 1.2*DOT dt (6*u, 3*u, 0.5*u, 3*u)
set style line 5 lc rgb COLOUR[5] lw 1.4 pt 5 ps DOT dt (9*u, 3*u)
set style line 6 lc rgb COLOUR[6] lw 1.4 pt 4 ps DOT dt (2*u, 3*u)
REFERENCE = 7
set style line REFERENCE lc rgb INK lw 0.7 dt (3.5*dash(0.7), 2.8*dash(0.7))
set style fill solid noborder
set errorbars 0

set border 3 front lc rgb GREY lw 0.6
set tics out nomirror scale 0.5, 0.25 textcolor rgb INK
set xtics offset 0, (FORMAT eq 'svg' ? 0.4 : 0.25)
set ytics offset (FORMAT eq 'svg' ? 0.7 : 0.4), 0
set grid ytics back lt 1 lc rgb PALE lw 0.4
set title textcolor rgb INK
set xlabel textcolor rgb INK offset 0, (FORMAT eq 'svg' ? 0.9 : 0.5)
set ylabel textcolor rgb INK
set key textcolor rgb INK samplen 2.5 spacing (FORMAT eq 'svg' ? 0.9 : 1.15)
unset key
set clip two

# Use as: eval linear_axis('x', 0, 5), or eval log_axis('y', 1e-9, 1, 8) for about 8 ticks. Those are
# listed one by one, since gnuplot takes minutes over a tick interval of many decades. An axis
# too short to hold two powers of ten has a tick between them as well.
axis_with(axis, low, high, format) = sprintf("set %srange [%.17e:%.17e]; ", axis, low, high). \
    sprintf("set %stics autofreq norotate %s enhanced format '%s'", axis, \
            axis eq 'x' ? 'center' : 'right', format)
linear_axis(axis, low, high) = 'unset logscale '.axis.'; '.axis_with(axis, low, high, '%h')
log_axis(axis, low, high, count) = (decades = ceil((log10(high) - log10(low)) / count), \
    short = ceil(log10(low)) >= floor(log10(high)), \
    axis_with(axis, low, high, short ? '%h' : '10^{%T}').'; set logscale '.axis. \
    '; set '.axis.'tics (); '. \
    sprintf('set for [power = %d:%d:%d] %stics add (10.**power%s)', \
            decades * floor(log10(low) / decades), ceil(log10(high)), decades, axis, \
            short ? ', 3*10.**power' : ''))
unset mxtics; unset mytics

# A text with its % signs doubled, for use where gnuplot expects a format.
literal(s) = strstrt(s, '%') ? s[:strstrt(s, '%')].'%'.literal(s[strstrt(s, '%') + 1:]) : s

COLUMNS = 2
ways = 'full batch single'
set style line 1 lc rgb colour(1, INK) lw 1.2 dt (3*dash(1.2), 2.5*dash(1.2)) pt 9 ps 1.1*DOT
set style line 2 lc rgb colour(2, BLUE) lw 1.6 dt solid pt 7 ps DOT
set style line 3 lc rgb colour(3, ORANGE) lw 0.9 dt solid pt 6 ps 1.5*DOT

LEFT = 0.5; RIGHT = 0.2
load panel(1, bold('Paths').' to the centre of a cloud', 'first coordinate of '.it('w'), 'second coordinate')
# One scale on both axes.
side = least(PANEL_WIDTH, PANEL_HEIGHT)
eval x_axis('linear', -0.25 - 1.45*PANEL_WIDTH/side, -0.25 + 1.45*PANEL_WIDTH/side)
eval y_axis('linear', 0.25 - 1.45*PANEL_HEIGHT/side, 0.25 + 1.45*PANEL_HEIGHT/side)
set xtics 1; set ytics 1; unset grid
set label 'start' at -1.38, 1.6 textcolor rgb GREY
plot for [i = 1:5] [t = 0:2*pi] '+' using (centre_x + 0.45*i*cos(t)):(centre_y + 0.45*i*sin(t)) \
         with lines lc rgb PALE lw 0.6, \
     DATA using 'point_x':'point_y' with points pt 7 ps 0.45*DOT lc rgb 0xb0b0b0, \
     for [i = 3:1:-1] DATA using 'x_'.word(ways, i):'y_'.word(ways, i) with lines ls i, \
     '+' using (centre_x):(centre_y) every ::0::0 with points pt 1 ps 2*DOT lc rgb INK

LEFT = 0.64; RIGHT = room(1.05)
load panel(2, bold('Noise takes over').' near the centre', 'step '.it('k'), 'mean square error')
eval extent('exact_square_full exact_square_single square_single square_batch')
eval x_axis('log', 1, K)
# More than a decade, so that there are two ticks to read it by.
eval y_axis('log', least(LOW / 2, HIGH / 5.1), 2*HIGH)
set grid ytics
array TAG_Y[3] = [end_full, end_batch, end_single]
array TAG_STYLE[3] = [1, 2, 3]
array TAG_TEXT[3] = ['exact|gradient', 'batch of '.batch, 'one sample']
load TAGS
plot for [i = 1:3] DATA using 'k':'exact_square_'.word(ways, i) with lines ls i, \
     for [i = 1:3] DATA using 'k':'square_'.word(ways, i) with points ls i

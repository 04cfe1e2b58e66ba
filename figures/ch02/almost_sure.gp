COLUMNS = 2; ROWS = 2; LEFT = 0.64; RIGHT = room(0.72); ABOVE = 0.4
twins = 'gaussian spike'
k = it('k'); n = it('n')

eval extent(bundle('gaussian', shown).bundle('spike', shown))
top = 1.1*most(1, most(HIGH, -LOW))
do for [twin = 1:2] {
    load panel(twin, twin == 1 ? bold('Normal noise:').' paths settle' : bold('Spike noise:').' jumps never stop', \
               'step '.k, 'extremes of Δ_{'.k.'}')
    eval x_axis('log', 1, K)
    eval y_axis('linear', -top, top)
    set object rectangle from graph 0, first -radius to graph 1, first radius behind \
        fc rgb PALE fs solid noborder
    array TAG_Y[1] = [radius]
    array TAG_STYLE[1] = [REFERENCE]
    array TAG_TEXT[1] = ['tube|±'.typed(radius)]
    load TAGS
    plot for [i = 1:shown] DATA using 'k':word(twins, twin).'_'.i \
        with lines lc rgb faint(twin) lw 1.5*THIN
}

array TAG_STYLE[2] = [1, 2]
array TAG_TEXT[2] = ['normal', 'spike']

above_zero(y) = y > 0 ? y : NaN
unset logscale
stats [*:*][*:*] DATA using (above_zero(column('exact_square'))) name 'EXACT' nooutput
stats [*:*][*:*] DATA using (above_zero(column('square_gaussian'))):(above_zero(column('square_spike'))) \
    name 'DOT' nooutput
load panel(3, bold('The mean square').' is the same', 'step '.k, 'mean square error')
eval x_axis('log', 1, K)
eval y_axis('log', least(0.15 / sqrt(K), least(DOT_min_x, DOT_min_y) / 1.2), \
            most(2, 1.2 * most(DOT_max_x, DOT_max_y)))
array TAG_Y[2] = [EXACT_min, EXACT_min]
load TAGS
plot DATA using 'k_square':(above_zero(column('exact_square'))) with lines ls REFERENCE, \
     for [twin = 1:2] DATA using 'k_square':(most(column('square_'.word(twins, twin)), 1e-99)) \
         with points ls twin

load panel(4, bold('The chance of leaving').' differs', \
           'window from '.n.' to 10'.n, 'share that leave')
eval x_axis('log', 1, K / 10)
eval y_axis('linear', -0.04, 1.04)
array TAG_Y[2] = [last_leaving_gaussian / 100, last_leaving_spike / 100]
load TAGS
plot for [twin = 1:2] DATA using 'n':'leaving_'.word(twins, twin) with linespoints ls twin

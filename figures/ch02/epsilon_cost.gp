COLUMNS = 2; RIGHT = room(0.95)
epsilon = it('ε')

eval extent('exact_best exact_softened estimate')
pad = 0.04*(HIGH - LOW)
LEFT = left_for(LOW - pad, HIGH + pad)
load panel(1, bold('Exploring costs value'), epsilon, 'average value')
eval x_axis('linear', 0, epsilon_max)
eval y_axis('linear', LOW - pad, HIGH + pad)
array TAG_Y[3] = [optimal, end_best, end_softened]
array TAG_STYLE[3] = [REFERENCE, 1, 2]
array TAG_TEXT[3] = ['optimal', 'best|'.epsilon.'-greedy', 'softened|optimum']
load TAGS
plot optimal with lines ls REFERENCE, \
     DATA using 'epsilon':'exact_softened' with lines ls 2, \
     DATA using 'epsilon':'exact_best' with lines ls 1, \
     DATA using 'estimate_epsilon':'estimate' with points ls 1 ps 1.3*DOT

# Every episode follows the softened policy, and so has its colour. A logarithmic axis has no 0, so
# a curve ends at the last pair that was visited.
LEFT = 0.6
set style line 1 lc rgb tint(COLOUR[2], 0.55) lw 1.8
set style line 3 lc rgb COLOUR[2]
visits(i) = column('visits_epsilon'.i) > 0 ? column('visits_epsilon'.i) : NaN
array TAG_Y[3]; array TAG_STYLE[3] = [1, 2, 3]; array TAG_TEXT[3]
do for [i = 1:3] {
    stats [*:*][*:*] DATA using (visits(i)) name 'VISITS' nooutput
    TAG_Y[i] = VISITS_min
    TAG_TEXT[i] = epsilon.' = '.typed(value('epsilon'.i)). \
        sprintf('|%.0f missed', value('unvisited_epsilon'.i))
}
load panel(2, bold('Exploring buys visits'), 'pairs, most visited first', 'visits in one episode')
eval x_axis('linear', 0, 125)
eval y_axis('log', 0.6, 1.2*steps)
load TAGS
plot for [i = 1:3] DATA using 'rank':(visits(i)) with lines ls i

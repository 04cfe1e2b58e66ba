LEFT = 0.64; RIGHT = room(1)

load panel(1, bold('With no way back,').' the visits stop', 'steps in the episode', \
           'visits to the first state')
eval x_axis('log', 1, K)
eval y_axis('log', 0.7, most(K, 2*expected))
array TAG_Y[3] = [end_loop, end_trap, expected]
array TAG_STYLE[3] = [1, 2, REFERENCE]
array TAG_TEXT[3] = ['a way back', 'a trap', '2/'.it('ε').' = '.number(expected)]
load TAGS
plot for [i = 1:shown] DATA using 'steps':'loop_'.i with lines lc rgb faint(1) lw 1.3*THIN, \
     for [i = 1:shown] DATA using 'steps':'trap_'.i with lines lc rgb faint(2) lw 2.4*THIN, \
     expected with lines ls REFERENCE

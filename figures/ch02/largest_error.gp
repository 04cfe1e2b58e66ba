LEFT = 0.64; RIGHT = room(0.9)
last = 10.**decades

load panel(1, bold('The largest error').' in each decade'. \
           (WIDTH < room(5.5) ? '' : ', against the funnel of the theory'), \
           'step '.it('k'), 'largest |'.it('w_k').' − '.it('w').'*|')
eval extent(bundle('unbiased', shown).bundle('biased', shown))
foot = least(LOW, radius) / 1.5
eval x_axis('log', 1, last)
eval y_axis('log', foot, 2*most(HIGH, 1))
unset grid
array TAG_Y[3] = [worst_unbiased, worst_biased, radius]
array TAG_STYLE[3] = [1, 2, REFERENCE]
array TAG_TEXT[3] = ['no bias|'.sprintf('%.0f above', outside_unbiased), \
                     'late bias|'.sprintf('%.0f above', outside_biased), 'funnel']
load TAGS

if (begins < last) {
    set arrow from first begins, graph 0 to first begins, graph 1 nohead front lc rgb COLOUR[2] lw 0.7
    set label 99 'bias begins' at first begins, graph 1 - 0.1/PANEL_HEIGHT offset 0.5, 0 \
        textcolor rgb COLOUR[2]
    if (begins > sqrt(last)) { set label 99 right offset -0.5, 0 }
}

# A value holds for a whole decade, so it spans one. Until the bias begins, the two kinds coincide.
after(k, name) = column('last_k') > k ? column(name) : NaN
from(dummy) = column('last_k') / 10
span(dummy) = 0.9*column('last_k')
plot DATA using 'last_k':(after(opens, 'exact_radius')):(from(0)):'last_k':(foot): \
         (after(opens, 'exact_radius')) with boxxyerror lc rgb 0xf0f0f0, \
     DATA using (from(0)):(after(opens, 'exact_radius')):(span(0)):(0) with vectors nohead ls REFERENCE, \
     for [i = 1:shown] DATA using (from(0)):(after(least(begins, last - 1), 'biased_'.i)):(span(0)):(0) \
         with vectors nohead lc rgb COLOUR[2] lw 1.1, \
     for [i = 1:shown] DATA using (from(0)):'unbiased_'.i:(span(0)):(0) \
         with vectors nohead lc rgb COLOUR[1] lw THIN

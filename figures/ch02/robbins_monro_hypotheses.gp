COLUMNS = 2; ROWS = 4; LEFT = 0.64; RIGHT = room(0.68); ABOVE = 0.38; BELOW = 0.26; FOOT = 0.22
names = 'normal heavy flat steep summable constant biased growing'
g = it('g'); step = it('α_k'); k = it('k')
array headings[8] = [ \
    bold('All hold:').' normal noise', \
    bold('All hold:').' heavy-tailed noise', \
    bold('No slope floor:').' '.g.' = 0 for |Δ| ≤ '.typed(reach), \
    bold('No slope cap:').' '.g.' = Δ + Δ^3', \
    bold('Steps too small:').' '.step.' = 1/('.k.' + 2)^2', \
    bold('Steps never shrink:').' '.step.' = '.typed(alpha), \
    bold('Biased noise:').' mean '.typed(bias), \
    bold('Growing noise:').' variance '.k]

# What the theory says of an endless run, which no share of a finite one can show.
root = 'settles at the root'; elsewhere = 'settles elsewhere'; never = 'never settles'
array fates[8] = [root, root, elsewhere, 'can blow up', elsewhere, never, bias == 0 ? root : elsewhere, never]

# One scale serves all but the steep g, with a strip at its foot for the note.
columns = ''
do for [name in names] { columns = columns.(name eq 'steep' ? '' : bundle(name, shown)) }
eval extent(columns)
foot = least(LOW, -radius); top = 1.05*most(HIGH, radius)

do for [which = 1:8] {
    name = word(names, which)
    steep = name eq 'steep'
    load panel(which, headings[which], \
               which > (STACKED ? 7 : 6) ? 'step '.k : '', steep ? '|Δ_{'.k.'}|' : 'Δ_{'.k.'}')
    eval x_axis('log', 1, K)
    eval steep ? y_axis('log', 1e-6, 1e30) : y_axis('linear', foot - 0.1*(top - foot)/PANEL_HEIGHT, top)
    unset grid
    set label fates[which] at graph 1, (steep ? 0.5 : 0.1/PANEL_HEIGHT) right textcolor rgb GREY
    set object rectangle from first K/10, (steep ? 1e-6 : -radius) to first K, radius behind \
        fc rgb 0xd0d0d0 fs solid noborder
    array TAG_Y[1] = [steep ? radius : 0]
    array TAG_STYLE[1] = [REFERENCE]
    array TAG_TEXT[1] = [bold(sprintf('%.0f%%', value('settled_'.name))).'|in box']
    load TAGS
    set style line 1 lc rgb faint(which <= 2 ? 1 : 2) lw 1.5*THIN
    if (steep) {
        plot for [i = 1:shown] DATA using 'k':(least(abs(column('steep_'.i)), 1e99)) with lines ls 1
    } else {
        plot for [i = 1:shown] DATA using 'k':name.'_'.i with lines ls 1, 0 with lines ls REFERENCE
    }
}

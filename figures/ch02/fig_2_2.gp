# As the chapter has it, unless `detailed`. Data saved before version 0.3 has no such key.
if (!exists('detailed')) { detailed = 1 }
RIGHT = room(detailed ? 1.05 : mu_estimated > 0 ? 0.95 : 0.6)
array HUE[3] = [colour(1, ORANGE), colour(2, detailed ? BLUE : SKY), colour(3, detailed ? INK : VERMILION)]
array WEIGHT[3] = [0.8, 1.2, 2.2]
do for [i = 1:3] { set style line i lc rgb HUE[i] lw WEIGHT[i] dt solid }
alpha = it('α'); k = it('k')

reach = most(band1, band2)
lowest(dummy) = least(least(column('w_alpha1'), column('w_alpha2')), least(column('w_harmonic'), mu - reach))
highest(dummy) = most(most(column('w_alpha1'), column('w_alpha2')), most(column('w_harmonic'), mu + reach))
stats DATA using (lowest(0)):(highest(0)) name 'PATHS' nooutput
LOW = PATHS_min_x; HIGH = PATHS_max_y
pad = most(0.04*(HIGH - LOW), 1e-4*abs(mu) + 1e-100)
LOW = LOW - pad; HIGH = HIGH + pad
LEFT = left_for(LOW, HIGH)
heading = bold('Steps 1/').'{/:Bold:Italic k}'.bold(' settle'). \
    (WIDTH < room(3.6) ? '' : '; constant steps keep moving')
load panel(1, heading, 'iteration '.k, it('w_k'))
eval x_axis('linear', -0.015*n, n + 1)

# The labels fill the top right corner. If a path would cross them, the axis grows to make room.
corner = most(0.05, least(PANEL_WIDTH/2, PANEL_WIDTH - room(1.7)))
line = least(1.25*LINE, most(0.15, PANEL_HEIGHT / 12))
rows = (detailed ? 0 : 3) + 2
stats [floor(corner/PANEL_WIDTH*n):*][*:*] DATA using 'k':(highest(0)) name 'LATE' nooutput
HIGH = most(HIGH, LOW + (LATE_max_y - LOW) / (1 - (rows + 0.3)*line/PANEL_HEIGHT))
eval y_axis('linear', LOW, HIGH)
unset grid
set label 'shaded: '.(sigma_estimated > 0 ? 'estimated' : 'stationary').' band' \
    at graph corner/PANEL_WIDTH, 1 - (rows - 1.4)*line/PANEL_HEIGHT textcolor rgb GREY
set label '±'.it('σ').'√('.alpha.' / (2 − '.alpha.'))' \
    at graph corner/PANEL_WIDTH, 1 - (rows - 0.4)*line/PANEL_HEIGHT textcolor rgb GREY

mean = mu_estimated > 0 ? 'mean|(estimate)' : 'E['.it('X').']'
harmonic = it('α_k').' = 1/'.k
if (detailed) {
    step(size, band) = alpha.' = '.typed(size).(PANEL_HEIGHT < 1.4 ? '' : '|±'.number(band))
    array TAG_Y[4] = [end_alpha1, end_alpha2, end_harmonic, mu]
    array TAG_STYLE[4] = [1, 2, 3, REFERENCE]
    array TAG_TEXT[4] = [step(alpha1, band1), step(alpha2, band2), harmonic, mean]
} else {
    eval legend(corner, 0.5*line, 1, 'constant '.alpha.' = '.typed(alpha1))
    eval legend(corner, 1.5*line, 2, 'constant '.alpha.' = '.typed(alpha2))
    eval legend(corner, 2.5*line, 3, harmonic)
    array TAG_Y[1] = [mu]
    array TAG_STYLE[1] = [REFERENCE]
    array TAG_TEXT[1] = [mean]
}
load TAGS

# The narrower band lies over the wider one, and so does its path.
layer(i) = i < 3 && band1 < band2 ? 3 - i : i
do for [i = 1:2] {
    band = value('band'.layer(i))
    set object rectangle from graph 0, first mu - band to graph 1, first mu + band behind \
        fc rgb tint(HUE[layer(i)], layer(i) == 1 ? 0.14 : 0.22) fs solid noborder
}
stride = 1 + n / 4000 # a long stream is thinned to what a page can show
plot mu with lines ls REFERENCE, \
     for [i = 1:3] DATA using 'k':'w_'.word('alpha1 alpha2 harmonic', layer(i)) every stride \
         with lines ls layer(i)

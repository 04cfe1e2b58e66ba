# As the chapter has it, unless `detailed`. Data saved before version 0.3 has no such key, and its
# caption describes the detailed picture.
if (!exists('detailed')) { detailed = 1 }
COLUMNS = 2; LEFT = 0.64; RIGHT = detailed ? room(0.97) : 0.2
discount(g) = it('γ').' = '.typed(g)
array TAG_STYLE[2] = [1, 2]

load panel(1, bold('Truncation bias').' falls like '.it('γ').'^{'.it('T').'}', \
           'horizon '.it('T'), 'bias')
eval extent('exact_bias_1 exact_bias_2')
eval x_axis('linear', 0, T)
foot = most(LOW, detailed ? 1e-30 : 1e-98) / 3
if (!detailed) {
    # The axis goes low enough for the steeper line to pass over the labels in the corner.
    wide = least(1, room(1.55) / PANEL_WIDTH); tall = (0.14 + 1.5*LINE) / PANEL_HEIGHT
    steeper = least(gamma, gamma2)
    passes = log(r / (1 - steeper)) + (wide*T + 1)*log(steeper)
    foot = least(foot, exp(most(-226, (passes - tall*log(3*HIGH)) / (1 - tall))))
}
eval y_axis('log', foot, 3*HIGH)
bias(i) = most(column('exact_bias_'.i), 1e-300)
if (detailed) {
    array TAG_Y[2] = [last_bias_1, last_bias_2]
    array TAG_TEXT[2] = [discount(gamma).'|'.number(last_bias_1), discount(gamma2).'|'.number(last_bias_2)]
    load TAGS
    plot for [i = 1:2] DATA using 'T_'.i:(bias(i)) with lines ls i dt solid lw 1, \
         for [i = 1:2] DATA using 'T_'.i:'bias_'.i with points ls i
} else {
    digits(g, count) = discount(g).sprintf(': %.1f digits', count)
    unset grid
    set label 'at '.it('T').' = '.T at graph 0.08/PANEL_WIDTH, (0.12 + 2*LINE)/PANEL_HEIGHT textcolor rgb GREY
    eval legend(0.08, PANEL_HEIGHT - 0.12 - LINE, 2, digits(gamma2, digits_2))
    eval legend(0.08, PANEL_HEIGHT - 0.12, 1, digits(gamma, digits_1))
    plot for [i = 1:2] DATA using 'T_'.i:(bias(i)) with lines ls i
}

load panel(2, bold('Sampling error').' falls like '.it('N').'^{ −1/2}', \
           'episodes '.it('N'), 'root mean square error')
discounts = detailed ? 2 : 1
eval extent(bundle('error', discounts).bundle('exact_error', discounts))
eval x_axis('log', 1, N)
eval y_axis('log', LOW / 1.5, 1.5*HIGH)
if (detailed) {
    array TAG_Y[2] = [sd_1 / sqrt(N), sd_2 / sqrt(N)]
    array TAG_TEXT[2] = [discount(gamma).gprintf('|slope %.2f', slope_1), \
                         discount(gamma2).gprintf('|slope %.2f', slope_2)]
    load TAGS
} else {
    set label discount(gamma).', '.it('T').' = '.T at graph 0.08/PANEL_WIDTH, (0.12 + LINE)/PANEL_HEIGHT \
        textcolor ls 1
    eval legend(0.08, PANEL_HEIGHT - 0.12, REFERENCE, 'slope −1/2')
}
plot for [i = 1:discounts] DATA using 'N_'.i:'exact_error_'.i with lines ls REFERENCE, \
     for [i = 1:discounts] DATA using 'N_'.i:'error_'.i with points ls i ps (i == 1 ? 1.3 : 1.7)*DOT

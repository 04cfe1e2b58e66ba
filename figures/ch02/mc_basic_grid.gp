COLUMNS = 3; ROWS = 2; LEFT = 0.06; RIGHT = 0.06; ABOVE = 0.34; BELOW = 0.06
STACKED_COLUMNS = 2
TARGET_FILL = tint(colour(1, SKY), 0.29); FORBIDDEN_FILL = tint(colour(2, ORANGE), 0.55)
CELLS = DATA
# Data saved before version 0.3 does not say which actions are optimal.
if (exists('cells')) { OPTIMAL = 'exact_optimal_arrows' }
do for [which = 1:6] {
    key = 'T'.which
    load panel(which, '{/:Bold:Italic T}'.bold(' = '.value(key).':'). \
        sprintf(' %.0f of 25 correct', value('correct_'.key)), \
               '', '')
    VALUE = 'value_'.key; ARROWS = 'arrows_'.key
    CELL = least(PANEL_WIDTH, PANEL_HEIGHT) / 5
    MIDDLE = PANEL_X + 2.5*CELL; TOP = PANEL_Y + PANEL_HEIGHT
    load FOLDER.'grid.gp'
}

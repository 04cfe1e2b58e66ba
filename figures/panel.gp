# Starts a panel:  call PANEL number "heading" "x label" "y label"
# Panels count from 1, row by row. A text may be empty.

PANEL_WIDTH = WIDTH / COLUMNS - LEFT - RIGHT
PANEL_HEIGHT = HEIGHT / ROWS - ABOVE - BELOW
cell_x = WIDTH / COLUMNS * ((int(ARG1) - 1) % COLUMNS)
cell_y = HEIGHT / ROWS * (ROWS - 1 - (int(ARG1) - 1) / COLUMNS)
PANEL_X = cell_x + LEFT
PANEL_Y = cell_y + BELOW
set margins screen PANEL_X / WIDTH, screen (PANEL_X + PANEL_WIDTH) / WIDTH, \
    screen PANEL_Y / HEIGHT, screen (PANEL_Y + PANEL_HEIGHT) / HEIGHT

unset label; unset arrow; unset object
set label ARG2 at screen (cell_x + 0.06) / WIDTH, (PANEL_Y + PANEL_HEIGHT + ABOVE - 0.14) / HEIGHT \
    left textcolor rgb INK
set label ARG3 at screen (PANEL_X + PANEL_WIDTH/2) / WIDTH, (PANEL_Y - 0.36) / HEIGHT \
    center textcolor rgb INK
set label ARG4 at screen (cell_x + 0.12) / WIDTH, (PANEL_Y + PANEL_HEIGHT/2) / HEIGHT \
    center rotate by 90 textcolor rgb INK

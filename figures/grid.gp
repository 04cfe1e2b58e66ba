# One grid world. The caller sets:
#   CELLS           a table with the columns row, column and kind (1 forbidden, 2 target)
#   VALUE, ARROWS   the names of two more; arrows are a sum of 1 up, 2 right, 4 down, 8 left, 16 stay
#   CELL            the side of a cell, and MIDDLE, TOP the place of the grid's top edge, in inches

set autoscale xy
stats CELLS using 'column':'row' name 'GRID' nooutput
set xrange [0.5:GRID_max_x + 0.5]
set yrange [GRID_max_y + 0.5:0.5]
set margins screen (MIDDLE - CELL*GRID_max_x/2) / WIDTH, screen (MIDDLE + CELL*GRID_max_x/2) / WIDTH, \
    screen (TOP - CELL*GRID_max_y) / HEIGHT, screen TOP / HEIGHT
unset xtics; unset ytics; unset grid
set border 15 front lc rgb GREY lw 0.6

# Where a number does not fit in a cell, its value is shown as a shade.
numbered = CELL >= 0.38
set palette defined (0 '#ffffff', 1 '#56b4e9')
set colorbox user origin screen (MIDDLE + CELL*GRID_max_x/2 + 0.08) / WIDTH, 0.2 / HEIGHT \
    size screen 0.1 / WIDTH, (TOP - 0.2) / HEIGHT noborder
if (!numbered) {
    stats [*:*][*:*] CELLS using (column(VALUE) == column(VALUE) ? column(VALUE) : 0) name 'SHADE' nooutput
    slack = 1e-3*abs(SHADE_max) + 1e-9
    set cbrange [SHADE_min - slack:SHADE_max + slack]
}

kind_colour(kind) = kind == 1 ? 0xf0b95b : kind == 2 ? 0xcfe9f9 : 0xffffff
brief(v) = v != v ? '' : gprintf(abs(v) < 0.005 ? '%.0f' : abs(v) < 9.995 && CELL >= 0.5 ? '%.2f' : \
    abs(v) < 99.95 ? '%.1f' : abs(v) < 1e4 ? '%.0f' : '%.0e', abs(v) < 0.005 ? 0 : v)
# A move that is not chosen is drawn outside the frame.
chosen(flag) = CELL >= 0.12 && (int(column(ARROWS)) & flag) ? column('column') : -9
reach = numbered ? 0.2 : 0.36
lift = numbered ? 0.17 : 0
array across[4] = [0, 1, 0, -1]
array down[4] = [-1, 0, 1, 0]
tail(flag) = int(column(ARROWS)) == flag ? reach : 0
set style arrow 1 head filled size first 0.55*reach, 25 fixed lc rgb INK lw (numbered ? 0.8 : 0.4)

shade = numbered ? '(kind_colour(column("kind"))) with boxxyerror lc rgb variable' \
                 : '(column(VALUE)) with boxxyerror lc palette'
outlined = "(!numbered && column('kind') > 0 ? column('column') : -9)"
set style fill solid noborder
plot CELLS using 'column':'row':(0.5):(0.5):@shade, \
    CELLS using (chosen(31)):'row':(0.5):(0.5) with boxxyerror fs empty lc rgb 0xc8c8c8 lw 0.4, \
    CELLS using @outlined:'row':(0.42):(0.42):(column('kind') == 1 ? VERMILION : INK) \
        with boxxyerror fs empty lc rgb variable lw 0.7, \
    for [i = 1:4] CELLS using (flag = 2**(i - 1), chosen(flag) - tail(flag)*across[i]): \
        (column('row') - lift - tail(flag)*down[i]): \
        ((reach + tail(flag))*across[i]):((reach + tail(flag))*down[i]) with vectors arrowstyle 1, \
    CELLS using (chosen(16)):(column('row') - lift):(0.5*reach) \
        with circles fs empty lc rgb INK lw 0.8, \
    CELLS using (numbered ? column('column') : -9):(column('row') + 0.24):(brief(column(VALUE))) \
        with labels textcolor rgb INK

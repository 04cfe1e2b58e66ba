# One grid world. The caller sets:
#   CELLS           a table with the columns row, column and kind (1 forbidden, 2 target)
#   VALUE, ARROWS   the names of two more; arrows are a sum of 1 up, 2 right, 4 down, 8 left, 16 stay
#   CELL            the side of a cell, and MIDDLE, TOP the place of the grid's top edge, in inches
#   TARGET_FILL, FORBIDDEN_FILL   optional
#   OPTIMAL         optional: a column of the optimal arrows. A cell with any other gets a cross.

set autoscale xy
stats CELLS using 'column':'row' name 'GRID' nooutput
set xrange [0.5:GRID_max_x + 0.5]
set yrange [GRID_max_y + 0.5:0.5]
set margins screen (MIDDLE - CELL*GRID_max_x/2) / WIDTH, screen (MIDDLE + CELL*GRID_max_x/2) / WIDTH, \
    screen (TOP - CELL*GRID_max_y) / HEIGHT, screen TOP / HEIGHT
unset xtics; unset ytics; unset grid
set border 15 front lc rgb GREY lw 0.6

# Where a number does not fit in a cell, its value is shown as a shade.
numbered = CELL >= 0.37
set palette defined (0 '#ffffff', 1 '#56b4e9')
set colorbox user origin screen (MIDDLE + CELL*GRID_max_x/2 + 0.08) / WIDTH, 0.2 / HEIGHT \
    size screen 0.1 / WIDTH, (TOP - 0.2) / HEIGHT noborder
if (!numbered) {
    stats [*:*][*:*] CELLS using (column(VALUE) == column(VALUE) ? column(VALUE) : 0) name 'SHADE' nooutput
    slack = 1e-3*abs(SHADE_max) + 1e-9
    set cbrange [SHADE_min - slack:SHADE_max + slack]
}

if (!exists('TARGET_FILL')) { TARGET_FILL = 0xcfe9f9; FORBIDDEN_FILL = 0xf3c473 }
kind_colour(kind) = kind == 1 ? FORBIDDEN_FILL : kind == 2 ? TARGET_FILL : 0xffffff
shade = numbered ? '(kind_colour(column("kind"))) with boxxyerror lc rgb variable' \
                 : '(column(VALUE)) with boxxyerror lc palette'
brief(v) = v != v ? '' : abs(v) < 0.005 ? '0' : gprintf(abs(v) < 9.995 && CELL >= 0.5 ? '%.2f' \
    : abs(v) < 99.95 ? '%.1f' : abs(v) < 1e4 ? '%.0f' : '%.0te%T', v)

# Each mark is drawn for every cell: in it where it applies, and otherwise outside the frame.
where(applies) = applies ? column('column') : -9
chosen(flag) = CELL >= 0.12 && (int(column(ARROWS)) & flag) > 0
alone(flag) = int(column(ARROWS)) == flag
wrong(dummy) = exists('OPTIMAL') && (int(column(ARROWS)) & ~int(column(OPTIMAL))) > 0
TIED = 0x8c8c8c
tone(flag) = alone(flag) ? INK : TIED
# Ties are many, and a round point of this radius in inches takes far less of a file than a circle.
point_size(radius) = 72*radius / (FORMAT eq 'svg' ? 3.75 : 3)

# A lone arrow crosses the middle of its cell. Tied ones are grey, and start there.
array across[4] = [0, 1, 0, -1]
array down[4] = [-1, 0, 1, 0]
reach = numbered ? 0.22 : 0.36
lift = numbered ? 0.19 : 0
set style arrow 1 head filled size first 0.45*reach, 25 fixed \
    lc rgb variable lw (numbered ? 0.7 : 0.4)

plot CELLS using 'column':'row':(0.5):(0.5):@shade, \
     CELLS using (where(CELL >= 0.12)):'row':(0.5):(0.5) \
         with boxxyerror lc rgb 0xc8c8c8 lw 0.4 fs empty border, \
     CELLS using (where(!numbered && column('kind') > 0)):'row':(0.42):(0.42): \
         (column('kind') == 1 ? VERMILION : INK) \
         with boxxyerror lc rgb variable lw 0.7 fs empty border, \
     for [i = 1:4] CELLS using (flag = 2**(i - 1), back = reach*alone(flag), \
         where(chosen(flag)) - back*across[i]):(column('row') - lift - back*down[i]): \
         ((reach + back)*across[i]):((reach + back)*down[i]):(tone(flag)) with vectors arrowstyle 1, \
     CELLS using (where(chosen(16) && alone(16))):(column('row') - lift):(0.5*reach) \
         with circles lc rgb INK lw 0.7 fs empty border, \
     CELLS using (where(chosen(16) && !alone(16))):(column('row') - lift) \
         with points pt 6 ps point_size(0.22*reach*CELL) lc rgb TIED lw 0.7, \
     CELLS using (where(wrong(0)) + 0.35):(column('row') - 0.35) \
         with points pt 2 ps point_size(0.075*CELL) lc rgb 0xa84a00 lw 1.2, \
     CELLS using (where(numbered)):(column('row') + 0.26):(brief(column(VALUE))) \
         with labels textcolor rgb INK

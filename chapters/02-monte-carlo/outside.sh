#!/bin/sh
# Runs the examples of Zhao's book, for comparison with the answers printed there.
#
#   outside.sh MCSA FOLDER [RANDOM OPTIONS]     writes FOLDER/zhao-NAME.json for each
set -eu
mcsa=$1 folder=$2
shift 2

# Exit status 1 is an answer too: the recursion missed its root.
run() {
    name=$1
    shift
    "$mcsa" "$@" --json >"$folder/zhao-$name.json" || [ $? -eq 1 ]
}

# The built-in grid with a penalty of 10, under the stated rule for the wall and the inferred one.
"$mcsa" list --template zhao-grid | sed 's/^forbidden .*/forbidden -10/' >"$folder/stated.grid"
sed 's/^wall-pays-cell .*/wall-pays-cell yes/' "$folder/stated.grid" >"$folder/inferred.grid"

run mild solve zhao-grid
run myopic solve zhao-grid --gamma 0
run optimal solve "$folder/stated.grid"
for length in 1 2 3 4 14 100; do
    run "length-$length" solve "$folder/stated.grid" --horizon $((length - 1))
done
for tenths in 1 2; do
    for rule in stated inferred; do
        run "softened-$tenths-$rule" solve "$folder/$rule.grid" --epsilon "0.$tenths" --policy optimal
        run "best-$tenths-$rule" solve "$folder/$rule.grid" --epsilon "0.$tenths"
    done
done

run cubic root --g 'w^3 - 5' --steps 50 --paths 10000 --step '1/k' "$@"
run cubic-gentle root --g 'w^3 - 5' --steps 50 --paths 10000 --step '1/(k+2)' "$@"

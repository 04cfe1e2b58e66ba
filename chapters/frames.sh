#!/bin/sh
# What the book shows of a figure besides its usual picture: that picture stacked for a phone, and a
# frame for each value of its slider. FRAMES/NAME gets a folder for each, and the slider's line.
#
#   frames.sh simulate MCSA FRAMES/NAME FIGURES [OPTION...]
#   frames.sh draw     MCSA FRAMES/NAME
set -eu

action=$1
mcsa=$2
folder=$3
name=$(basename "$folder")

simulate() {
    rm -rf "$folder"
    mkdir -p "$folder/usual"
    cp "$1/$name.csv" "$1/$name.json" "$folder/usual"
    shift
    awk -v name="$name" '$1 == name' chapters/*/sliders.txt >"$folder/slider.txt"
    read -r _ key values _ <"$folder/slider.txt" || return 0
    for value in $(echo "$values" | tr , ' '); do
        "$mcsa" figure "$name" --set "$key=$value" "$@" --out "$folder/$value" --format none
    done
}

# The page unpacks a frame when the slider reaches it.
draw_and_pack() {
    picture=$frame/$1.svg
    shift
    "$mcsa" figure "$name" --redraw --out "$frame" --format svg "$@"
    mv "$frame/$name.svg" "$picture"
    gzip -9n <"$picture" | base64 | tr -d '\n' >"$picture.packed"
}

if [ "$action" = simulate ]; then
    shift 3
    simulate "$@" >/dev/null
else
    for frame in "$folder"/*/; do
        draw_and_pack wide
        draw_and_pack narrow --stack
    done >/dev/null
fi

#!/bin/sh
# SHA-256 hashes of the figures' simulated data.
#
#   hashes.sh record  HASHES CSV...   rewrite the file of hashes
#   hashes.sh compare HASHES CSV...   name each figure that differs, and fail if any does
set -eu

# Columns named exact_... come from linear solves and the C library, whose last bits may vary.
hash_of() {
    simulated=$(head -n 1 "$1" | tr , '\n' | grep -nv '^exact_' | cut -d: -f1 | paste -sd, -)
    cut -d, -f"$simulated" "$1" | { sha256sum 2>/dev/null || shasum -a 256; } | cut -d' ' -f1
}

action=$1
hashes=$2
shift 2
now=$(for csv; do echo "$(hash_of "$csv")  $(basename "$csv" .csv)"; done)

if [ "$action" = record ]; then
    echo "$now" >"$hashes.part"
    exec mv "$hashes.part" "$hashes"
fi

echo "$now" | awk -v hashes="$hashes" '
    BEGIN { while ((getline <hashes) > 0) recorded[$2] = $1 }
    {
        verdict = !($2 in recorded) ? "NO RECORDED HASH" : recorded[$2] == $1 ? "same" : "DIFFERS"
        printf "%-26s%s\n", $2, verdict
        failed += verdict != "same"
        delete recorded[$2]
    }
    END {
        for (name in recorded) { printf "%-26s%s\n", name, "NO SUCH FIGURE"; failed++ }
        if (failed) print "If the change is intended, run: make record-hashes"
        exit failed > 0
    }'

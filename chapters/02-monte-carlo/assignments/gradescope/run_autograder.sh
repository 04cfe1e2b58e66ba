#!/bin/sh
# Gradescope runs this as root for each submission. Its containers cannot start bubblewrap, so the
# guard is a change of user: mcsa runs a copy of the submission as nobody, who cannot enter here.
set -eu
cd "${AUTOGRADER:-/autograder}"
if [ "$(id -u)" -ne 0 ]; then
    echo "run_autograder must be run as root, so that the submission can be run as nobody" >&2
    exit 2
fi
chmod go-rwx . source results

# The student's ID chooses the public numbers, if Gradescope knows it and it can be used as one.
student=$(/usr/bin/python3 -I -c '
import json, re
sid = json.load(open("submission_metadata.json"))["users"][0]["sid"]
print(re.fullmatch(r"\w[\w.@+ -]{0,49}", sid)[0])' 2>/dev/null) || student=

exec source/mcsa/build/mcsa grade "$(cat source/assignment)" submission \
    ${student:+--student "$student"} --rubric source/rubric.csv --seed-file source/seed \
    --gradescope results/results.json --no-sandbox

#!/bin/sh
# Gradescope runs this once, as root, to make its image: build mcsa from the source in the zip.
set -eu
cd "${AUTOGRADER:-/autograder}/source"
chmod go-rwx .

if ! { command -v make && /usr/bin/python3 -c 'import numpy, IPython'; } >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        make python3-numpy python3-ipython
fi
mkdir -p mcsa
tar -xzf mcsa-source.tar.gz -C mcsa --strip-components=1
make -C mcsa deps program

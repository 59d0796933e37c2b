#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. PYTHON picks another interpreter.
set -euo pipefail
umask 022

root=$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)
python=${PYTHON:-python3}

if ! "$python" -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3 python3-venv libseccomp2
fi
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "mdpgrade needs Python 3.10 or later. Choose the Ubuntu 22.04 base image." >&2
    exit 1
fi

# Student code can read this environment, for numpy, so nothing of ours is installed in it.
"$python" -m venv --clear "$root/venv"
"$root/venv/bin/python" -m pip install --quiet --no-cache-dir --disable-pip-version-check \
    --no-deps --requirement "$root/source/requirements/grading.txt"

cd "$root/source"
"$root/venv/bin/python" -m compileall -q autograder reference
AUTOGRADER_ROOT=$root "$root/venv/bin/python" -E -s -m autograder.gradescope.selftest

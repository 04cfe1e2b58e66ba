#!/bin/sh
# The system packages that each make goal needs.
#
#   packages.sh check GROUP      name the missing packages, and fail if there are any
#   packages.sh install GOAL...  install the missing packages with apt-get
set -eu

# Group, Debian package, and how to tell that it is there.
table() {
    cat <<'END'
build    gcc               command  cc
build    libc6-dev         header   stdio.h
build    libgsl-dev        header   gsl/gsl_rng.h
build    libsleef-dev      header   sleef.h
build    libjansson-dev    header   jansson.h
build    libcsv-dev        header   csv.h
build    libzip-dev        header   zip.h
figures  gnuplot-nox       command  gnuplot
figures  fontconfig        command  fc-list
figures  fonts-liberation  font     Liberation Sans
book     pandoc            command  pandoc
book     fontconfig        command  fc-match
book     fonts-stix        font     STIX Math
python   python3           command  /usr/bin/python3
course   bubblewrap        command  bwrap
unit     libcmocka-dev     header   cmocka.h
test     python3-numpy     module   numpy
test     poppler-utils     command  pdffonts
test     chromium          command  chromium
test     g++               command  c++
test     pkg-config        command  pkg-config
test     locales           file     /usr/share/i18n/locales/de_DE
clang    clang             command  clang
clang    libclang-rt-dev   link     -fsanitize=fuzzer,address
battery  dieharder         command  dieharder
lint     clang-format      command  clang-format
lint     clang-tidy        command  clang-tidy
lint     flake8            command  flake8
lint     mypy              command  mypy
lint     shellcheck        command  shellcheck
lint     lua-check         command  luacheck
END
}

groups_of() {
    case $1 in
    all | book | confirm) echo build figures book ;;
    figures) echo build figures ;;
    install) echo build figures python course ;;
    test* | sanitize | distcheck) echo build figures book python course unit test ;;
    mutants | calibrate) echo build python ;;
    bench) echo build figures ;;
    fuzz | same-bits) echo build clang ;;
    dieharder) echo build battery ;;
    lint | format) echo build unit lint ;;
    clean | help | dist | uninstall) ;;
    *) echo build ;;
    esac
}

# CC and CPPFLAGS hold several words.
# shellcheck disable=SC2086
present() {
    case $1 in
    command) command -v "$2" ;;
    header) echo "#include <$2>" | ${CC:-cc} ${CPPFLAGS:-} -M -x c - ;;
    module) /usr/bin/python3 -c "import $2" ;;
    font) fc-list -q "$2" ;;
    file) test -e "$2" ;;
    link) echo 'int LLVMFuzzerTestOneInput() { return 0; }' | clang "$2" -x c - -o /dev/null ;;
    esac >/dev/null 2>&1
}

missing_from() {
    table | while read -r group package kind name; do
        case " $* " in
        *" $group "*) present "$kind" "$name" || echo "$package" ;;
        esac
    done | sort -u | xargs
}

run() {
    [ "$(id -u)" -eq 0 ] || set -- sudo "$@"
    echo "$*"
    "$@"
}

action=$1
shift
if [ "$action" = check ]; then
    missing=$(missing_from "$@")
    [ -n "$missing" ] || exit 0
    echo "Missing packages: $missing" >&2
    echo "On Debian or Ubuntu, add 'deps' to the make command, as in 'make deps all'." >&2
    exit 2
fi

missing=$(missing_from "$(for goal; do groups_of "$goal"; done | xargs)")
[ -n "$missing" ] || exit 0
if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Install your system's equivalents of: $missing" >&2
    exit 2
fi
run apt-get update
# shellcheck disable=SC2086
run env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing

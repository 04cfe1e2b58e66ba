#!/bin/sh
# The system packages that each make goal needs.
#
#   packages.sh check GROUP      fail, naming any package that is missing or too old
#   packages.sh install GOAL...  install the missing packages with apt-get, or on a Mac with Homebrew
set -eu

PYTHON=${PYTHON:-/usr/bin/python3}

# Group, Debian package, and how to tell that it is there. Tests skip what needs an extra.
table() {
    cat <<'END'
build    gcc               command  cc
build    libc6-dev         header   stdio.h
build    libgsl-dev        header   gsl/gsl_rng.h
build    libsleef-dev      header   sleef.h
build    libjansson-dev    header   jansson.h
build    libcsv-dev        header   csv.h
build    libflint-dev      header   flint/flint.h
build    libflint-arb-dev  header   flint/arb.h,arb.h
build    libzip-dev        header   zip.h
figures  gnuplot-nox       command  gnuplot
figures  fontconfig        command  fc-list
figures  fonts-liberation  font     Liberation Sans,Arial
book     pandoc            command  pandoc
book     fontconfig        command  fc-match
book     fonts-stix        font     STIX Math,DejaVu Math TeX Gyre
pdf      texlive-latex-base         command  pdflatex
pdf      texlive-latex-recommended  tex      microtype.sty
pdf      texlive-fonts-recommended  tex      t1txtt.fd
python   python3           module   sys
course   pandoc            command  pandoc
course   bubblewrap        command  bwrap
course   python3-ipython   module   IPython
unit     libcmocka-dev     header   cmocka.h
test     python3-numpy     module   numpy
test     poppler-utils     command  pdffonts
test     patch             command  patch
test     g++               command  c++
test     pkg-config        command  pkg-config
extra    locales           file     /usr/share/i18n/locales/de_DE
extra    chromium          command  chromium
extra    firefox-esr       command  firefox-esr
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

# Homebrew's name for a Debian package. What has none comes with macOS, or is not used there.
formula_of() {
    case $1 in
    gcc | g++ | libc6-dev | patch | locales | chromium | firefox-esr | clang | libclang-rt-dev) ;;
    bubblewrap | python3-ipython | dieharder | clang-tidy) ;;
    libgsl-dev) echo gsl ;;
    libsleef-dev) echo sleef ;;
    libjansson-dev) echo jansson ;;
    libcmocka-dev) echo cmocka ;;
    libflint*) echo flint ;;
    gnuplot-nox) echo gnuplot ;;
    fonts-liberation) echo font-liberation ;;
    fonts-stix) echo font-dejavu ;;
    texlive-*) echo mactex-no-gui ;;
    poppler-utils) echo poppler ;;
    pkg-config) echo pkgconf ;;
    lua-check) echo luacheck ;;
    python3) echo python ;;
    python3-*) echo "${1#python3-}" ;;
    *) echo "${1%-dev}" ;;
    esac
}

on_mac() {
    [ "$(uname)" = Darwin ]
}

groups_of() {
    case $1 in
    all | book | confirm) echo build figures book ;;
    pdf) echo build figures book pdf ;;
    figures) echo build figures ;;
    reproduce | record-hashes) echo build figures python ;;
    install) echo build figures python course ;;
    test* | sanitize | distcheck) echo build figures book python course unit test extra ;;
    calibrate) echo build python ;;
    *mutants | coverage) echo build figures python unit test ;;
    bench) echo build figures ;;
    macos) echo build unit ;;
    fuzz) echo build clang ;;
    same-bits) echo build clang figures python ;;
    dieharder) echo build battery ;;
    lint | format) echo build unit lint ;;
    clean | help | dist | uninstall) ;;
    *) echo build ;;
    esac
}

# CC and CPPFLAGS hold several words.
# shellcheck disable=SC2086
has_header() {
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -M -x c -
}

present() {
    case $1 in
    command) command -v "$2" ;;
    header) has_header "${2%,*}" || has_header "${2#*,}" ;;
    module) "$PYTHON" -c "import $2" ;;
    font) fc-list -q "${2%,*}" || fc-list -q "${2#*,}" ;;
    tex) kpsewhich "$2" ;;
    file) test -e "$2" ;;
    link) echo 'int LLVMFuzzerTestOneInput() { return 0; }' | clang "$2" -x c - -o /dev/null ;;
    esac >/dev/null 2>&1
}

missing_from() {
    table | while read -r group package kind name; do
        case " $* " in
        *" $group "*) present "$kind" "$name" && continue ;;
        *) continue ;;
        esac
        if on_mac; then formula_of "$package"; else echo "$package"; fi
    done | sort -u | xargs
}

# The value of a C expression, after the header.
# shellcheck disable=SC2086
expanded() {
    printf '#include <%s>\n%s\n' "$1" "$2" | ${CC:-cc} ${CPPFLAGS:-} -E -P -x c - | tail -n 1 | tr -d '" '
}

# at_least NAME LEAST TEXT: the first number in TEXT is NAME's version.
at_least() {
    found=$(echo "$3" | grep -oE '[0-9]+(\.[0-9]+)*' | head -n 1)
    printf '%s\n' "$2" "$found" | sort -CV && return
    echo "mcsa needs $1 $2 or later, and this is $found. See docs/installing.md." >&2
    exit 2
}

check_versions() {
    case $1 in
    build)
        if [ "$(expanded stdio.h __clang__)" = 1 ]; then
            at_least Clang 14 "$(expanded stdio.h __clang_major__)"
        else
            at_least GCC 11 "$(expanded stdio.h __GNUC__)"
        fi
        on_mac || at_least glibc 2.34 "2.$(expanded stdio.h __GLIBC_MINOR__)"
        at_least GSL 2.7 "$(expanded gsl/gsl_version.h GSL_VERSION)"
        at_least FLINT 2.8 "$(expanded flint/flint.h FLINT_VERSION)"
        at_least Jansson 2.13 "$(expanded jansson.h JANSSON_VERSION)"
        check_sleef
        ;;
    figures) at_least gnuplot 5.4 "$(gnuplot --version)" ;;
    book) at_least pandoc 2.9.2 "$(pandoc --version)" ;;
    python) at_least Python 3.10 "$("$PYTHON" --version)" ;;
    esac
}

# shellcheck disable=SC2086
check_sleef() {
    echo '#include <sleef.h>
          void *probe = (void *)Sleef_cinz_expd1_u10purec;' |
        ${CC:-cc} ${CPPFLAGS:-} -fsyntax-only -x c - 2>/dev/null && return
    echo "This SLEEF has no cinz_ functions, so a seed's numbers may differ in their last bits" \
        "from those of other machines, and from the hashes of 'make reproduce'." >&2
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
    if [ -z "$missing" ]; then
        check_versions "$1"
        exit
    fi
    echo "Missing packages: $missing" >&2
    echo "On Debian, Ubuntu or a Mac, add 'deps' to the make command, as in 'make deps all'." \
        "Elsewhere, see docs/installing.md." >&2
    exit 2
fi

missing=$(missing_from "$(for goal; do groups_of "$goal"; done | xargs)")
[ -n "$missing" ] || exit 0
if on_mac && command -v brew >/dev/null; then
    echo "brew install $missing"
    # shellcheck disable=SC2086
    exec brew install $missing
elif ! command -v apt-get >/dev/null; then
    echo "There is neither apt-get nor Homebrew here. Install your system's equivalents of: $missing" >&2
    exit 2
fi
run apt-get update
# One unknown name would fail the whole installation, and Ubuntu has no chromium.
offered=
for package in $missing; do
    if apt-cache show "$package" 2>/dev/null | grep -q '^Version:'; then
        offered="$offered $package"
    else
        echo "This system has no package $package."
    fi
done
# shellcheck disable=SC2086
[ -z "$offered" ] ||
    run env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $offered

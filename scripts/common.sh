# shellcheck shell=bash disable=SC2034
# What the scripts share. They build in $SDS_BUILD, by default build/ in the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${SDS_BUILD:-$root/build}")

# What the library and the program need.
build_packages=(gcc g++ libc6-dev meson ninja-build pkg-config
    libarchive-dev libmetis-dev zlib1g-dev)

# And what the tests need.
test_packages=("${build_packages[@]}" libcriterion-dev libexpat1-dev libjansson-dev locales
    python3-dev python3-pytest)

# What the library for MPI and its tests need. A build leaves both out without them.
mpi_packages=(libopenmpi-dev libspooles-dev openmpi-bin)

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Installs those of the named Debian packages that are missing.
install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install your system's equivalents of: $*" >&2
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "ask root to run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    {
        flock 9 # Steps of .ci/run that run side by side take turns.
        "${as_root[@]}" apt-get -qq update
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get -qq install --no-install-recommends "${missing[@]}"
    } 9<"${BASH_SOURCE[0]}"
}

# configure FOLDER [OPTION...]: sets the folder up, or changes its options.
configure() {
    local folder=$1
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        meson setup "$folder" "$root" "$@"
    elif (($# > 0)); then
        meson configure "$folder" "$@"
    fi
}

# configure_instrumented NAME: sets up $build-NAME, one of the builds that scripts/sanitize lists.
configure_instrumented() {
    local c=gcc cpp=g++ flags=-g1 options=(-Doptimization=g) packages=()
    case $1 in
    gcc-address | clang-address) options+=("-Db_sanitize=address,undefined") ;;
    gcc-thread | clang-thread) options+=(-Db_sanitize=thread) ;;
    coverage)
        options+=(-Db_coverage=true) packages=(python3-venv)
        flags="-fprofile-update=atomic -DCOUNTS_COVERAGE"
        ;;
    *) die "there is no build '$1', only gcc- or clang-address, gcc- or clang-thread, and coverage" ;;
    esac
    if [[ $1 == clang-* ]]; then
        c=clang cpp=clang++ packages=(clang libclang-rt-dev)
        flags+=" -mllvm -pragma-unroll-threshold=0" # The kernels compile many times faster.
    fi
    if [[ $1 == *-thread ]]; then
        options+=(-Dmpi=disabled) # TSan cannot see how Open MPI's own threads synchronize.
    else
        options+=(-Dmpi=enabled) packages+=("${mpi_packages[@]}")
    fi
    [[ $1 != clang-address ]] || flags+=" -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp"
    install_packages "${test_packages[@]}" "${packages[@]}"
    ! command -v ccache >/dev/null || c="ccache $c" cpp="ccache $cpp"
    CC=$c CXX=$cpp configure "$build-$1" "${options[@]}" -Db_lundef=false -Db_ndebug=false \
        -Dcuda=disabled -Dtests=enabled -Dwerror=true "-Dc_args=$flags" "-Dcpp_args=$flags"
}

# run_tests FOLDER [OPTION...]: runs Meson's tests, then shows what each Criterion program counted.
run_tests() {
    local folder=$1 status=0
    shift
    rm -f "$folder"/meson-logs/testlog*.txt
    meson test -C "$folder" --print-errorlogs "$@" || status=$?
    grep -hsF '] Synthesis:' "$folder"/meson-logs/testlog*.txt || true
    return "$status"
}

# require_all_ran FOLDER: after run_tests, fails unless every program really tested something.
require_all_ran() {
    local logs=("$1"/meson-logs/testlog*.txt)
    grep -qE '^Ok: +[1-9]' "${logs[@]}" || die "no test ran"
    grep -qF 'Synthesis:' "${logs[@]}" || die "only the examples ran; is Criterion installed?"
    ! grep -qE '^Skipped: +[1-9]' "${logs[@]}" || die "a test program found no device, or no tests"
    ! grep -qF 'Synthesis: Tested: 0 ' "${logs[@]}" || die "a test program has no tests"
}

# fetch_package ARGUMENT...: pip installs it, without what it depends on, in the venv $fetched.
fetch_package() {
    fetched=$build/fetched
    [[ -x $fetched/bin/pip ]] || python3 -m venv "$fetched"
    "$fetched/bin/pip" install --quiet --disable-pip-version-check --no-deps "$@"
}

# shellcheck shell=bash
# Builds the static C library for Windows, which needs no linker. It is not run.
windows=x86_64-pc-windows-msvc
tools=$(bash .ci/toolchain.sh $windows)
# The machine's own compiler has the same version, so only the standard library is borrowed.
CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $tools/.." \
    cargo rustc --locked --profile quick --target $windows -p temperament-ffi --features link --crate-type staticlib

# Every function of the header is in it.
declared=$(grep -oE '\btm_[a-z_0-9]+\(' crates/temperament-ffi/include/temperament.h | tr -d '(' | sort -u)
# The index ends at a blank line. `nm` would take minutes to list what follows.
index=$(sed '1d; /^$/q' <(nm --print-armap "$CARGO_TARGET_DIR/$windows/quick/temperament_ffi.lib" 2>/dev/null))
defined=$(grep -oE '^tm_[a-z_0-9]+' <<<"$index" | sort -u)
diff <(echo "$declared") <(echo "$defined")

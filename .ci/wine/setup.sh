# Windows' Python under Wine. Source this after common.sh, and call set_up_wine.
wine_core=$(python3 -c 'import os; print(min(os.sched_getaffinity(0)))')
# Each core has a Wine prefix of its own, which is kept for the next run.
export WINEPREFIX=$cache/wine-$wine_core WINEDEBUG=-all LC_ALL=C.UTF-8
# NumPy needs Microsoft's C runtime. A crash must not wait in the debugger, and nothing needs Mono.
# The manager of drives would be asked at every stat, which triples the time of an import.
export WINEDLLOVERRIDES='ucrtbase=n,b;mountmgr.sys,winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d'
drive=$WINEPREFIX/drive_c
# The copy of the checkout. Its path has a space and an accent, as many home folders have.
project="$drive/Ana María/torosnet"
wheels=$WINEPREFIX/wheels
windows_python=3.12
windows_path='C:\Python'

set_up_wine() {
  local recipe
  exec 9>"$WINEPREFIX.lock" && flock 9
  exec 8>"$cache/wine-setup.lock" && flock 8
  apt_install wine wine64 gcc-mingw-w64-x86-64-win32 iproute2 nftables rsync
  recipe=$(cat .ci/wine/* pyproject.toml requirements.lock | cksum)
  if [[ $(cat "$WINEPREFIX/recipe" 2>/dev/null) != "$recipe" ]]; then
    step "Installing Windows' Python"
    rm -rf "$WINEPREFIX"
    offline bash -c 'wine winecfg -v win10 && wineserver --wait' </dev/null >/dev/null 2>&1
    install_windows_python
    download_wheels
    echo "$recipe" >"$WINEPREFIX/recipe"
  fi
  exec 8>&-
  copy_checkout "$scratch/source"
  mkdir -p "$project"
  rsync --archive --delete --filter ':- .gitignore' "$scratch/source/" "$project"
}

install_windows_python() {
  retry conda_create "$drive/Python" --platform win-64 "python=$windows_python"
  # lib would clash with Lib, and _wmi crashes Wine 8.
  rm -rf "$drive/Python/lib" "$drive/Python/DLLs/_wmi.pyd"
  # Wine 8 has no CopyFile2. Without it, shutil copies as it did before Python 3.12.
  sed -i 's/hasattr(_winapi, "CopyFile2")/False/' "$drive/Python/Lib/shutil.py"
  # Put the libraries where python.org's installer and Windows itself have them.
  mv "$drive"/Python/Library/bin/*.dll "$drive/Python/DLLs/"
  mv "$drive/Python/ucrtbase.dll" "$drive/windows/system32/"
  rm "$drive"/Python/api-ms-win-*.dll
  x86_64-w64-mingw32-gcc -shared -o "$drive/windows/system32/bcryptprimitives.dll" \
    .ci/wine/bcryptprimitives.c -ladvapi32
}

# Wine is given no network, so its pip installs from this folder.
download_wheels() {
  install_tools
  # hatchling needs editables for an editable install.
  printf '%s\n' hatchling editables >"$scratch/build.in"
  retry "$tools/uv" pip compile --quiet pyproject.toml --extra dev --extra bundle \
    --constraint requirements.lock --python-platform windows --python-version "$windows_python" \
    -o "$scratch/project.txt"
  retry "$tools/uv" pip compile --quiet "$scratch/build.in" --constraint requirements.lock \
    --python-platform windows --python-version "$windows_python" -o "$scratch/build.txt"
  retry "$tools/python" -m pip download -qq --no-deps --only-binary :all: --platform win_amd64 \
    --python-version "$windows_python" --dest "$wheels" \
    -r "$scratch/project.txt" -r "$scratch/build.txt"
}

# Runs a line of cmd.exe in the copy of the checkout, with only loopback, and then stops Wine.
# Python under Wine needs pipes for its standard streams. Each of its system calls is a message
# to Wine's server, which is three times quicker when both run on one core. The server goes first
# there, or each message would wait behind any busy process. With random addresses, Wine now and
# then fails to start a process.
windows() {
  : | offline env -i --chdir "$project" HOME="$scratch" PATH=/usr/sbin:/usr/bin:/sbin:/bin \
    LC_ALL="$LC_ALL" WINEPREFIX="$WINEPREFIX" WINEDEBUG="$WINEDEBUG" \
    WINEDLLOVERRIDES="$WINEDLLOVERRIDES" WINEPATH="${WINEPATH-$windows_path}" \
    PIP_NO_INDEX=1 PIP_FIND_LINKS="Z:${wheels//\//\\}" TOROSNET_NO_SKIPS=1 \
    ${TOROSNET_PROGRAM:+"TOROSNET_PROGRAM=$TOROSNET_PROGRAM"} \
    taskset --cpu-list "$wine_core" setarch --addr-no-randomize bash -c 'nice -n -15 wineserver --persistent; timeout 1800 wine cmd /c "$@"; status=$?; wineserver --kill; wineserver --wait; exit $status' \
    - "$@" 2>&1 9>&- | cat
}

# shellcheck shell=bash
# Packages, Python, the program, its models and its caches.

PACKAGES=(
    alsa-utils espeak-ng
    bluez bluez-alsa-utils libasound2-plugin-bluez
    dbus polkitd udev
    dnsmasq-base network-manager wpasupplicant
    # evdev and systemd-python come as source.
    ca-certificates gcc libc6-dev libsystemd-dev linux-libc-dev pkg-config python3-dev python3-venv
)

install_packages() {
    step "System packages"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends \
        -o DPkg::Lock::Timeout=600 "${PACKAGES[@]}"
}

install_program() {
    step "The program, with the extras: $1"
    local uv=$PREFIX/uv/bin/uv
    if [[ ! -x $uv ]]; then
        python3 -m venv "$PREFIX/uv"
        "$PREFIX/uv/bin/pip" install --quiet --no-cache-dir uv
    fi
    # JetPack 6's Python is 3.10, so there uv fetches one. The service cannot see into /root,
    # where uv would put it, and where it might find one of the helper's own.
    [[ -x $VENV/bin/python ]] || PATH=/usr/bin:/bin UV_PYTHON_INSTALL_DIR=$PREFIX/python \
        "$uv" venv --no-cache --no-project --clear --python-preference system \
        --python '>=3.11,<3.14' "$VENV"
    # uv changes nothing until it has fetched and built everything.
    "$uv" pip install --no-cache --compile-bytecode --python "$VENV" \
        --reinstall-package wearable "${SOURCE}[$1]"
    install -m 755 "$SOURCE/deploy/wearable" "$COMMAND"
}

install_models() {
    [[ ${settings[recognizer]-} != builtin ]] || return 0
    step "The learned recogniser's models"
    if [[ -n $models ]]; then
        wearable models fetch --from "$models"
    elif ! wearable models fetch; then
        warn "without them the headset names fewer people; add them later with --models DIR"
    fi
}

warm_caches() {
    step "Compiling now, so that the headset starts quickly"
    service_python -c 'import wearable.memory.compiled'
    # It loads the recogniser and the CUDA kernel. Devices that are not set up yet fail its checks.
    wearable doctor &>/dev/null || true
}

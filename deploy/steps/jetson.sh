# shellcheck shell=bash
# What differs on a Jetson: CUDA and the power mode.

# Prints the extras to install, given the place of the file that names the L4T release.
python_extras() {
    local release=none
    [[ ! -f $1 ]] || release=$(sed -nE '1s/^# R([0-9]+).*/\1/p' "$1")
    case $release in
    none) echo headset ;;
    36) echo headset,cuda12 ;;
    38 | 39) echo headset,cuda13 ;;
    *) die "$1: L4T ${release:-of no known release} is not JetPack 6 or 7" ;;
    esac
}

# Prints the number of the mode named $1 in the file $2. The numbers differ between images.
power_mode_id() {
    awk -v name="NAME=$1" '$1 == "<" && $2 == "POWER_MODEL" && $4 == name { print substr($3, 4) }' "$2"
}

set_power_mode() {
    [[ $power_mode != keep && -f /etc/nvpmodel.conf ]] || return 0
    local id
    id=$(power_mode_id "$power_mode" /etc/nvpmodel.conf)
    [[ -n $id ]] || die "/etc/nvpmodel.conf has no mode $power_mode: choose one with --power-mode"
    step "Power mode $power_mode. If the board asks to restart, answer YES"
    if [[ -n $unattended ]]; then
        nvpmodel -m "$id" <<<YES
    else
        nvpmodel -m "$id"
    fi
}

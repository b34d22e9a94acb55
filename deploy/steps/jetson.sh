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

# Prints the number of the chosen mode in the file $1, since the numbers differ between images.
# Prints nothing if there is no mode to set.
power_mode_id() {
    [[ $power_mode != keep && -f $1 ]] || return 0
    local modes
    modes=$(sed -nE 's/^< *POWER_MODEL +ID=([0-9]+) +NAME=([^ >]+).*/\2 \1/p' "$1")
    awk -v name="$power_mode" '$1 == name { print $2; found = 1 } END { exit !found }' <<<"$modes" ||
        die "$1 has no mode $power_mode: give --power-mode with one of" \
            "$(cut -d' ' -f1 <<<"$modes" | xargs) keep"
}

set_power_mode() {
    step "Power mode $power_mode. If the board asks to restart, answer YES"
    if [[ -n $unattended ]]; then
        nvpmodel -m "$1" <<<YES
    else
        nvpmodel -m "$1"
    fi
}

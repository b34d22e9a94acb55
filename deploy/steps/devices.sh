# shellcheck shell=bash
# Settings, the button, the buzzer and the speaker.

is_set() {
    [[ -v settings[$1] ]] && { [[ ${settings[$1]} != null ]]; return; }
    grep -Es "^$1: *[^ ]" "$STATE/settings.yaml" | grep -Evq ': *null\s*$'
}

has_button() { is_set gpio_button || is_set key_button || is_set tag_button; }

insist_on_button() {
    has_button || die "a button that works without the speaker is needed:" \
        "give --gpio-button, --key-button or --tag-button"
}

ask_for_button() {
    has_button && return
    local kind buzzer
    kind=$(ask "Which button: gpio (a wired switch), key (a camera shutter) or tag?" gpio)
    case $kind in
    gpio) settings[gpio_button]=$(ask "Its chip and line; this is pin 15:" tegra234-gpio:PN.01) ;;
    key) settings[key_button]=$(ask "Its name:" "AB Shutter3") ;;
    tag) settings[tag_button]=$(ask "Its Bluetooth address:") ;;
    esac
    is_set buzzer && return
    buzzer=$(ask "The buzzer, or \"none\"; this is pin 32:" pwm:32e0000.pwm)
    [[ $buzzer == none ]] || settings[buzzer]=$buzzer
}

save_settings() {
    local key pairs=()
    for key in "${!settings[@]}"; do
        pairs+=("$key=${settings[$key]}")
    done
    service_python - "${pairs[@]}" <"$SOURCE/deploy/set.py"
}

test_button_and_buzzer() {
    step "Press the button within 30 seconds"
    until wearable doctor --button 30; do
        confirm "Try again?" || die "no press arrived; hw-notes.md shows the wiring"
    done
    if ! is_set buzzer; then
        warn "without a buzzer, a speaker that has gone flat sounds like an empty room"
        return
    fi
    step "The buzzer"
    until wearable doctor --buzz && confirm "Did it sound?"; do
        confirm "Try again?" || die "the buzzer is silent; hw-notes.md shows the wiring and pinmux"
    done
}

set_up_speaker() {
    if [[ -z $speaker$unattended ]] && ! is_set speaker && ! is_set earphone; then
        step "The speaker"
        while [[ -z $speaker ]] && confirm "Is a Bluetooth speaker in pairing mode, to pair now?"; do
            wearable doctor --speakers || continue
            speaker=$(ask "Its address, or nothing to look again:")
        done
    fi
    if [[ -n $speaker ]]; then
        booted || die "--speaker: pairing needs the running board"
        wearable doctor --pair "$speaker"
    elif ! is_set speaker && ! is_set earphone; then
        warn "no speaker is paired; to pair one, hold the button for 10 seconds"
    fi
}

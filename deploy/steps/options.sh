# shellcheck shell=bash
# The installer's command line.

usage() {
    cat <<'END'
Usage: sudo deploy/install [OPTION...]

Makes this board a headset. Run it again to upgrade; people and settings are kept.

Buttons (one is needed, because the speaker's own stops working with the speaker):
  --gpio-button CHIP:LINE   a switch to ground; header pin 15 is tegra234-gpio:PN.01
  --key-button NAME         a key or camera shutter, by the start of its name
  --tag-button ADDRESS      a Bluetooth tag

Sound:
  --speaker ADDRESS         pair this Bluetooth speaker, which must be in pairing mode
  --earphone PCM            use this ALSA device instead
  --buzzer SPEC             pwm:32e0000.pwm (pin 32), or gpio:CHIP:LINE

Recognition:
  --models DIR              take the learned models from this folder, not from the hub
  --recognizer NAME         auto, learned or builtin (which downloads no models)
  --backend NAME            auto, numba or cuda
  --set KEY=VALUE           any other setting in docs/settings.md

The board:
  --power-mode NAME         a Jetson's mode in /etc/nvpmodel.conf, or "keep" (default: 7W)
  --keep-desktop            go on booting to the desktop, whose sound server may take the speaker

What to do:
  --unattended              ask nothing, test nothing, and restart if the power mode needs it
  --devices-only            only change settings, test and pair; needs no network
  --uninstall               remove the program, and keep the people
  --erase-people            with --uninstall: erase the people and settings too
END
}

read_options() {
    task=install unattended='' keep_desktop='' erase_people='' models='' speaker='' power_mode=7W
    declare -gA settings=()
    while (($#)); do
        case $1 in
        -h | --help) usage && exit ;;
        --unattended) unattended=yes ;;
        --keep-desktop) keep_desktop=yes ;;
        --erase-people) erase_people=yes ;;
        --devices-only) task=devices ;;
        --uninstall) task=uninstall ;;
        --*=*) read_value "${1%%=*}" "${1#*=}" ;;
        *) read_value "$1" "${2-}" && shift ;;
        esac
        shift
    done
    [[ -z $erase_people || $task == uninstall ]] || die "--erase-people goes with --uninstall"
    [[ -z $models || -d $models ]] || die "--models $models: no such folder"
}

read_value() {
    local key=${1#--}
    case $1 in
    --gpio-button | --key-button | --tag-button | --earphone | --buzzer | --recognizer | --backend)
        settings[${key//-/_}]=$2
        ;;
    --set)
        [[ $2 == [a-z]*=* ]] || die "--set $2: expected KEY=VALUE"
        settings[${2%%=*}]=${2#*=}
        ;;
    --speaker) speaker=$2 ;;
    --models) models=$2 ;;
    --power-mode) power_mode=$2 ;;
    *) die "$1: no such option (see --help)" ;;
    esac
    [[ -n $2 && $2 != --* ]] || die "$1 needs a value"
}

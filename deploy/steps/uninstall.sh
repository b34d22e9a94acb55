# shellcheck shell=bash
# Takes back what the installer did. System packages and the power mode stay.

uninstall() {
    if [[ -n $erase_people && -z $unattended ]]; then
        confirm "Erase everyone that this headset knows, for good?" || die "nothing was changed"
    fi
    if [[ -f $UNITS/wearable.service ]]; then
        live systemctl stop wearable.service wearable-web.path wearable-web.service
        systemctl disable wearable.service
    fi
    rm -f "${SYSTEM_FILES[@]}" "$COMMAND"
    restore_bluetooth
    [[ ! -f $FORMER_TARGET ]] || systemctl set-default "$(<"$FORMER_TARGET")"
    live systemctl daemon-reload
    rm -rf "$PREFIX" "$CACHE" /run/wearable

    if [[ -z $erase_people ]]; then
        # The user stays too, or a later one could be given its number, and with it the faces.
        step "Removed. The people and settings are still in $STATE"
        return
    fi
    [[ ! -d $STATE ]] || find "$STATE" -type f -exec shred {} +
    rm -rf "$STATE"
    ! id wearable &>/dev/null || userdel wearable
    step "Removed, with the people and settings"
}

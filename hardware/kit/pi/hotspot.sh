#!/bin/bash
# Turn the hotspot on while no other network is connected, and tell the reader how to join it.
set -uo pipefail

name=stonebag-hotspot
profile=${STONEBAG_ROOT-}/etc/NetworkManager/system-connections/$name.nmconnection
joining=${RUNTIME_DIRECTORY:?}/joining
turn=5        # seconds between looks
patience=45   # for a known network to connect
unused=300    # with nobody on the hotspot, before known networks get another chance

# Counts the lines of `nmcli connection show` that are another network of the given kinds.
others() { grep -E "^802-($1):" | grep -cvx "802-11-wireless:$name"; }

waited=0
while sleep "$turn"; do
    active=$(nmcli --terse --fields TYPE,NAME connection show --active) || continue
    connected=$(others '11-wireless|3-ethernet' <<<"$active")
    waited=$((waited + turn))
    if grep -qx "802-11-wireless:$name" <<<"$active"; then
        if [[ ! -e $joining ]]; then
            sed -n -e 's/^ssid=//p' -e 's/^psk=//p' "$profile" >"$joining.new" && mv "$joining.new" "$joining"
        fi
        # The one radio cannot look for networks while it is a hotspot, and a player is never cut off.
        if [[ -n $(iw dev wlan0 station dump) ]]; then
            waited=0
        elif ((waited >= unused)); then
            waited=0
            known=$(nmcli --terse --fields TYPE,NAME connection show | others 11-wireless)
            ((known + connected == 0)) || nmcli connection down "$name"
        fi
    else
        rm -f "$joining"
        if ((connected > 0)); then
            waited=0
        elif ((waited >= patience)); then
            waited=0
            nmcli connection up "$name"
        fi
    fi
done

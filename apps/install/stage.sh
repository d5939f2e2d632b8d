# Runs as root on the node. Standard input has the five lines below, and then for "stage" an archive.
set -eu
umask 022
read -r action
read -r id listed
read -r icon
read -r port
read -r address
top=/opt/archipelago
runtime=$top/web-ui/archipelago-runtime
refuse() { echo "$*" >&2; exit 1; }

# Each start of the backend empties a folder and refills it from the runtime payload, if the payload has that folder.
# Making it there would leave the node with this app alone, so without it the folder itself is used.
place() { if [ -d "$runtime/$1" ]; then echo "$runtime/$1"; else echo "$top/$1"; fi; }
apps=$(place apps) docker=$(place docker)
mark=$apps/$id/.archy-candidate

# Any account can take the backend's port while it is down, and would then be sent the password.
check_listener() {
  for uid in $(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk -v port="$(printf ':%04X$' "$port")" '$4 == "0A" && $2 ~ port { print $8 }'); do
    [ "$uid" = 0 ] || [ "$uid" = "$(id -u archipelago 2>/dev/null)" ] || refuse "port $port is held by uid $uid, which is not the backend"
  done
}

# Two apps that the node lists under one id would be removed, and lose their data, as one.
check_listing() {
  for other in "$listed" "archy-$listed"; do
    if [ "$other" != "$id" ] && [ -e "$top/apps/$other" ]; then
      refuse "it has another app with the id $other, and would list both as $listed"
    fi
  done
}

check_room() {
  check_listing
  if [ ! -e "$mark" ] && { [ -e "$apps/$id" ] || [ -e "$top/apps/$id" ] || [ -e "$docker/$id" ]; }; then
    refuse "it has another app with the id $id"
  fi
  for folder in apps docker; do
    for entry in "$top/$folder"/*; do
      if [ -e "$entry" ] && [ ! -e "$(place $folder)/${entry##*/}" ] && [ ! -e "$top/apps/${entry##*/}/.archy-candidate" ]; then
        refuse "restarting its backend would remove $entry, which is not in $runtime/$folder; copy it there first"
      fi
    done
  done
}

swap() {
  mkdir -p "${2%/*}"
  if [ -e "$2" ]; then mv "$2" "$work/old-$1"; fi
  mv "$work/$1" "$2"
}

[ -d $top/web-ui ] || refuse "it is not an Archipelago node, since it has no $top/web-ui"
case $action in
  survey)
    check_listener
    check_room
    printf '%s\n' "$apps" "$docker"
    ;;
  owned)
    check_listener
    [ -e "$mark" ] || [ ! -e "$top/apps/$id" ] || refuse "$id was not installed by archy; use the dashboard"
    if [ -e "$mark" ]; then
      echo "# staged"
      cat "$apps/$id/manifest.yml" 2>/dev/null || true
    else
      check_listing
    fi
    ;;
  unstage)
    if [ -e "$mark" ]; then
      rm -rf "${docker:?}/$id" "$top/docker/$id" "$top/apps/$id" "${apps:?}/$id"
    fi
    ;;
  probe)
    # The port's forwarder accepts a connection even if nothing listens behind it, and then closes it at once.
    # read gives status 1 only for that: a server either speaks first, or waits.
    if timeout 10 bash -c 'exec 3<>"/dev/tcp/$0" && { read -r -t 1 -N 1 _ <&3; [ $? != 1 ]; }' "$address" 2>/dev/null; then
      echo listening
    fi
    ;;
  stage)
    check_room
    work=$(mktemp -d $top/.archy-XXXXXX)
    trap 'rm -rf "$work"' EXIT
    tar -xf - -C "$work" --no-same-owner --touch
    touch "$work/app/.archy-candidate"
    chown -R --reference=$top/web-ui "$work"
    swap app "$apps/$id"
    if [ -d "$work/context" ]; then swap context "$docker/$id"; fi
    if [ -n "$icon" ]; then swap icon "$top/web-ui/assets/img/app-icons/$icon"; fi
    systemctl restart archipelago.service
    ;;
  loaded)
    check_listener
    # An install of an id that the backend has not loaded would make a container without its ports or volumes.
    cmp -s "$apps/$id/manifest.yml" "$top/apps/$id/manifest.yml" || refuse "its backend did not take up the manifest"
    complaint=$(journalctl --no-pager --output cat "_SYSTEMD_INVOCATION_ID=$(systemctl show --value --property InvocationID archipelago.service)" |
      grep -F "/$id/manifest" | grep -iE 'skip|invalid|fail|error' | tail -n 1)
    [ -z "$complaint" ] || refuse "its backend skipped the manifest: $complaint"
    ;;
esac

#!/bin/sh
# ssh runs this in place of asking on a terminal, so that no question can hold up a clone.
# The questions go to a file of their own, where a server's banner cannot pose as one.
printf '%s\n' "$1" >>"${0%/*}/asked"
case $1 in
"The authenticity of host"*) echo "${ARCHY_CLONE_TRUST:-no}" ;; # ssh compares the fingerprint itself.
"Please type"*) echo no ;;
"Enter passphrase"*) exit 1 ;;
*) kill "$PPID" ;; # It would otherwise try empty passwords, which can get this machine banned.
esac

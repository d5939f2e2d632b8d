# shellcheck shell=sh
# Greets a person who logs in. Copies, remote commands and the sessions' own shells get nothing.
case $- in
  *i*) if [ -t 1 ] && [ -z "${ARCHY_SESSION-}" ] && [ ! -e "$HOME/.hushlogin" ] && [ -x /usr/bin/archy ]; then /usr/bin/archy welcome; fi ;;
esac

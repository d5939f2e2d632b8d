package demo

import "archipelago-terminal/api/wire"

const profile = `PS1='\[\e[38;2;247;147;26m\]\w\[\e[m\] \[\e[2m\]❯\[\e[m\] '
unset HISTFILE PROMPT_COMMAND
`

const pinned = "blog"

// The first one's folder is removed, as if its disk were not mounted.
var interrupted = []wire.NewSession{
	{Name: "photo import", Dir: "media/usb-archive/photos/2026"},
	{Name: "relay upgrade", Dir: "Work/nostr-relay"},
	{
		Name: "A long name that has to give way to the state beside it",
		Dir:  "Work/clients/harbour-cooperative/services/booking/packages/availability-calendar",
	},
}

var ended = []wire.NewSession{
	{Name: "backup check", Dir: "Work/backups", Program: []string{"true"}},
	{Name: "database migration", Dir: "Work/recipes", Program: []string{"false"}},
}

var live = []wire.NewSession{
	{Name: "notes", Dir: "Work/notes"},
	{Name: "node logs", Dir: "Work", Program: []string{"bash", "-c", logs}},
	{Name: "recipes app", Dir: "Work/recipes", Program: []string{"bash", "-c", tests}},
	{Name: pinned, Dir: "Work/blog", Program: []string{"bash", "-c", build}},
}

// Each script ends by taking the name of the program that it imitates.
const (
	logs = `for i in $(seq 400); do
  printf '\e[2m%(%H:%M:%S)T\e[m \e[32mINFO\e[m  relay accepted event %04x from peer %d\n' -1 $((i * 157)) $((i % 7))
done
exec -a journalctl sleep infinity`

	tests = `printf '\n \e[44;30m DEV \e[m \e[34mwatching\e[m ~/Work/recipes\n\n'
for name in list detail settings storage; do
  printf ' \e[32m✓\e[m src/%s.test.ts \e[2m(%d tests)\e[m\n' $name ${#name}
done
printf '\n \e[2mTests\e[m  \e[1;32m25 passed\e[m\n'
exec -a vitest sleep infinity`

	build = `printf '\e[38;2;247;147;26m~/Work/blog\e[m \e[2m❯\e[m npm run build\n\n\e[1mBuilding for production\e[m\n'
for page in index about posts/first-light posts/a-node-at-home posts/tides-and-backups; do
  printf '  \e[32m✓\e[m \e[2mdist/\e[m%-32s \e[36m%2d.%d kB\e[m\n' $page.html ${#page} $((${#page} % 10))
done
printf '\n  \e[33m━━━━━━━━━━━━━━━━━━━━━━━━\e[90m━━━━━━━━\e[m 75%%  optimising images\n'
exec -a npm sleep infinity`
)

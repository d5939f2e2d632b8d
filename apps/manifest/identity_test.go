package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

// worst returns the level of the worst finding about a field, or Passed.
func worst(id, folder, lines, field string) wire.Level {
	const head = "app:\n  id: %s\n  name: Tide\n  version: " +
		"1.0.0\n  container: {image: 'docker.io/library/nginx:1.25'}\n"
	level := wire.Passed
	for _, finding := range Read([]byte(fmt.Sprintf(head, id)+lines), folder).Findings {
		if finding.Field == field && level != wire.Failure {
			level = finding.Level
		}
	}
	return level
}

func TestNamesAreJudgedAsTheNodeListsThem(t *testing.T) {
	refused := strings.Fields(`archy-secrets archy-terminal archy-lnd archy-jellyfin tide-ui archy-tide-ui
		btcpay mempool-web nbxplorer postgres-btcpay mysql-mempool immich-db immich-server nextcloud-db fmcd`)
	for _, name := range refused {
		if level := worst(name, name, "", "app.id"); level != wire.Failure || CheckOwnID(name) == nil {
			t.Errorf("the id %s gives %s in a manifest, and %v for a new app", name, level, CheckOwnID(name))
		}
	}
	for _, name := range slices.Concat(refused, []string{"secrets", "jellyfin", "immich_server", "user.json", "../a"}) {
		if level := worst("tide", "tide", "  container_name: "+name+"\n", "app.container_name"); level != wire.Failure {
			t.Errorf("the container name %s gives %s", name, level)
		}
	}
	for _, c := range []struct {
		id, container, field string
		want                 wire.Level
	}{
		{"tide", "tide", "app.container_name", wire.Passed},
		{"tide", "archy-tide", "app.container_name", wire.Passed},
		{"tide", "tables", "app.container_name", wire.Warning},
		{"archy-tide", "", "app.id", wire.Warning},
		{"tide-uint", "", "app.id", wire.Passed},
		{"archytect", "", "app.id", wire.Passed},
		{"gitea", "archy-secrets", "app.container_name", wire.Failure},
	} {
		if level := worst(c.id, c.id, fmt.Sprintf("  container_name: %q\n", c.container), c.field); level != c.want {
			t.Errorf("%+v gives %s", c, level)
		}
	}
}

func TestTheNodesOwnAppsGetWarningsAtMost(t *testing.T) {
	mount := func(folder, option string) string {
		const line = "  volumes: [{type: bind, source: /var/lib/archipelago/%s, target: /data, options: [%s]}]\n"
		return fmt.Sprintf(line, folder, option)
	}
	const source = "app.volumes[0].source"
	for _, c := range []struct{ id, folder, lines, field string }{
		{"homeassistant", "home-assistant", "", "app.id"},
		{"lnd", "lnd", "", "app.id"},
		{"lnd-ui", "lnd-ui", "", "app.id"},
		{"archy-nbxplorer", "archy-nbxplorer", "", "app.id"},
		{"immich-postgres", "", "  container_name: immich_postgres\n", "app.container_name"},
		{"archy-mempool-web", "", "  container_name: mempool\n", "app.container_name"},
		{"homeassistant", "", mount("home-assistant", "rw"), source},
		{"mempool-api", "", mount("mempool", "rw"), source},
		{"bitcoin-knots", "", mount("bitcoin", "rw"), source},
		{"nostr-rs-relay", "", mount("nostr-relay", "rw"), source},
		{"fedimint-clientd", "", mount("fmcd", "rw"), source},
		{"fedimint-gateway", "", mount("lnd", "ro"), source},
	} {
		if worst(c.id, c.folder, c.lines, c.field) == wire.Failure {
			t.Errorf("%+v fails", c)
		}
		if CheckOwnID(c.id) == nil {
			t.Errorf("an app of the owner's may have the id %s", c.id)
		}
	}
	for _, lines := range []string{mount("secrets", "ro"), mount("lnd", "rw"), mount("", "ro")} {
		if worst("jellyfin", "", lines, source) != wire.Failure {
			t.Errorf("the id of one of the node's apps excuses %s", lines)
		}
	}
}

package manifest

import (
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/helper/wire"
)

// maxID is the longest id that the node's RPC takes.
const maxID = 64

// nodeData are folders of the node's own, which uninstalling an app of the same id would delete.
var nodeData = strings.Fields(`app-configs apps backups bitcoin chromium-kiosk config containers credentials data dwn federation identities identity
	lnd marketplace migration-backups nostr-relay nostr-vpn secrets sessions settings swapfile terminal tor tor-config tor-hostnames wallet wireguard`)

// upstreamApps come with a node.
var upstreamApps = strings.Fields(`adguardhome aiui alby-hub angor-indexer angor-relay archipelago-source archy-btcpay-db archy-mempool-db
	archy-mempool-web archy-nbxplorer barkd bitcoin-core bitcoin-knots bitcoin-ui blossom botfights btcpay-server core-lightning cryptpad cuprate
	cuprate-ui datum did-wallet electrs-ui electrumx fedimint fedimint-clientd fedimint-gateway filebrowser fips-ui gashboard gitea grafana
	home-assistant immich immich-postgres immich-redis indeedhub indeedhub-api indeedhub-ffmpeg indeedhub-minio indeedhub-postgres indeedhub-redis
	indeedhub-relay jellyfin justworks lightning-stack lnd lnd-ui mempool mempool-api morphos-server netbird netbird-dashboard netbird-server
	nextcloud nginx-proxy-manager nostr-rs-relay ollama phoenixd photoprism pine pine-openwakeword pine-piper pine-whisper portainer
	public-web-router router searxng strfry tailscale uptime-kuma vaultwarden`)

var wellFormedID = matches(`^[a-z0-9]+(-[a-z0-9]+)*$`)

func idProblem(id string) (problem, fix string) {
	switch {
	case !wellFormedID(id):
		return "is not an id", "Use lower-case letters and digits, with single hyphens between them, as in tide-table."
	case len(id) > maxID:
		return fmt.Sprintf("is over the %d characters that the node's RPC takes", maxID), "Shorten it."
	case slices.Contains(nodeData, id):
		return "names the node's own data, which uninstalling the app would delete", "Choose another id."
	}
	return "", ""
}

// CheckOwnID says why an app of the owner's cannot have an id.
func CheckOwnID(id string) error {
	if problem, fix := idProblem(id); problem != "" {
		return wire.Errorf(wire.Invalid, "%.80q %s. %s", id, problem, fix)
	} else if slices.Contains(upstreamApps, id) {
		return wire.Errorf(wire.Invalid, "%q is an app that comes with the node, whose signed catalog would win. Choose another id.", id)
	}
	return nil
}

func checkIdentity(app value, folder string) {
	id := app.get("id")
	problem, fix := idProblem(id.text())
	if id.must(func(string) bool { return problem == "" }, problem, fix) {
		id.must(func(text string) bool { return folder == "" || text == folder }, fmt.Sprintf("is not the name of its folder, %q", folder), "Rename the folder, or change the id.")
	}
	app.get("name").mustBeFilled()
	app.get("version").must(matches(`[0-9]`), "has no digit", "Write a version such as 0.1.0.")
	if description := app.get("description"); strings.TrimSpace(description.text()) == "" {
		description.warn("The app has no description.", "Say in a sentence what it does.")
	}
	for _, item := range app.get("install_prerequisites").items() {
		item.must(matches(`^[a-z0-9-]+$`), "is not an app's id", "Use lower-case letters, digits and hyphens.")
		item.must(func(text string) bool { return text != id.text() }, "is this app itself", "Remove it from the list.")
	}
}

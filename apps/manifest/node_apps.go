package manifest

import (
	"slices"
	"strings"
)

// nodeData are folders that uninstalling an app of the same name would delete. "terminal" is the
// sessions' home on a node that was set up by the first release.
var nodeData = strings.Fields(`app-configs apps backups bitcoin chromium-kiosk config containers
	credentials data dwn federation identities identity lnd marketplace migration-backups
	nostr-relay nostr-vpn secrets sessions settings swapfile terminal tor tor-config tor-hostnames
	wallet wireguard`)

// sharedData are the folders of nodeData that belong to shipped apps, and not to the backend.
var sharedData = strings.Fields("bitcoin lnd nostr-relay")

// shippedApps come with a node.
var shippedApps = strings.Fields(`adguardhome aiui alby-hub angor-indexer angor-relay
	archipelago-source archy-btcpay-db archy-mempool-db archy-mempool-web archy-nbxplorer barkd
	bitcoin-core bitcoin-knots bitcoin-ui blossom botfights btcpay-server core-lightning cryptpad
	cuprate cuprate-ui datum did-wallet electrs-ui electrumx fedimint fedimint-clientd
	fedimint-gateway filebrowser fips-ui gashboard gitea grafana home-assistant homeassistant immich
	immich-postgres immich-redis indeedhub indeedhub-api indeedhub-ffmpeg indeedhub-minio
	indeedhub-postgres indeedhub-redis indeedhub-relay jellyfin justworks lightning-stack lnd lnd-ui
	mempool mempool-api morphos-server netbird netbird-dashboard netbird-server nextcloud
	nginx-proxy-manager nostr-rs-relay ollama phoenixd photoprism pine pine-openwakeword pine-piper
	pine-whisper portainer public-web-router router searxng strfry tailscale uptime-kuma vaultwarden`)

// shippedAliases are the other names under which the node lists, hides or stores shipped apps.
var shippedAliases = strings.Fields(`btcpay btcpayserver electrs endurain-db filebrowser-data fmcd
	immich-db immich-server immich_postgres immich_redis immich_server mempool-electrs
	mempool-frontend mysql-mempool nextcloud-db penpot penpot-assets penpot-frontend penpot-postgres
	postgres-btcpay`)

// ListedAs returns the id under which the node lists a container. The dashboard uninstalls by that
// id, and its "delete data" removes the folder of that name.
func ListedAs(container string) string { return strings.TrimPrefix(container, "archy-") }

// neverListed reports whether the node takes a container for another app's page, and so hides it.
func neverListed(container string) bool { return strings.HasSuffix(container, "-ui") }

// takenByShippedApp reports whether a listed id is, or stands for, an app that comes with the node.
func takenByShippedApp(listed string) bool {
	return slices.Contains(shippedApps, listed) ||
		slices.Contains(shippedApps, "archy-"+listed) ||
		slices.Contains(shippedAliases, listed)
}

// shipped reports whether a manifest is that of an app that comes with the node. Such an app can be
// checked, by someone who works on it, but never installed from here.
func shipped(app value) bool { return slices.Contains(shippedApps, app.get("id").text()) }

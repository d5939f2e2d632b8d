package manifest

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode"
)

// takenPorts are those that a node, or an app that comes with it, is known to use.
var takenPorts = []int64{
	22, 80, 443, 1337, 2222, 2283, 2342, 3000, 3001, 3002, 3003, 3142, 4080, 5180, 5678, 7152, 7778,
	8081, 8082, 8083, 8084, 8085, 8096, 8123, 8175, 8191, 8240, 8332, 8333, 8334, 8337, 8340,
	8888, 8998, 8999, 9000, 9001, 9050, 9100, 9222, 9735, 10009, 11434, 18080, 18083, 23000,
	23334, 28332, 28333, 32838, 50001, 50002,
}

func checkPorts(app value) {
	seen := distinct{}
	for _, port := range app.get("ports").items() {
		host, bind, auth, rationale := port.get("host"), port.get("bind"), port.get("auth"), port.get("auth_rationale")
		port.get("protocol").mustBeOneOf("tcp", "udp", "")
		address, err := netip.ParseAddr(bind.text())
		isAddress := func(text string) bool { return text == "" || err == nil && address.Zone() == "" }
		bind.must(isAddress, "is not an IP address", "Use 127.0.0.1.")
		if number, ok := host.number(); ok {
			protocol := cmp.Or(port.get("protocol").text(), "tcp")
			seen.add(host, strings.TrimSuffix(fmt.Sprintf("%d/%s on %s", number, protocol, bind.text()), " on "))
			if slices.Contains(takenPorts, number) {
				host.warn(
					fmt.Sprintf("Port %d is taken on a node, and whichever app starts second breaks.", number),
					"Choose one from 8400 to 8799.",
				)
			}
		}
		auth.mustBeOneOf("gated", "open", "none", "local", "session")
		switch mode := cmp.Or(auth.text(), "session"); {
		case (mode == "none" || mode == "open") && strings.TrimSpace(rationale.text()) == "":
			rationale.fail(
				"A port with `auth: "+mode+"` must say why it needs no dashboard login.",
				"Add `auth_rationale`, or use `auth: gated`.",
			)
		case mode == "session" && rationale.present():
			rationale.fail(
				"A rationale goes only with a port that is exempt from the login.",
				"Remove it, or set `auth`.",
			)
		case mode != "none" && !address.IsLoopback():
			bind.warn(
				"The port is open to the network, past the node's login.",
				"Use `bind: 127.0.0.1` with `auth: gated`.",
			)
		}
		if passthrough := port.get("session_passthrough"); passthrough.says(true) {
			passthrough.warn(
				"The app is handed the owner's session, and so the whole node.",
				"Remove it, unless the app is part of Archipelago itself.",
			)
		}
	}
}

func checkLaunch(app value) {
	published := app.get("security", "network_policy").text() == "host"
	for _, face := range app.get("interfaces").entries() {
		if !matches(`^[a-z0-9_-]+$`)(face.key) {
			face.fail(
				fmt.Sprintf("%.80q is not an interface's name.", face.key),
				"Use lower-case letters, digits, _ and hyphens, as in main.",
			)
		}
		face.get("type").mustBeOneOf("ui", "api", "metrics")
		face.get("protocol").mustBeOneOf("http", "https")
		face.get("path").must(func(path string) bool {
			return strings.HasPrefix(path, "/") && !strings.ContainsFunc(path, unicode.IsControl)
		}, "is not a path", "Begin it with /.")
		face.get("name").mustBeFilled()
		face.get("description").mustBeFilled()
		port := face.get("port")
		listed := slices.ContainsFunc(app.get("ports").items(), func(p value) bool {
			return p.get("host").text() == port.text()
		})
		if port.present() && !published && !listed {
			port.warn(
				"No entry of `ports` has this host port, so the app's tile would lead nowhere.",
				"Use the host port, not the container's.",
			)
		}
	}
	launch := app.get("metadata", "launch")
	if launch.get("open_in_new_tab").says(true) && launch.get("requires_host_frame").says(true) {
		launch.fail(
			"The app cannot both open in a new tab and need the dashboard's frame.",
			"Set one of the two to false.",
		)
	}
	if health := app.get("health_check"); health.get("type").text() == "http" && health.get("endpoint").text() == "" {
		health.get("endpoint").warn("Without an endpoint, the node never probes the app.", "Add `endpoint: "+
			"http://127.0.0.1:PORT`, with the container's port.")
	}
}

//go:build vm

package vmtest

import (
	"fmt"
	"strings"
)

func gatewayIsTheOwners(g guest) {
	g.want("systemctl is-enabled archy-web || true", "disabled")
	g.await(asOperator + "archy web enable")
	g.want("ps -o user:20= -p "+g.mainPID("archy-web")+"; systemctl is-enabled archy-web", "archy-owner\nenabled")
	output, _ := g.inSession("archy web pair || archy web disable || archy web serve || ls /var/lib/archy-owner/web")
	ordersRefused := strings.Count(output, "can never do that") == 2
	serveRefused := strings.Contains(output, "runs as archy-owner")
	if !ordersRefused || !serveRefused || !strings.Contains(output, "Permission denied") {
		g.t.Errorf("a session's tries gave %q", output)
	}
	g.refused(stranger, "archy web pair", "may not use")

	session := g.start("web", "echo seen from afar; sleep 9999")
	for _, host := range []string{"127.0.0.1:7443", "[::1]:7443"} {
		g.want(asTablet(host, g.run(asOperator+"archy web pair --json | jq -r .code"), session.ID), `"seen from afar"`)
	}
	g.run(asOperator + "archy web disable")
	g.want("systemctl is-active archy-web || true", "inactive")
}

// asTablet returns a script that pairs with a code, and prints a session's history.
func asTablet(host, code, session string) string {
	return fmt.Sprintf(`call() {
			curl -fsSk --max-time 60 -H "Origin: https://%s" -H "Authorization: Bearer $token" "https://%[1]s/api/$@"
		}
		token=$(call sign-in -d '{"proof":"pairing","secret":"%s"}' | jq -r .token)
		call sessions/%s/history`, host, code, session)
}

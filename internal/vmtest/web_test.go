//go:build vm

package vmtest

import (
	"strings"
)

func gatewayIsTheOwners(g guest) {
	const asOperator = "runuser -u " + operator + " -- "
	g.awaitWindow("")
	g.awaitDrawing("gateway")
	g.want("systemctl is-enabled archy-web || true", "disabled")
	g.await(asOperator + "archy web enable")
	g.want("ps -o user:20= -p "+g.mainPID("archy-web")+"; systemctl is-enabled archy-web", "archy-owner\nenabled")
	if output, _ := g.inSession("archy web pair || archy web disable || archy web serve || ls /var/lib/archy-owner/web"); strings.Count(output, "can never do that") != 2 ||
		!strings.Contains(output, "runs as archy-owner") || !strings.Contains(output, "Permission denied") {
		g.t.Errorf("a session's tries gave %q", output)
	}
	g.refused(stranger, "archy web pair", "may not use")

	session := g.start("web", "echo seen from afar; sleep 9999")
	const curl = `call() { curl -fsSk --max-time 60 -H "Origin: https://$host" -H "Authorization: Bearer $token" "https://$host/api/$@"; }; `
	for _, host := range []string{"127.0.0.1:7443", "[::1]:7443"} {
		g.want(curl+"host='"+host+"' code=$("+asOperator+`archy web pair --json | jq -r .code)
			token=$(call sign-in -d "{\"proof\":\"pairing\",\"secret\":\"$code\"}" | jq -r .token)
			call sessions/`+session.ID+"/history", `"seen from afar"`)
	}
	g.run(asOperator + "archy web disable")
	g.want("systemctl is-active archy-web || true", "inactive")
}

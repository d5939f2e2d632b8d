package system

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"archipelago-terminal/helper/wire"
)

func listWiFi(r Request) (any, error) {
	var result struct{ Networks []wire.WiFi }
	var err error
	if r.Node {
		err = r.rpc("network.scan-wifi", nil, &result)
	} else {
		var output string
		output, err = r.run("", "nmcli", "--terse", "--escape=no", "--fields=SIGNAL,SECURITY,SSID", "device", "wifi", "list")
		for line := range strings.Lines(output) {
			if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3); len(fields) == 3 {
				signal, _ := strconv.Atoi(fields[0])
				result.Networks = append(result.Networks, wire.WiFi{SSID: fields[2], Signal: signal, Security: fields[1]})
			}
		}
	}
	slices.SortStableFunc(result.Networks, func(a, b wire.WiFi) int { return cmp.Compare(b.Signal, a.Signal) })
	networks, seen := []wire.WiFi{}, map[string]bool{"": true}
	for _, network := range result.Networks {
		if !seen[network.SSID] {
			networks, seen[network.SSID] = append(networks, network), true
		}
	}
	return networks, err
}

func joinWiFi(r Request) (any, error) {
	ssid, password := r.Args[0], strings.Join(r.Args[1:], "")
	if ssid == "" || len(ssid) > 64 || len(password) > 63 || strings.ContainsFunc(ssid+password, unicode.IsControl) {
		return nil, wire.Errorf(wire.Invalid, "A network's name has 1 to 64 bytes, and its password up to 63, each on one line.")
	}
	var err error
	if r.Node {
		err = r.rpc("network.configure-wifi", map[string]any{"ssid": ssid, "password": password}, nil)
	} else {
		_, err = r.run(password+"\n", "nmcli", "--ask", "--wait=25", "device", "wifi", "connect", ssid)
	}
	if wire.KindOf(err) == wire.Failed { // Neither says why.
		err = wire.Errorf(wire.Failed, "%q could not be joined. Check the password, and that the network is in range.", ssid)
	}
	return changed(err, "Joined "+strconv.Quote(ssid)+".")
}

var resolvers = map[string][]string{
	"system": nil, "cloudflare": {"1.1.1.1", "1.0.0.1"}, "google": {"8.8.8.8", "8.8.4.4"}, "quad9": {"9.9.9.9", "149.112.112.112"}, "mullvad": {"194.242.2.2"},
}

func setDNS(r Request) (any, error) {
	provider := r.Args[0]
	servers, named := resolvers[provider]
	if !named || len(r.Args) > 1 {
		provider, servers = "custom", r.Args
	}
	byFamily := map[bool][]string{}
	for _, server := range servers {
		address, err := netip.ParseAddr(server)
		if err != nil || address.Zone() != "" {
			return nil, wire.Errorf(wire.Invalid, "%q is no provider or address. Use system, cloudflare, google, quad9, mullvad, or up to four IP addresses.", server)
		}
		byFamily[address.Is4()] = append(byFamily[address.Is4()], server)
	}
	message := "Names are now resolved by " + cmp.Or(strings.Join(servers, ", "), "the network's own servers") + "."
	switch {
	case r.Node && provider == "custom":
		return changed(r.rpc("network.configure-dns", map[string]any{"provider": provider, "servers": servers}, nil), message)
	case r.Node:
		return changed(r.rpc("network.configure-dns", map[string]any{"provider": provider}, nil), "DNS is now set to "+provider+".")
	case provider == "mullvad":
		return nil, wire.Errorf(wire.Unavailable, "Mullvad answers only encrypted DNS, which needs a node. Choose another provider.")
	}
	return changed(r.setConnectionsDNS(byFamily[true], byFamily[false]), message)
}

func (r Request) setConnectionsDNS(v4, v6 []string) error {
	active, err := r.run("", "nmcli", "--terse", "--fields=UUID,TYPE,DEVICE", "connection", "show", "--active")
	own, touched := strconv.FormatBool(len(v4)+len(v6) > 0), false
	for _, line := range strings.Fields(active) {
		fields := strings.SplitN(line, ":", 3)
		if len(fields) < 3 || slices.Contains([]string{"loopback", "bridge", "tun", "wireguard", "vpn"}, fields[1]) || err != nil {
			continue
		}
		touched = true
		if _, err = r.run("", "nmcli", "connection", "modify", fields[0], "ipv4.dns", strings.Join(v4, ","), "ipv6.dns", strings.Join(v6, ","),
			"ipv4.ignore-auto-dns", own, "ipv6.ignore-auto-dns", own); err == nil {
			_, err = r.run("", "nmcli", "device", "reapply", fields[2])
		}
	}
	if err == nil && !touched {
		return wire.Errorf(wire.Unavailable, "NetworkManager has no active connection here, so DNS is set some other way. Use the System administration terminal.")
	}
	return err
}

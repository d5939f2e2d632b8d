package system

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"archipelago-terminal/api/wire"
)

// The limits on a Wi-Fi network's name and password, in bytes.
const (
	maxSSID         = 64
	maxWiFiPassword = 63
)

// listWiFi returns each named network once, the strongest first.
func listWiFi(r Request) (any, error) {
	found, err := r.scanWiFi()
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(found, func(a, b wire.WiFi) int { return cmp.Compare(b.Signal, a.Signal) })

	networks := []wire.WiFi{}
	seen := map[string]bool{}
	for _, network := range found {
		if network.SSID != "" && !seen[network.SSID] {
			seen[network.SSID] = true
			networks = append(networks, network)
		}
	}
	return networks, nil
}

func (r Request) scanWiFi() ([]wire.WiFi, error) {
	if r.Node {
		var result struct{ Networks []wire.WiFi }
		err := r.rpc("network.scan-wifi", nil, &result)
		return result.Networks, err
	}

	output, err := r.run("", "nmcli", "--terse", "--escape=no", "--fields=SIGNAL,SECURITY,SSID",
		"device", "wifi", "list")
	if err != nil {
		return nil, err
	}
	var networks []wire.WiFi
	for line := range strings.Lines(output) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3)
		if len(fields) == 3 {
			signal, _ := strconv.Atoi(fields[0])
			networks = append(networks, wire.WiFi{SSID: fields[2], Signal: signal, Security: fields[1]})
		}
	}
	return networks, nil
}

func joinWiFi(r Request) (any, error) {
	ssid := r.Args[0]
	password := strings.Join(r.Args[1:], "")
	tooLong := len(ssid) > maxSSID || len(password) > maxWiFiPassword
	if ssid == "" || tooLong || strings.ContainsFunc(ssid+password, unicode.IsControl) {
		return nil, wire.Errorf(wire.Invalid, "A network's name has 1 to %d bytes, "+
			"and its password up to %d, each on one line.", maxSSID, maxWiFiPassword)
	}

	var err error
	if r.Node {
		err = r.rpc("network.configure-wifi", map[string]any{"ssid": ssid, "password": password}, nil)
	} else {
		_, err = r.run(password+"\n", "nmcli", "--ask", "--wait=25", "device", "wifi", "connect", ssid)
	}
	if wire.KindOf(err) == wire.Failed { // Neither says why.
		err = wire.Errorf(wire.Failed, "%q could not be joined. "+
			"Check the password, and that the network is in range.", ssid)
	}
	return changed(err, "Joined "+strconv.Quote(ssid)+".")
}

var resolvers = map[string][]string{
	"system":     nil,
	"cloudflare": {"1.1.1.1", "1.0.0.1"},
	"google":     {"8.8.8.8", "8.8.4.4"},
	"quad9":      {"9.9.9.9", "149.112.112.112"},
	"mullvad":    {"194.242.2.2"},
}

func setDNS(r Request) (any, error) {
	provider := r.Args[0]
	servers, named := resolvers[provider]
	if !named || len(r.Args) > 1 {
		provider = "custom"
		servers = r.Args
	}
	v4, v6, err := splitByFamily(servers)
	if err != nil {
		return nil, err
	}

	message := "Names are now resolved by " + cmp.Or(strings.Join(servers, ", "), "the network's own servers") + "."
	switch {
	case r.Node && provider == "custom":
		err := r.rpc("network.configure-dns", map[string]any{"provider": provider, "servers": servers}, nil)
		return changed(err, message)
	case r.Node:
		err := r.rpc("network.configure-dns", map[string]any{"provider": provider}, nil)
		return changed(err, "DNS is now set to "+provider+".")
	case provider == "mullvad":
		return nil, wire.Errorf(wire.Unavailable, "Mullvad answers only encrypted DNS, which needs a node. "+
			"Choose another provider.")
	}
	return changed(r.setConnectionsDNS(v4, v6), message)
}

func splitByFamily(servers []string) (v4, v6 []string, _ error) {
	for _, server := range servers {
		address, err := netip.ParseAddr(server)
		switch {
		case err != nil || address.Zone() != "":
			return nil, nil, wire.Errorf(wire.Invalid, "%q is no provider or address. "+
				"Use system, cloudflare, google, quad9, mullvad, or up to four IP addresses.", server)
		case address.Is4():
			v4 = append(v4, server)
		default:
			v6 = append(v6, server)
		}
	}
	return v4, v6, nil
}

// virtualConnections are the types of connection whose DNS is left alone.
var virtualConnections = []string{"loopback", "bridge", "tun", "wireguard", "vpn"}

// setConnectionsDNS gives the servers to each of NetworkManager's active connections.
func (r Request) setConnectionsDNS(v4, v6 []string) error {
	active, err := r.run("", "nmcli", "--terse", "--fields=UUID,TYPE,DEVICE", "connection", "show", "--active")
	if err != nil {
		return err
	}

	changedAny := false
	for _, line := range strings.Fields(active) {
		fields := strings.SplitN(line, ":", 3)
		if len(fields) < 3 || slices.Contains(virtualConnections, fields[1]) {
			continue
		}
		if err := r.setConnectionDNS(fields[0], fields[2], v4, v6); err != nil {
			return err
		}
		changedAny = true
	}
	if !changedAny {
		return wire.Errorf(wire.Unavailable, "NetworkManager has no active connection here, "+
			"so DNS is set some other way. Use the System administration terminal.")
	}
	return nil
}

func (r Request) setConnectionDNS(uuid, device string, v4, v6 []string) error {
	ignoreAutomatic := strconv.FormatBool(len(v4)+len(v6) > 0)
	_, err := r.run("", "nmcli", "connection", "modify", uuid,
		"ipv4.dns", strings.Join(v4, ","),
		"ipv6.dns", strings.Join(v6, ","),
		"ipv4.ignore-auto-dns", ignoreAutomatic,
		"ipv6.ignore-auto-dns", ignoreAutomatic)
	if err != nil {
		return err
	}
	_, err = r.run("", "nmcli", "device", "reapply", device)
	return err
}

package web

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"

	"archipelago-terminal/internal/pattern"
)

// DefaultPort is the gateway's, and the next one is its previews'.
const DefaultPort = "7443"

// Settings are the owner's web.toml.
type Settings struct {
	Listen        string
	PreviewListen string `toml:"preview_listen"` // By default the next port.
	Certificate   string
	Key           string
	// Origin and PreviewOrigin are what browsers use, where a name or a proxy stands in front.
	Origin         string
	PreviewOrigin  string    `toml:"preview_origin"`
	TrustedProxies []network `toml:"trusted_proxies"`
	// Allow adds to the private and local networks that may connect.
	Allow      []network
	SignInDays float64 `toml:"sign_in_days"`
}

// network is written as an address, or with a prefix length.
type network struct{ netip.Prefix }

func (n *network) UnmarshalText(text []byte) error {
	if address, err := netip.ParseAddr(string(text)); err == nil {
		n.Prefix = netip.PrefixFrom(address, address.BitLen())
		return nil
	}
	if err := n.Prefix.UnmarshalText(text); err != nil {
		return fmt.Errorf(`write an address or a network, like "10.0.0.0/8", in place of %q`, text)
	}
	return nil
}

var originForm = pattern.New(`^(https://[a-z0-9.:\[\]-]+)?$`)

// LoadSettings returns the settings that are in force, which are the file's last good ones while it has
// a mistake. If it was never good the error is tomlfile.Unusable, since the defaults listen everywhere.
func LoadSettings(files paths.Web) (Settings, error) {
	file := tomlfile.File{Path: files.Settings, Copies: files.LastGood(), NoDefaults: true}
	return tomlfile.Load(file, parseSettings)
}

// ReadSettings checks a file, which need not exist, without putting it in force.
func ReadSettings(path string) (Settings, error) { return tomlfile.Read(path, parseSettings) }

func parseSettings(text []byte) (Settings, error) {
	s := Settings{SignInDays: 30}
	if err := tomlfile.Decode(text, &s); err != nil {
		return s, err
	}
	s.Listen = cmp.Or(s.Listen, ":"+DefaultPort)
	s.Origin = strings.TrimSuffix(s.Origin, "/")
	s.PreviewOrigin = strings.TrimSuffix(s.PreviewOrigin, "/")
	return s, s.check()
}

func (s Settings) check() error {
	const (
		addressAdvice = `%s: write an address and a port, like "127.0.0.1:7443" or ":7443"`
		originAdvice  = `%s: write it in small letters, like "https://node.example:7443"`
	)
	validDays := s.SignInDays > 0 && s.SignInDays <= 365
	switch {
	case !isAddress(s.Listen):
		return tomlfile.At("listen", addressAdvice, "listen")
	case s.PreviewListen != "" && !isAddress(s.PreviewListen):
		return tomlfile.At("preview_listen", addressAdvice, "preview_listen")
	case !validDays:
		return tomlfile.At("sign_in_days", "sign_in_days: write a number above 0 and at most 365")
	case !originForm().MatchString(s.Origin):
		return tomlfile.At("origin", originAdvice, "origin")
	case !originForm().MatchString(s.PreviewOrigin):
		return tomlfile.At("preview_origin", originAdvice, "preview_origin")
	case s.Origin != "" && s.Origin == s.PreviewOrigin:
		return tomlfile.At("preview_origin", "preview_origin: make it differ from origin")
	}
	return nil
}

func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return false
	}
	_, err = net.LookupPort("tcp", port)
	return err == nil
}

package web

import (
	"cmp"
	"errors"
	"io/fs"
	"net/netip"
	"os"
	"regexp"
	"strings"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/tomlfile"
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
	address, err := netip.ParseAddr(string(text))
	if n.Prefix = netip.PrefixFrom(address, address.BitLen()); err != nil {
		return n.Prefix.UnmarshalText(text)
	}
	return nil
}

var originForm = regexp.MustCompile(`^(https://[a-z0-9.:\[\]-]+)?$`)

// ReadSettings returns the defaults if there is no file.
func ReadSettings(file string) (Settings, error) {
	s := Settings{SignInDays: 30}
	text, err := os.ReadFile(file)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = tomlfile.Decode(text, &s)
	}
	s.Listen, s.Origin, s.PreviewOrigin = cmp.Or(s.Listen, ":"+DefaultPort), strings.TrimSuffix(s.Origin, "/"), strings.TrimSuffix(s.PreviewOrigin, "/")
	switch {
	case err != nil:
		return s, wire.Errorf(wire.Invalid, "%s cannot be read (%v). Correct it.", file, err)
	case !(s.SignInDays > 0 && s.SignInDays <= 365):
		return s, wire.Errorf(wire.Invalid, "In %s, sign_in_days must be above 0 and at most 365.", file)
	case !originForm.MatchString(s.Origin) || !originForm.MatchString(s.PreviewOrigin) || s.Origin != "" && s.Origin == s.PreviewOrigin:
		return s, wire.Errorf(wire.Invalid, "In %s, write origin and preview_origin like https://node.example:7443, and make them differ.", file)
	}
	return s, nil
}

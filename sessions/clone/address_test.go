package clone

import (
	"fmt"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

func TestAddressesAsPeoplePasteThem(t *testing.T) {
	for text, want := range map[string]string{
		"https://example.org/me/blog.git":             "https://example.org/me/blog.git example.org blog",
		" git clone https://example.org/me/blog/\r\n": "https://example.org/me/blog/ example.org blog",
		"example.org/me/blog":                         "https://example.org/me/blog example.org blog",
		"https://example.org/me/blog?tab=readme#top":  "https://example.org/me/blog example.org blog",
		"HTTPS://me:SECRET@example.org:8443/blog":     "https://example.org:8443/blog example.org blog",
		"https://SECRET@example.org/blog":             "https://example.org/blog example.org blog",
		"me:SECRET@example.org/blog":                  "https://example.org/blog example.org blog",
		"git@example.org:me/blog.git":                 "git@example.org:me/blog.git example.org blog",
		"forge:blog":                                  "forge:blog forge blog",
		"ssh://git@[::1]:2222/blog/.git":              "ssh://git@[::1]:2222/blog/.git ::1 blog",
		"nostr://npub1abc/relay.example.org/blog":     "nostr://npub1abc/relay.example.org/blog npub1abc blog",
		"/media/usb/my blog":                          "/media/usb/my blog  my blog",
		"https://example.org/me/..":                   "https://example.org/me/.. example.org repository",
	} {
		a, err := parseAddress(text)
		if got := fmt.Sprint(a.location, " ", a.host, " ", a.folderName()); err != nil || got != want {
			t.Errorf("%q is %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestABadAddressIsRefusedAndNotQuoted(t *testing.T) {
	for _, text := range []string{
		"", "SECRET", "../SECRET", "--upload-pack=SECRET:x", "ext::sh -c SECRET", "fd::SECRET",
		"ssh://me:SECRET@example.org/blog", "https://me:12/SECRET@example.org/blog",
		"https://me:/SECRET@example.org/blog", "https://me:a@b/SECRET@example.org/blog",
		"https://me:SECRET#@example.org/blog", "https://me:SECRET%0ahost=other@example.org/blog",
		"https://example.org/\nSECRET", "https://example.org/\u202eSECRET", "https:///SECRET",
	} {
		if _, err := parseAddress(text); wire.KindOf(err) != wire.Invalid || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

package owner

import (
	"crypto/rand"
	"crypto/subtle"
	"runtime/debug"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"archipelago-terminal/api/wire"
)

// The second set of argon2id parameters that RFC 9106 recommends.
const (
	passes    = 3
	memoryKiB = 64 << 10
	lanes     = 4
	saltBytes = 16
	keyBytes  = 32
)

// hash is a passphrase as stored. It carries its parameters, so that later versions can raise them.
type hash struct {
	Passes    uint32 `json:"passes"`
	MemoryKiB uint32 `json:"memory_kib"`
	Lanes     uint8  `json:"lanes"`
	Salt      []byte `json:"salt"`
	Key       []byte `json:"argon2id"`
}

func newHash(passphrase string) (*hash, error) {
	length := utf8.RuneCountInString(norm.NFC.String(passphrase))
	switch {
	case length < wire.MinPassphrase:
		return nil, wire.Errorf(wire.Invalid, "A passphrase needs at least %d characters. "+
			"Choose a longer one.", wire.MinPassphrase)
	case len(passphrase) > wire.MaxSecretBytes:
		return nil, wire.Errorf(wire.Invalid, "A passphrase can have at most %d bytes. "+
			"Choose a shorter one.", wire.MaxSecretBytes)
	case strings.ContainsFunc(passphrase, unicode.IsControl):
		return nil, wire.Errorf(wire.Invalid, "A passphrase cannot hold tabs or other control characters, "+
			"which the lock screen cannot type. Choose one without them.")
	}
	h := &hash{Passes: passes, MemoryKiB: memoryKiB, Lanes: lanes, Salt: make([]byte, saltBytes)}
	_, _ = rand.Read(h.Salt) // It never fails.
	h.Key = h.derive(passphrase)
	return h, nil
}

func (h *hash) matches(passphrase string) bool {
	return subtle.ConstantTimeCompare(h.derive(passphrase), h.Key) == 1
}

// derive normalises, because keyboards differ in how they send an accent.
func (h *hash) derive(passphrase string) []byte {
	defer debug.FreeOSMemory()
	return argon2.IDKey(norm.NFC.Bytes([]byte(passphrase)), h.Salt, h.Passes, h.MemoryKiB, h.Lanes, keyBytes)
}

// usable rules out parameters that would crash or hang a check.
func (h *hash) usable() bool {
	const headroom = 16
	runs := h.Passes > 0 && h.Lanes > 0 && len(h.Key) == keyBytes
	affordable := h.Passes <= headroom*passes && h.MemoryKiB <= headroom*memoryKiB
	return runs && affordable
}

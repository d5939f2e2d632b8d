package transcript

import (
	"hash/maphash"
	"sync"

	"archipelago-terminal/api/wire"
)

// generationBytes bounds the log lines whose messages one generation of the cache holds.
const generationBytes = 2 << 20

// rendered keeps the latest messages, since the newest page is asked for several times a second during a turn.
var rendered cache

// cache keeps two generations, and forgets the older one when the newer is full.
type cache struct {
	mu           sync.Mutex
	hash         maphash.Hash
	newer, older map[uint64]wire.Message
	size         int
}

func (c *cache) get(e entry) wire.Message {
	c.mu.Lock()
	c.hash.Reset()
	size := 0
	for _, source := range e.sources {
		c.hash.WriteString(source)
		c.hash.WriteByte(0)
		size += len(source)
	}
	key := c.hash.Sum64()
	message, fresh := c.newer[key]
	old, kept := c.older[key]
	c.mu.Unlock()

	switch {
	case fresh:
		return message
	case kept:
		message = old
	default:
		message = e.build()
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.newer == nil || c.size > generationBytes {
		c.older, c.newer, c.size = c.newer, map[uint64]wire.Message{}, 0
	}
	c.newer[key] = message
	c.size += size
	return message
}

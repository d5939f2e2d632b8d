package render

// cache keeps what has been used lately. Each turn drops all that was not used since the turn before.
type cache[K comparable, V any] struct{ recent, older map[K]V }

func (c *cache[K, V]) get(key K) (value V, found bool) {
	value, found = c.recent[key]
	if found {
		return value, true
	}
	value, found = c.older[key]
	if found {
		c.put(key, value)
	}
	return value, found
}

func (c *cache[K, V]) put(key K, value V) {
	if c.recent == nil {
		c.recent = map[K]V{}
	}
	c.recent[key] = value
}

// obtain returns the value for a key, and makes it if need be. The cache holds at most twice the limit.
func (c *cache[K, V]) obtain(key K, limit int, build func(K) V) V {
	value, found := c.get(key)
	if !found {
		value = build(key)
		c.put(key, value)
	}
	if len(c.recent) >= limit {
		c.turn()
	}
	return value
}

func (c *cache[K, V]) forget(key K) {
	delete(c.recent, key)
	delete(c.older, key)
}

func (c *cache[K, V]) turn() {
	clear(c.older)
	c.recent, c.older = c.older, c.recent
}

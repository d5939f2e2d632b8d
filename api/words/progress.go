package words

import "archipelago-terminal/api/wire"

// Progress says what a step is doing, how far it is, and where it fetches from.
func Progress(p wire.Progress) string {
	text := p.What
	if p.Done > 0 {
		text += ": " + Bytes(uint64(p.Done))
	}
	if p.Done > 0 && p.Total > 0 {
		text += " of " + Bytes(uint64(p.Total))
	}
	if p.Source != "" {
		text += " (" + p.Source + ")"
	}
	return text
}

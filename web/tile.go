package web

import (
	"embed"
	"encoding/json"
	"net"

	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/files/tree"
)

//go:embed tile
var tileSources embed.FS

// Tile returns the source of the app whose tile on the dashboard leads to a gateway with these settings.
func Tile(s Settings) tree.Tree {
	files := tree.Embedded(tileSources, "tile")
	files.Graft("public/kit", webkit.Files())
	_, port, _ := net.SplitHostPort(s.Listen)
	where, _ := json.Marshal(map[string]string{"origin": s.Origin, "port": port}) // It holds only strings.
	files["public/gateway.json"] = where
	return files
}

package render

import "image"

// A row of tiles fits the processor's cache, so the layers of a pixel are blended without leaving it.
const tileWidth, tileHeight = 64, 32

// tiles finds what has changed between one scene and the next. Each tile of the window has a digest
// of the shapes that touch it, in their order.
type tiles struct {
	size    image.Point
	digests []uint64
}

// changed returns the areas in which s may differ from the scene before. Each lies in one row of tiles.
func (t *tiles) changed(s *scene) (areas []image.Rectangle) {
	whole := image.Rectangle{Max: s.size}
	grid := tilesUnder(whole).Max
	digests := digestTiles(s, grid)
	for i, digest := range digests {
		if s.size == t.size && digest == t.digests[i] {
			continue
		}
		area := tileAt(i%grid.X, i/grid.X).Intersect(whole)
		last := len(areas) - 1
		if last >= 0 && areas[last].Max == image.Pt(area.Min.X, area.Max.Y) {
			areas[last].Max = area.Max
		} else {
			areas = append(areas, area)
		}
	}
	t.size, t.digests = s.size, digests
	return areas
}

func digestTiles(s *scene, grid image.Point) []uint64 {
	digests := make([]uint64, grid.X*grid.Y)
	for i := range digests {
		digests[i] = mix(0, uint64(s.background))
	}
	for i := range s.shapes {
		shape := &s.shapes[i]
		under := tilesUnder(shape.visible)
		for y := under.Min.Y; y < under.Max.Y; y++ {
			for x := under.Min.X; x < under.Max.X; x++ {
				digests[y*grid.X+x] = shape.digest(digests[y*grid.X+x], tileAt(x, y))
			}
		}
	}
	return digests
}

// digest adds what a shape puts in a tile. Edges that are too far away to show there are left out,
// so the plain middle of a card is not repainted when the card moves.
func (s *shape) digest(digest uint64, tile image.Rectangle) uint64 {
	bounds := s.bounds
	if s.rim > 0 {
		bounds = bounds.Intersect(tile.Inset(-s.rim))
	}
	digest = mix(digest, s.identity)
	digest = mix(digest, uint64(s.tint))
	digest = mixRectangle(digest, bounds)
	return mixRectangle(digest, s.visible.Intersect(tile))
}

func mixRectangle(digest uint64, r image.Rectangle) uint64 {
	digest = mix(digest, uint64(uint32(r.Min.X))<<32|uint64(uint32(r.Min.Y)))
	return mix(digest, uint64(uint32(r.Max.X))<<32|uint64(uint32(r.Max.Y)))
}

// mix is one step of a multiplicative hash.
func mix(digest, value uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	digest = (digest ^ value) * goldenRatio
	return digest ^ digest>>29
}

func tileAt(column, row int) image.Rectangle {
	return image.Rect(column*tileWidth, row*tileHeight, (column+1)*tileWidth, (row+1)*tileHeight)
}

// tilesUnder returns the columns and rows of the tiles that an area of the window touches.
func tilesUnder(area image.Rectangle) image.Rectangle {
	return image.Rect(area.Min.X/tileWidth, area.Min.Y/tileHeight,
		(area.Max.X+tileWidth-1)/tileWidth, (area.Max.Y+tileHeight-1)/tileHeight)
}

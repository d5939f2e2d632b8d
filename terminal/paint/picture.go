package paint

import (
	"image"
	"image/color"

	"golang.org/x/image/draw"

	"archipelago-terminal/terminal/paint/internal/typeface"
)

func (z *rasterizer) fromPicture(face typeface.Styled, text string, key glyphKey) *glyph {
	picture, err := face.Picture(text)
	if err != nil {
		return nil
	}
	f := z.font
	room, size := key.cells()*f.width, picture.Bounds().Size()
	widest := float32(room)
	if key.cells() == 1 {
		widest *= 1 + symbolSpill
	}
	scale := min(widest/float32(size.X), float32(f.height)/float32(size.Y))
	w, h := max(1, nearest(float32(size.X)*scale)), max(1, nearest(float32(size.Y)*scale))
	scaled := image.NewRGBA(image.Rect(0, 0, w, h).Add(image.Pt((room-w)/2, (f.height-h)/2)))
	picture = reduce(picture, size.X/(2*w))
	draw.CatmullRom.Scale(scaled, scaled.Rect, picture, picture.Bounds(), draw.Src, nil)
	return z.packer.picture(scaled)
}

// reduce averages squares of factor by factor pixels, which spares the smooth scaler most of
// its work. Emoji come paletted; any other picture is returned as it is.
func reduce(picture image.Image, factor int) image.Image {
	source, ok := picture.(*image.Paletted)
	if !ok || factor < 2 {
		return picture
	}
	var colors [256][4]uint32
	for i, entry := range source.Palette {
		r, g, b, a := entry.RGBA()
		colors[i] = [4]uint32{r, g, b, a}
	}
	size := source.Rect.Size().Add(image.Pt(factor-1, factor-1)).Div(factor)
	reduced := image.NewRGBA(image.Rectangle{Max: size})
	total := uint32(factor*factor) * 0x101
	for y := range size.Y {
		for x := range size.X {
			var r, g, b, a uint32
			square := image.Rect(x*factor, y*factor, (x+1)*factor, (y+1)*factor).Intersect(source.Rect)
			for row := square.Min.Y; row < square.Max.Y; row++ {
				for _, index := range source.Pix[source.PixOffset(square.Min.X, row):][:square.Dx()] {
					c := &colors[index]
					r, g, b, a = r+c[0], g+c[1], b+c[2], a+c[3]
				}
			}
			reduced.SetRGBA(x, y, color.RGBA{uint8(r / total), uint8(g / total), uint8(b / total), uint8(a / total)})
		}
	}
	return reduced
}

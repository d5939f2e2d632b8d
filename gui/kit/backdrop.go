package kit

import (
	"image"
	"math"

	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/assets"
)

// horizon is where sea meets sky, as a part of the height.
const horizon = 0.80

// island is a hill on the horizon. Its middle and width are parts of the
// picture's width, its height a part of the picture's, and depth darkens it.
type island struct{ middle, width, height, depth float64 }

var islands = []island{
	{0.10, 0.13, 0.050, 0.22}, {0.47, 0.10, 0.030, 0.20}, {0.93, 0.14, 0.065, 0.24},
	{0.26, 0.15, 0.085, 0.42}, {0.66, 0.08, 0.040, 0.40}, {1.03, 0.11, 0.105, 0.52},
}

// NewBackdrop paints the dusk that the cards lie on: islands, and the last of the sun.
func NewBackdrop() *canvas.Raster {
	var painted *image.RGBA
	backdrop := canvas.NewRaster(func(width, height int) image.Image {
		if painted == nil || painted.Rect.Size() != image.Pt(width, height) {
			painted = paintDusk(width, height)
		}
		return painted
	})
	backdrop.ScaleMode = canvas.ImageScalePixels
	return backdrop
}

func paintDusk(width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	sky := channels(Colors.Backdrop)
	glow := channels(Colors.BackdropGlow)
	warmth := make([]float32, width)
	peaks := make([][]float32, width)
	for x := range width {
		across := float64(x) / float64(width)
		warmth[x] = float32(0.25 + 0.75*bell((across-0.76)/0.34))
		for _, i := range islands {
			peaks[x] = append(peaks[x], float32(i.heightAt(across)*float64(height)))
		}
	}
	for y := range height {
		above := horizon*float64(height) - float64(y)
		reach := 0.36
		light := float32(0.85 + 0.35*float64(y)/float64(height))
		mirror := float32(1)
		if above < 0 { // The sea is a darker, shorter mirror of the sky.
			above, reach, light, mirror = -above*1.5, 0.20, 0.86, 0.5
		}
		nearSun := float32(math.Exp(-above / float64(height) / reach * 1.6))
		for x := range width {
			shade := light
			for n, peak := range peaks[x] {
				if cover := min(peak-float32(above), 1); cover > 0 {
					shade = min(shade, light*(1-float32(islands[n].depth)*cover*mirror))
				}
			}
			warm := warmth[x] * nearSun
			dither := float32((x*7+y*11)%16) / 16 // Dark gradients band without it.
			pixel := picture.Pix[picture.PixOffset(x, y):]
			for c := range 3 {
				pixel[c] = uint8((sky[c]+(glow[c]-sky[c])*warm)*shade + dither)
			}
			pixel[3] = 0xff
		}
	}
	return picture
}

func (i island) heightAt(across float64) float64 {
	u := (across - i.middle) / i.width
	ridge := 1 + 0.16*math.Sin(5.3*u+9*i.middle) + 0.06*math.Sin(13*u+1)
	return i.height * (bell(u*1.3)*ridge - 0.06)
}

func bell(u float64) float64 { return math.Exp(-u * u) }

func channels(c assets.Color) [3]float32 { return [3]float32{float32(c.R), float32(c.G), float32(c.B)} }

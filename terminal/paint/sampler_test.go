package paint

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

var samplerDir = flag.String("sampler", "", "write the sampler at each scale as PNG files to this `folder`")

func TestSamplerPaintsEveryPixelOpaque(t *testing.T) {
	text, err := os.ReadFile("testdata/sampler.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, scale := range scales {
		frame := paintText(painterAt(t, defaultPixels*scale), string(text), 100)
		if n := frame.count(func(pixel uint32) bool { return pixel < opaque }); n != 0 {
			t.Errorf("scale %g: %d pixels are not opaque", scale, n)
		}
		if *samplerDir != "" {
			writePNG(t, filepath.Join(*samplerDir, fmt.Sprintf("sampler-%g.png", scale)), frame)
		}
	}
}

func writePNG(t *testing.T, path string, frame Frame) {
	picture := image.NewRGBA(frame.bounds())
	for i, pixel := range frame.Pix {
		colour := color.RGBA{uint8(pixel >> 16), uint8(pixel >> 8), uint8(pixel), 0xff}
		picture.SetRGBA(i%frame.Width, i/frame.Width, colour)
	}
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := png.Encode(file, picture); err != nil {
		t.Fatal(err)
	}
}

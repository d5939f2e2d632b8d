package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"archipelago-terminal/api/wire"
)

func encodePNG(t testing.TB, pixels image.Image) []byte {
	var data bytes.Buffer
	if err := png.Encode(&data, pixels); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// claiming returns a tiny PNG whose header gives another size.
func claiming(t *testing.T, pixels image.Image, width, height uint32) []byte {
	data := encodePNG(t, pixels)
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestBombsAndDamageAreRefused(t *testing.T) {
	dot := image.Rect(0, 0, 1, 1)
	whole := encodePNG(t, image.NewGray(dot))
	for name, c := range map[string]struct {
		data []byte
		want wire.Kind
	}{
		"square":     {claiming(t, image.NewGray(dot), 30_000, 30_000), wire.Limit},
		"thin":       {claiming(t, image.NewGray(dot), 1, 50_000_000), wire.Limit},
		"deep":       {claiming(t, image.NewRGBA64(dot), 7000, 7000), wire.Limit},
		"gif":        {[]byte("GIF89a\xff\xff\xff\xff\x00\x00\x00;"), wire.Limit},
		"cut short":  {whole[:len(whole)-20], wire.Invalid},
		"no image":   {[]byte("hello"), wire.Invalid},
		"acceptable": {whole, ""},
	} {
		if _, _, err := Preview(c.data); wire.KindOf(err) != c.want {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestALongImageIsShrunk(t *testing.T) {
	data, size, err := Preview(encodePNG(t, image.NewGray(image.Rect(0, 0, 8, 20_000))))
	if err != nil {
		t.Fatal(err)
	}
	shown, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil || size != image.Pt(8, 20_000) || shown.Width != 2 || shown.Height != 5000 {
		t.Errorf("an image of %v is shown at %d by %d (%v)", size, shown.Width, shown.Height, err)
	}
}

// photo returns a JPEG that is stored 32 by 16, with a white top left corner and an Exif orientation.
func photo(t testing.TB, orientation byte) []byte {
	pixels := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(pixels, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	var data bytes.Buffer
	if err := jpeg.Encode(&data, pixels, nil); err != nil {
		t.Fatal(err)
	}
	exif := []byte("\xff\xe1\x00\x1eExif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
	return slices.Concat(data.Bytes()[:2], exif, []byte{orientation, 0, 0}, data.Bytes()[2:])
}

func TestAPhotoStandsUpright(t *testing.T) {
	for orientation, corner := range map[byte]image.Point{
		1: {0, 0}, 2: {31, 0}, 3: {31, 15}, 4: {0, 15}, 5: {0, 0}, 6: {15, 0}, 7: {15, 31}, 8: {0, 31},
	} {
		data, size, err := Preview(photo(t, orientation))
		if err != nil {
			t.Fatal(err)
		}
		shown, _ := Decode(data)
		red, _, _, _ := shown.At(corner.X, corner.Y).RGBA()
		isTall := size == image.Pt(16, 32)
		if red < 0xc000 || size != shown.Bounds().Size() || isTall != (orientation >= 5) {
			t.Errorf("orientation %d: the size is %v, and the corner at %v has %#x", orientation, size, corner, red)
		}
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(photo(f, 6))
	f.Fuzz(func(t *testing.T, data []byte) {
		if found := orientationOf(data); !slices.Contains(exifOrientations[:], found) {
			t.Errorf("%+v is no orientation", found)
		}
	})
}

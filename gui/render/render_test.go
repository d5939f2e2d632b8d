package render

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"archipelago-terminal/assets/fonts"
	"archipelago-terminal/test/testrig"
)

var (
	windowSize = image.Pt(300, 200)
	navy       = color.NRGBA{R: 10, G: 20, B: 60, A: 0xff}
	glass      = color.NRGBA{R: 200, G: 100, B: 0, A: 0x80}
)

// window paints objects as the presenter does, but in memory of its own.
type window struct {
	recorder
	tiles tiles
	frame *bitmap
}

func newWindow(t *testing.T) *window {
	test.NewTempApp(t)
	return &window{frame: newBitmap(image.Rectangle{Max: windowSize})}
}

// show paints a frame, and returns how many pixels that took. The objects are clipped to an area.
func (w *window) show(scale float32, clip fyne.CanvasObject, objects ...fyne.CanvasObject) (painted int) {
	w.begin(windowSize, scale, navy)
	if clip != nil {
		w.StartClipping(clip.Position(), clip.Size())
	}
	for _, object := range objects {
		w.Paint(object, object.Position(), fyne.Size{})
	}
	s := w.end()
	for _, area := range w.tiles.changed(s) {
		s.paint(w.frame, area)
		painted += area.Dx() * area.Dy()
	}
	return painted
}

func (w *window) at(x, y int) pixel { return w.frame.pixels[y*windowSize.X+x] }

func placed[T fyne.CanvasObject](object T, x, y, width, height float32) T {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
	return object
}

func randomObject(r *rand.Rand) fyne.CanvasObject {
	colour := func() color.Color {
		return color.NRGBA{R: uint8(r.IntN(256)), G: 99, B: uint8(r.IntN(256)), A: uint8(r.IntN(4) * 85)}
	}
	objects := []fyne.CanvasObject{
		&canvas.Rectangle{FillColor: colour(), StrokeColor: colour(), StrokeWidth: float32(r.IntN(3))},
		&canvas.Rectangle{
			FillColor:    colour(),
			StrokeColor:  colour(),
			StrokeWidth:  1,
			CornerRadius: float32(r.IntN(40)),
		},
		&canvas.Circle{FillColor: colour()},
		&canvas.Line{StrokeColor: colour(), StrokeWidth: 1},
		&canvas.Text{Text: "Ångström\tgj 🚀"[:10+3*r.IntN(2)], Color: colour(), TextSize: float32(10 + r.IntN(20))},
		canvas.NewImageFromImage(speckled(r)),
	}
	return scatter(r, objects[r.IntN(len(objects))])
}

func scatter(r *rand.Rand, object fyne.CanvasObject) fyne.CanvasObject {
	return placed(object, r.Float32()*340-60, r.Float32()*240-60, r.Float32()*300, r.Float32()*200)
}

func TestRepaintingWhatChangedGivesTheSameFrameAsPaintingAll(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	w := newWindow(t)
	objects := []fyne.CanvasObject{randomObject(r)}
	clip := placed(new(canvas.Rectangle), 0, 0, 300, 200)
	scale := float32(1)
	for step := range 600 {
		chosen := r.IntN(len(objects))
		object := objects[chosen]
		switch r.IntN(8) {
		case 0:
			objects = append(objects[max(len(objects)-12, 0):], randomObject(r))
		case 1:
			objects[chosen] = randomObject(r)
		case 2:
			objects[chosen], objects[0] = objects[0], object
		case 3:
			placed(clip, r.Float32()*40, r.Float32()*40, 150+r.Float32()*150, 100+r.Float32()*100)
		case 4:
			scale = []float32{1, 1, 1.3, 2}[r.IntN(4)]
		default:
			object.Move(object.Position().AddXY(float32(r.IntN(5)-2), float32(r.IntN(9)-4)))
		}
		w.show(scale, clip, objects...)

		afresh := newBitmap(w.frame.bounds)
		w.scene.paint(afresh, afresh.bounds)
		if !slices.Equal(w.frame.pixels, afresh.pixels) {
			t.Fatalf("step %d left stale pixels", step)
		}
	}
}

func TestOnlyWhatChangedIsRepainted(t *testing.T) {
	w := newWindow(t)
	card := placed(&canvas.Rectangle{FillColor: glass, CornerRadius: 8}, 2, -100, 296, 500)
	text := placed(canvas.NewText("one", color.White), 70, 36, 0, 0)
	w.show(1, nil, card, text)

	if painted := w.show(1, nil, card, text); painted != 0 {
		t.Errorf("the same scene took %d pixels", painted)
	}
	text.Text = "two"
	if painted := w.show(1, nil, card, text); painted != tileWidth*tileHeight {
		t.Errorf("a new word took %d pixels, want one tile", painted)
	}
	card.Move(fyne.NewPos(2, -110))
	if painted := w.show(1, nil, card, text); painted != 0 {
		t.Errorf("a card whose top and bottom are out of view took %d pixels to scroll", painted)
	}
}

func TestARoundedBoxIsBlendedAndClipped(t *testing.T) {
	w := newWindow(t)
	card := placed(&canvas.Rectangle{FillColor: glass, CornerRadius: 16}, 10, 10, 101, 100)
	w.show(1, placed(new(canvas.Rectangle), 0, 0, 300, 60), card)

	const blended = 0xff693c1e // Half of glass and half of navy.
	want := map[image.Point]pixel{
		{60, 40}: blended, {12, 40}: blended, {108, 40}: blended, {60, 59}: blended,
		{11, 11}: pixelOf(navy), {109, 11}: pixelOf(navy), {60, 60}: pixelOf(navy), {112, 40}: pixelOf(navy),
	}
	for at, colour := range want {
		if got := w.at(at.X, at.Y); got != colour {
			t.Errorf("the pixel at %v is %08x, want %08x", at, got, colour)
		}
	}
}

func TestARefreshedRasterIsDrawnAgain(t *testing.T) {
	w := newWindow(t)
	colour := color.RGBA{R: 0xff, A: 0xff}
	raster := placed(canvas.NewRaster(func(int, int) image.Image { return image.NewUniform(colour) }), 0, 0, 50, 50)
	w.show(1, nil, raster)

	w.Free(raster)
	if painted := w.show(1, nil, raster); painted != 0 {
		t.Errorf("the same picture took %d pixels", painted)
	}
	colour = color.RGBA{G: 0xff, A: 0xff}
	w.Free(raster)
	w.show(1, nil, raster)
	if got := w.at(25, 25); got != 0xff00ff00 {
		t.Errorf("the picture is %08x, want green", got)
	}
}

func TestTextMeasuresAsFyneDoes(t *testing.T) {
	test.NewTempApp(t)
	for _, text := range []string{"", " ", "AVA To fit, 1 – 2", "größe привет", "ship 🚀 it"} {
		for _, style := range []fyne.TextStyle{{}, {Bold: true}, {Monospace: true}} {
			want, wantBaseline := fyne.CurrentApp().Driver().RenderedTextSize(text, 14, style, nil)
			got, baseline := measuringDriver{}.RenderedTextSize(text, 14, style, nil)
			if got != want || baseline != wantBaseline {
				t.Errorf("%q in %+v is %v on %v, want %v on %v", text, style, got, baseline, want, wantBaseline)
			}
		}
	}
}

func TestAnEmojiKeepsItsColoursAndLettersTakeTheText(t *testing.T) {
	w := newWindow(t)
	tinted := func(text string) (count int) {
		w.show(1, nil, &canvas.Text{Text: text, Color: color.White, TextSize: 40, FontSource: theme.DefaultTextFont()})
		for _, p := range w.frame.pixels {
			if red, blue := uint8(p>>16), uint8(p); red > blue {
				count++
			}
		}
		return count
	}
	if count := tinted("😀"); count < 300 {
		t.Errorf("a yellow face has %d warm pixels", count)
	}
	if count := tinted("H"); count != 0 || !slices.Contains(w.frame.pixels, 0xffffffff) {
		t.Errorf("a white letter has %d warm pixels, or no white one", count)
	}
}

func TestCharactersThatNoBundledFontHasComeFromTheSystem(t *testing.T) {
	testrig.Need(t, "fc-match") // Its fonts are installed with it.
	test.NewTempApp(t)
	for _, g := range setLine("終端한", 14, fyne.TextStyle{}, nil).glyphs {
		if g.id == 0 {
			t.Errorf("the character at %v is drawn as a box", g.at)
		}
	}
}

func TestCodeHasNoLigatures(t *testing.T) {
	mono := fyne.NewStaticResource("mono.ttf", fonts.Mono)
	joined := setLine("!=", 14, fyne.TextStyle{}, mono).glyphs
	for i, character := range []string{"!", "="} {
		if alone := setLine(character, 14, fyne.TextStyle{}, mono).glyphs[0]; joined[i].id != alone.id {
			t.Errorf("%q is drawn differently beside its neighbour", character)
		}
	}
}

func speckled(r *rand.Rand) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 3, 3))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(r.IntN(256))
	}
	return picture
}

func TestARecolouredRectangleLooksAsItWillInTheNextFrame(t *testing.T) {
	under := placed(canvas.NewRectangle(color.NRGBA{R: 200, A: 255}), 0, 0, 60, 60)
	button := placed(&canvas.Rectangle{CornerRadius: 8}, 10, 10, 80, 40)
	over := placed(canvas.NewRectangle(color.NRGBA{G: 200, A: 128}), 30, 20, 60, 60)
	clip := placed(canvas.NewRectangle(nil), 0, 0, 70, 70)
	w := newWindow(t)
	w.show(1, clip, under, button, over)

	for _, fill := range []color.NRGBA{{B: 255, A: 90}, {R: 9, A: 255}, {}} {
		button.FillColor = fill
		early := newBitmap(w.frame.bounds)
		w.recoloured(button).paint(early, early.bounds)
		w.show(1, clip, under, button, over)
		if !slices.Equal(early.pixels, w.frame.pixels) {
			t.Errorf("in %v it differs from the next frame", fill)
		}
	}
	if w.recoloured(clip) != nil {
		t.Error("a rectangle that was not drawn has a scene")
	}
}

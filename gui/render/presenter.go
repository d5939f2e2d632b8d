package render

import (
	"image"

	"archipelago-terminal/internal/display/surface"
)

// presenter paints scenes on its own goroutine, while the UI goroutine goes on to the next one.
type presenter struct {
	scenes  chan *scene // Holds the latest one that has not been painted.
	exposed chan struct{}

	surface *surface.Surface
	frame   *bitmap
	tiles   tiles
}

// startPresenter shows scenes in an X window for the rest of the program, or calls failed.
func startPresenter(window uintptr, failed func()) *presenter {
	p := &presenter{scenes: make(chan *scene, 1), exposed: make(chan struct{}, 1), frame: new(bitmap)}
	go func() {
		_ = p.run(window) // A failure costs only speed.
		failed()
	}()
	return p
}

// show replaces any scene that is still waiting. Only one goroutine may call it.
func (p *presenter) show(s *scene) {
	select {
	case <-p.scenes:
	default:
	}
	p.scenes <- s
}

func (p *presenter) run(window uintptr) (err error) {
	p.surface, err = surface.Open(window, p.expose)
	if err != nil {
		return err
	}
	defer p.surface.Close()
	p.surface.Lower() // The terminal has a surface of its own.
	for {
		select {
		case <-p.exposed:
			p.surface.Present([]image.Rectangle{p.frame.bounds})
		case s := <-p.scenes:
			if err := p.present(s); err != nil {
				return err
			}
		}
	}
}

func (p *presenter) expose() {
	select {
	case p.exposed <- struct{}{}:
	default:
	}
}

func (p *presenter) present(s *scene) error {
	whole := image.Rectangle{Max: s.size}
	if whole.Empty() {
		return nil
	}
	resized := whole != p.frame.bounds
	if resized {
		pixels, err := p.surface.Allocate(s.size)
		if err != nil {
			return err
		}
		p.frame = &bitmap{bounds: whole, pixels: pixels}
	}
	changed := p.tiles.changed(s)
	for _, area := range changed {
		s.paint(p.frame, area)
	}
	if resized {
		p.surface.Place(image.Point{}, nil)
	}
	if len(changed) > 0 {
		p.surface.Present(changed)
	}
	return nil
}

// Package glide turns wheel notches and flings into smooth scrolling, the same
// for lists and for the terminal. Use it on the UI goroutine.
package glide

import (
	"math"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
)

// Slop is how far a finger may wander, in units, and still have tapped.
const Slop = 10

// Reduced is the owner's choice of less motion: nothing coasts or blinks. Any goroutine may read it.
var Reduced atomic.Bool

// A glide covers all but 1/e of what remains in each time constant.
const (
	wheelTime = 45 * time.Millisecond
	flingTime = 325 * time.Millisecond
)

const (
	sampleWindow  = 100 * time.Millisecond // Only this last part of a drag sets a fling's speed.
	minFlingSpeed = 150                    // Units a second.
	maxFlingSpeed = 8000
)

type sample struct {
	at    time.Time
	delta float32
}

// Glide moves something along one axis.
type Glide struct {
	// Move scrolls by delta units and reports whether there is room to go on.
	Move func(delta float32) bool

	samples   []sample
	remaining float32
	decay     time.Duration
	last      time.Time
	animation *fyne.Animation
}

// Drag follows a finger, and notes its speed for Release.
func (g *Glide) Drag(delta float32) {
	g.Stop()
	now := time.Now()
	g.samples = append(g.recent(now), sample{now, delta})
	g.Move(delta)
}

func (g *Glide) recent(now time.Time) []sample {
	for len(g.samples) > 0 && now.Sub(g.samples[0].at) > sampleWindow {
		g.samples = g.samples[1:]
	}
	return g.samples
}

// Release ends a drag, with a fling if the finger was still moving.
func (g *Glide) Release() {
	now := time.Now()
	speed := speedOf(g.recent(now), now)
	g.samples = nil
	if math.Abs(speed) >= minFlingSpeed && !Reduced.Load() {
		g.start(float32(speed*flingTime.Seconds()), flingTime)
	}
}

func speedOf(samples []sample, now time.Time) float64 {
	if len(samples) < 3 {
		return 0
	}
	var distance float64
	for _, s := range samples[1:] {
		distance += float64(s.delta)
	}
	elapsed := max(now.Sub(samples[0].at), sampleWindow/4)
	return min(max(distance/elapsed.Seconds(), -maxFlingSpeed), maxFlingSpeed)
}

// Push adds a distance to be covered quickly, as for a wheel notch.
func (g *Glide) Push(distance float32) {
	if g.Flinging() {
		g.Stop()
	}
	if Reduced.Load() {
		g.Move(distance)
		return
	}
	g.start(g.remaining+distance, wheelTime)
}

// Flinging reports whether a fling is still running.
func (g *Glide) Flinging() bool { return g.animation != nil && g.decay == flingTime }

// Stop halts any glide where it is.
func (g *Glide) Stop() {
	if g.animation != nil {
		g.animation.Stop()
	}
	g.animation, g.remaining = nil, 0
}

func (g *Glide) start(distance float32, decay time.Duration) {
	g.remaining, g.decay = distance, decay
	if g.animation == nil {
		g.last = time.Now()
		g.animation = &fyne.Animation{Duration: time.Second, RepeatCount: fyne.AnimationRepeatForever, Tick: g.tick}
		g.animation.Start()
	}
}

func (g *Glide) tick(float32) {
	if g.animation == nil {
		return
	}
	now := time.Now()
	step := g.remaining * float32(1-math.Exp(-float64(now.Sub(g.last))/float64(g.decay)))
	arrived := math.Abs(float64(g.remaining-step)) < 2
	if arrived {
		step = g.remaining
	}
	g.last, g.remaining = now, g.remaining-step
	if !g.Move(step) || arrived {
		g.Stop()
	}
}

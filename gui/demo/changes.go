package demo

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"math"
	"path/filepath"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/internal/madeup/scripted"
)

// turnsScript is what the demo's agent does in the session "tide chart": two turns, with changes of each kind.
// It announces each as an agent's hooks would, and waits until the helper has noted that.
const turnsScript = `announce() {
  printf '{"hook_event_name": "%s"}' "$1" | "$ARCHY_PROGRAM" hook
  for _ in $(seq 300); do
    "$ARCHY_PROGRAM" agent changes "$ARCHY_SESSION" --json | grep -q "$2" && return
    sleep 0.1
  done
}
turn() {
  announce UserPromptSubmit '"status": *"Working"'
  "$@"
  announce Stop '"working": *false'
}
second() {
  cp -R ~/.demo/turns/second/. .
  mkdir bin; mv serve.sh bin/serve; chmod +x bin/serve
  rm src/format.ts
}
turn cp -R ~/.demo/turns/first/. .
turn second
echo "It has made two turns. Changes shows them, and you can comment on them, undo them or commit them."
`

const nextTide = `import { table } from './table'

// nextHighTide is undefined after the table's last row.
export const nextHighTide = (now: Date) => table().find((tide) => tide.high && tide.at > now)
`

const routes = `import { nextHighTide } from './next'
import { table } from './table'

export const routes = {
  '/tides': () => table().filter((tide) => tide.at > new Date()),
  '/tides/next': () => nextHighTide(new Date()) ?? { error: 'The table has run out.' },
}
`

const page = `import { table } from './table'
import { nextHighTide } from './next'

const clock = new Intl.DateTimeFormat('en-GB', { hour: '2-digit', minute: '2-digit' })

export const banner = () => clock.format(nextHighTide(new Date()).at)
export const page = () => table().map((tide) => clock.format(tide.at))
`

// startTurns starts a session whose agent changes a project. It goes on while the window opens.
func (d *Demo) startTurns(ctx context.Context) error {
	project := tree.Tree{"serve.sh": []byte("#!/bin/sh\nexec node src/main.ts\n"), "public/chart.png": chart(1)}
	for name, text := range scripted.Project {
		project[name] = []byte(text)
	}
	turns := tree.Tree{
		"play.sh":                 []byte(turnsScript),
		"first/src/next.ts":       []byte(nextTide),
		"second/src/api.ts":       []byte(routes),
		"second/src/page.ts":      []byte(page),
		"second/public/chart.png": chart(2),
	}
	dir := filepath.Join(d.home(), "Work/tide-chart")
	if err := project.Create(dir, nil); err != nil {
		return err
	}
	if err := turns.Create(filepath.Join(d.home(), ".demo/turns"), nil); err != nil {
		return err
	}
	_, err := d.client.FirstCommit(ctx, dir)
	if wire.KindOf(err) == wire.Unavailable {
		return nil // Without Git the rest of the demo still works.
	}
	if err != nil {
		return err
	}
	const launch = `DEMO_TURNS=~/.demo/turns/play.sh exec "$ARCHY_PROGRAM" launch demo`
	_, err = d.client.Create(ctx, wire.NewSession{Name: "tide chart", Dir: dir, Program: []string{"sh", "-c", launch}})
	return err
}

// chart draws some days of tides, as a PNG file.
func chart(days float64) []byte {
	const width, height = 320, 140
	sky := color.RGBA{R: 0x17, G: 0x1d, B: 0x2c, A: 0xff}
	sea := color.RGBA{R: 0x60, G: 0xa5, B: 0xfa, A: 0xff}
	picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{sky, sea})
	for x := range width {
		level := height/2 + height/4*math.Sin(4*math.Pi*days*float64(x)/width)
		for y := int(level); y < height; y++ {
			picture.Set(x, y, sea)
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes any write.
	return file.Bytes()
}

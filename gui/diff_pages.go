package gui

import (
	"context"
	"slices"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
)

const (
	// diffPageLines is a few screens of a diff, so that scrolling seldom waits and opening never does for long.
	diffPageLines = 100
	// diffPagesKept is how many pages stay in memory on each side of the last one that was needed.
	diffPagesKept = 40
	// imagesKept takes its place for images, which are far larger.
	imagesKept = 16
	// diffPagesAtOnce bounds the pages that are fetched between two redraws.
	diffPagesAtOnce = 6
)

// diffPage is some lines of one file's diff, or both sides of an image.
type diffPage struct {
	file wire.ChangedFile
	from int
	// asked is the ID of the change for which it was last requested.
	asked   string
	content *diffContent // It is nil until the page has come.
}

// diffContent is what the helper gave for a page.
type diffContent struct {
	change string // Its ID. It is an earlier one while the page is being fetched again.
	lines  []wire.DiffLine
	images []imageSide
	err    error
}

// diffPages divides a change into pages, and fetches those that come near the view.
type diffPages struct {
	client  *client.Client
	subject wire.Subject
	arrived func()

	change   string
	all      []*diffPage // In the order of the files.
	needed   int         // The index of the last page that came into view.
	queue    []*diffPage
	fetching bool
}

func (p *diffPages) forget() {
	p.change = ""
	p.all = nil
	p.queue = nil
}

// follow turns to a newer state of the change. Each page keeps its content until the newer has come.
func (p *diffPages) follow(change wire.Change) {
	if change.ID == p.change {
		return
	}
	type place struct {
		path string
		from int
	}
	known := map[place]*diffContent{}
	for _, page := range p.all {
		known[place{page.file.Path, page.from}] = page.content
	}

	p.forget()
	p.change = change.ID
	for _, file := range change.Files {
		lines := file.Lines
		if file.Kind == wire.ImageChange {
			lines = 1
		}
		for from := 0; from < lines; from += diffPageLines {
			p.all = append(p.all, &diffPage{file: file, from: from, content: known[place{file.Path, from}]})
		}
	}
}

// need fetches a page that has come into view, and then its neighbours.
func (p *diffPages) need(index int) {
	p.needed = index
	for _, i := range []int{index, index + 1, index - 1} {
		if i >= 0 && i < len(p.all) && p.all[i].asked != p.change {
			p.all[i].asked = p.change
			p.queue = append(p.queue, p.all[i])
		}
		p.fetchQueued()
	}
}

// retry drops the pages that failed, so that they are fetched again when they are next drawn.
func (p *diffPages) retry() {
	for _, page := range p.all {
		if page.content != nil && page.content.err != nil {
			page.drop()
		}
	}
}

func (page *diffPage) drop() {
	page.asked = ""
	page.content = nil
}

// fetchQueued takes the latest pages first, since a fling has already left the others behind.
func (p *diffPages) fetchQueued() {
	if p.fetching || len(p.queue) == 0 {
		return
	}
	rest := max(len(p.queue)-diffPagesAtOnce, 0)
	batch := slices.Clone(p.queue[rest:])
	p.queue = p.queue[:rest]
	p.fetching = true

	change := p.change
	fetch := func(ctx context.Context) (contents []*diffContent, _ error) {
		for _, page := range batch {
			contents = append(contents, p.fetch(ctx, change, page.file, page.from))
		}
		return contents, nil
	}
	request(fetch, func(contents []*diffContent, _ error) {
		p.fetching = false
		for i, page := range batch {
			page.content = contents[i]
		}
		p.dropDistant()
		p.arrived()
		p.fetchQueued()
	})
}

// fetch runs off the UI goroutine.
func (p *diffPages) fetch(ctx context.Context, change string, file wire.ChangedFile, from int) *diffContent {
	content := &diffContent{change: change}
	if file.Kind == wire.ImageChange {
		wanted := wire.ImageRequest{Subject: p.subject, Change: change, Path: file.Path}
		content.images, content.err = fetchImageSides(ctx, p.client, wanted)
		return content
	}
	wanted := wire.DiffRequest{Subject: p.subject, Change: change, Path: file.Path, From: from, Limit: diffPageLines}
	page, err := p.client.Diff(ctx, wanted)
	content.lines = page.Lines
	content.err = err
	return content
}

func (p *diffPages) dropDistant() {
	for i, page := range p.all {
		kept := diffPagesKept
		if page.file.Kind == wire.ImageChange {
			kept = imagesKept
		}
		if page.content != nil && (i < p.needed-kept || i > p.needed+kept) {
			page.drop()
		}
	}
}

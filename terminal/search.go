package terminal

import (
	"image/color"
	"sort"

	"archipelago-terminal/assets"
	"archipelago-terminal/terminal/history"
	"archipelago-terminal/terminal/paint"
)

// SearchResult describes a search. The zero value means that there is none.
type SearchResult struct {
	Query   string
	Matches int
	Current int  // From 1, counting from the oldest.
	More    bool // There are more matches than are counted.
	// Alternate is set when the program's screen keeps no history, so that
	// only that screen and what came before the program were searched.
	Alternate bool
}

type search struct {
	query   string
	matches []history.Match
	current int
	more    bool
}

func (s *search) result(doc *history.Document) SearchResult {
	if s.query == "" {
		return SearchResult{}
	}
	return SearchResult{s.query, len(s.matches), min(s.current+1, len(s.matches)), s.more, doc.Pane.Alternate}
}

// Search finds text in the whole history of the active pane, and shows the newest match.
func (t *Terminal) Search(query string) {
	serial := t.searches.Add(1)
	t.inOrder(func() {
		if t.searches.Load() == serial { // Otherwise the owner has typed on.
			t.find(query)
		}
	})
}

// StepSearch shows a later match, or with a negative step an earlier one, wrapping at the ends.
func (t *Terminal) StepSearch(step int) {
	t.inOrder(func() {
		if count := len(t.review.search.matches); count > 0 {
			t.edit(func(r *review, rowHeight int) { r.showMatch((r.search.current+step+count)%count, rowHeight) })
		}
	})
}

func (t *Terminal) find(query string) {
	if query == "" {
		t.closeReview()
		return
	}
	if !t.openReview(activePane) {
		return
	}
	matches, more := t.review.doc.Find(query)
	t.edit(func(r *review, rowHeight int) {
		r.search = search{query: query, matches: matches, more: more}
		if len(matches) > 0 {
			r.showMatch(len(matches)-1, rowHeight)
		}
	})
}

// showMatch centres a match, unless it is already clear of the search bar at the top.
func (r *review) showMatch(index, rowHeight int) {
	r.search.current = index
	row, rows := r.doc.Span(r.search.matches[index]).From.Row, r.doc.Pane.Rows
	if inView := row - r.top(rowHeight)/rowHeight; inView < rows/4 || inView >= rows {
		r.scrollTo(float64((r.doc.ScreenTop()-row+rows/2)*rowHeight), rowHeight)
	}
}

func (r *review) matchMarks(row int) (marks []paint.Mark) {
	matches := r.search.matches
	// Within a wrapped line too, matches end in order.
	first := sort.Search(len(matches), func(i int) bool {
		return matches[i].FirstRow > row || matches[i].LastRow >= row && r.doc.Span(matches[i]).To.Row >= row
	})
	for i := first; i < len(matches) && matches[i].FirstRow <= row; i++ {
		from, to, ok := r.doc.Span(matches[i]).Columns(row, r.doc.Pane.Cols)
		if !ok {
			break
		}
		tint := color.NRGBA(assets.Tokens.Color.Brand.Alpha(40))
		marks = append(marks, paint.Mark{From: from, To: to, Color: tint, Solid: i == r.search.current})
	}
	return marks
}

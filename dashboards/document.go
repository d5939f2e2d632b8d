package dashboards

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"archipelago-terminal/gui/kit"
)

const (
	// maxMarkdown is the longest document that is rendered. A longer one is shown as its text.
	maxMarkdown = 128 << 10
	maxNesting  = 6
)

// document renders Markdown, a block at a time. Links and HTML stay text.
func document(markdown string) fyne.CanvasObject {
	if len(markdown) > maxMarkdown {
		return listing(markdown)
	}
	source := []byte(strings.TrimPrefix(strings.ReplaceAll(markdown, "\r\n", "\n"), "\uFEFF"))
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	var blocks []ast.Node
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		blocks = append(blocks, block)
	}
	return paged(12, len(blocks), 40, func(from, to int) (views []fyne.CanvasObject) {
		for _, block := range blocks[from:to] {
			views = append(views, markup(source).block(block, 0))
		}
		return views
	})
}

type markup []byte

func (m markup) children(parent ast.Node, depth int) (views []fyne.CanvasObject) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		views = append(views, m.block(child, depth+1))
	}
	return views
}

func (m markup) block(node ast.Node, depth int) fyne.CanvasObject {
	if depth > maxNesting {
		return kit.NewListing(m.words(node), kit.Body)
	}
	switch n := node.(type) {
	case *ast.Heading:
		if n.Level == 1 {
			return kit.NewListing(m.words(n), kit.CardTitle)
		}
		return kit.NewListing(m.words(n), kit.Strong)
	case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
		return kit.Inset(listing(string(n.Lines().Value(m))))
	case *ast.ThematicBreak:
		return kit.Divider()
	case *ast.Blockquote:
		rule := canvas.NewRectangle(kit.Colors.Accent)
		margin := kit.Custom(func(size fyne.Size) { kit.Place(rule, 0, 0, 2, size.Height) }, rule)
		quoted := kit.Column(8, m.children(n, depth)...)
		return kit.Stack(margin, kit.Pad(12, 2, quoted))
	case *ast.List:
		items := kit.Column(4)
		for i, item := 0, n.FirstChild(); item != nil; i, item = i+1, item.NextSibling() {
			marker := "•"
			if n.IsOrdered() {
				marker = fmt.Sprint(n.Start+i, ".")
			}
			items.Add(kit.Hanging(8, kit.NewLabel(marker, kit.Body), kit.Column(4, m.children(item, depth)...)))
		}
		return items
	case *tables.Table:
		rows := kit.Column(8)
		for row := n.FirstChild(); row != nil; row = row.NextSibling() {
			style := kit.Body
			if row == n.FirstChild() {
				style = kit.Tag
			}
			cells := kit.Grid(12, 70)
			for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
				cells.Add(kit.Column(0, kit.NewListing(m.words(cell), style)))
			}
			rows.Objects = append(rows.Objects, cells, kit.Divider())
		}
		return rows
	}
	return kit.NewListing(m.words(node), kit.Body)
}

// words returns a node's text without its marks.
func (m markup) words(root ast.Node) string {
	var words strings.Builder
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It returns no error.
		switch n := node.(type) {
		case *ast.Text:
			if entering {
				words.Write(n.Value(m))
			} else if n.SoftLineBreak() || n.HardLineBreak() {
				words.WriteByte(' ')
			}
		case *ast.AutoLink:
			if entering {
				words.Write(n.URL(m))
			}
		case *ast.RawHTML:
			if entering {
				words.Write(n.Segments.Value(m))
			}
		case *ast.Link:
			if !entering {
				fmt.Fprintf(&words, " (%s)", n.Destination)
			}
		}
		return ast.WalkContinue, nil
	})
	return words.String()
}

package markup

import (
	"bytes"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"archipelago-terminal/api/wire"
)

const (
	// maxIndent is the deepest list that is drawn further in than the one around it.
	maxIndent    = 6
	maxLinkBytes = 2048

	// The parser's work grows with the square of these, so a text past any of them is shown as it is.
	maxMarkdownBytes  = 128 << 10
	maxNestingColumns = 200    // Of the spaces, bullets and quote marks that start a line.
	maxParagraphSigns = 4000   // Of the brackets and emphasis marks between two blank lines.
	maxTableCells     = 50_000 // Between two blank lines.
)

// markdownParser knows no HTML and no link definitions, so both stay text and nothing is hidden.
var markdownParser = sync.OnceValue(func() parser.Parser {
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser()
	})
	inlines := slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewRawHTMLParser()
	})
	base := parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))
	return goldmark.New(goldmark.WithParser(base), goldmark.WithExtensions(extension.GFM)).Parser()
})

// Plain returns a text as it is, in one paragraph.
func Plain(text string) []wire.Block {
	text = strings.Trim(strings.ReplaceAll(Shortened(text), "\r\n", "\n"), "\n")
	if text == "" {
		return nil
	}
	return []wire.Block{{Kind: wire.ParagraphBlock, Lines: layOut([]wire.Span{{Text: text}}, prose)}}
}

// Markdown renders GitHub's flavour of it, and may be given the start of a text that is still streaming.
// A line break is kept. HTML stays text, an image is its description and address, and only http and https are links.
func Markdown(text string) []wire.Block {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if tooIntricate(text) {
		return Plain(text)
	}
	r := renderer{source: []byte(text)}
	r.children(markdownParser().Parse(gmtext.NewReader(r.source)), wire.Block{})
	return r.blocks
}

func tooIntricate(text string) bool {
	if len(text) > maxMarkdownBytes {
		return true
	}
	var signs, rows, columns int
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			signs, rows, columns = 0, 0, 0
		}
		for _, sign := range []string{"[", "]", "*", "_", "~", "<"} {
			signs += strings.Count(line, sign)
		}
		rows++
		columns = max(columns, strings.Count(line, "|"))
		content := strings.TrimLeft(line, " \t>-+*.)0123456789")
		nested := len(line)-len(content) > maxNestingColumns
		if nested || signs > maxParagraphSigns || rows*columns > maxTableCells {
			return true
		}
	}
	return false
}

// renderer flattens a document's tree into blocks.
type renderer struct {
	source   []byte
	blocks   []wire.Block
	colourer colourer
	marker   string // Of the list item that has begun, until a block takes it.
}

// children renders the blocks in a node. place holds the indent and quoting that they inherit.
func (r *renderer) children(parent ast.Node, place wire.Block) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		r.block(node, place)
	}
}

func (r *renderer) block(node ast.Node, block wire.Block) {
	switch node := node.(type) {
	case *ast.Blockquote:
		block.Quoted = true
		r.children(node, block)
		return
	case *ast.List:
		r.list(node, block)
		return
	case *ast.Heading:
		block.Kind, block.Level = wire.HeadingBlock, node.Level
		block.Lines = r.lines(node)
	case *ast.FencedCodeBlock:
		block.Kind = wire.CodeBlock
		block.Language = Visible(string(node.Language(r.source)))
		block.Lines = r.code(block.Language, node)
	case *ast.CodeBlock:
		block.Kind = wire.CodeBlock
		block.Lines = r.code("", node)
	case *ast.ThematicBreak:
		block.Kind = wire.RuleBlock
	case *gfm.Table:
		block.Kind = wire.TableBlock
		block.Rows = r.rows(node)
	default:
		block.Kind = wire.ParagraphBlock
		block.Lines = r.lines(node)
	}
	r.add(block)
}

// code colours a block. A document's blocks share one allowance of time.
func (r *renderer) code(language string, node ast.Node) []wire.Line {
	r.colourer.lexer = lexerFor(language)
	text := strings.TrimSuffix(string(node.Lines().Value(r.source)), "\n")
	return layOut(r.colourer.colour(text), prose)
}

func (r *renderer) add(block wire.Block) {
	block.Marker = r.marker
	r.marker = ""
	r.blocks = append(r.blocks, block)
}

func (r *renderer) list(list *ast.List, place wire.Block) {
	r.finishItem(place)
	place.Indent = min(place.Indent+1, maxIndent)
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		r.marker = "•"
		if list.IsOrdered() {
			r.marker = strconv.Itoa(number) + "."
		}
		number++
		r.children(item, place)
		r.finishItem(place)
	}
}

// finishItem gives an empty paragraph to a list item whose marker no block has taken.
func (r *renderer) finishItem(place wire.Block) {
	if r.marker != "" {
		place.Kind, place.Lines = wire.ParagraphBlock, []wire.Line{{}}
		r.add(place)
	}
}

func (r *renderer) rows(table *gfm.Table) (rows [][]wire.Line) {
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []wire.Line
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, slices.Concat(r.lines(cell)...))
		}
		rows = append(rows, cells)
	}
	return rows
}

func (r *renderer) lines(node ast.Node) []wire.Line {
	return layOut(r.spans(nil, node, wire.Span{}), prose)
}

// spans appends the text inside a node, in the style that it inherits.
func (r *renderer) spans(spans []wire.Span, parent ast.Node, inherited wire.Span) []wire.Span {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		style := inherited
		switch node := node.(type) {
		case *ast.Text:
			spans = append(spans, styled(style, r.text(node)))
		case *ast.CodeSpan:
			style.Code = true
		case *ast.Emphasis:
			style.Italic = style.Italic || node.Level == 1
			style.Bold = style.Bold || node.Level == 2
		case *gfm.Strikethrough:
			style.Strike = true
		case *ast.Link:
			style.Link = webAddress(unescape(node.Destination))
		case *ast.AutoLink:
			style.Link = webAddress(string(node.URL(r.source)))
			spans = append(spans, styled(style, string(node.Label(r.source))))
		case *ast.Image:
			spans = append(spans, styled(style, "[Image: "))
			spans = r.spans(spans, node, style)
			spans = append(spans, styled(style, "] "+unescape(node.Destination)))
			continue
		case *gfm.TaskCheckBox:
			r.marker = "☐"
			if node.IsChecked {
				r.marker = "☑"
			}
		}
		spans = r.spans(spans, node, style)
	}
	return spans
}

func (r *renderer) text(node *ast.Text) string {
	value := node.Segment.Value(r.source)
	if node.IsRaw() {
		return strings.ReplaceAll(string(value), "\n", " ")
	}
	if node.SoftLineBreak() || node.HardLineBreak() {
		return unescape(value) + "\n"
	}
	return unescape(value)
}

func styled(style wire.Span, text string) wire.Span {
	style.Text = text
	return style
}

// unescape resolves backslashes and entities in one pass, so that `\&amp;` stays an entity's name.
func unescape(source []byte) string {
	const maxEntityBytes = 32
	var text strings.Builder
	for i := 0; i < len(source); i++ {
		if source[i] == '\\' && i+1 < len(source) && util.IsPunct(source[i+1]) {
			i++
		} else if source[i] == '&' {
			ahead := source[i:min(i+maxEntityBytes, len(source))]
			entity := string(ahead[:bytes.IndexByte(ahead, ';')+1])
			// A whole entity leaves no semicolon. "&copy=1;" is not one, though HTML would read its start.
			if value := html.UnescapeString(entity); value != "" && !strings.HasSuffix(value, ";") {
				text.WriteString(value)
				i += len(entity) - 1
				continue
			}
		}
		text.WriteByte(source[i])
	}
	return text.String()
}

// webAddress returns an address if it may be a link, or else "". A user name could pass for the host.
func webAddress(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || len(address) > maxLinkBytes || Spelled(address) != address {
		return ""
	}
	if parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil {
		return ""
	}
	return address
}

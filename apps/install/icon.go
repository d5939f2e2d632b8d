package install

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

var drawing = strings.Fields("svg g defs title desc path rect circle ellipse line polyline polygon " +
	"text tspan linearGradient radialGradient stop clipPath mask")

// inertSVG reports whether a picture could run no script, if it were opened as a page of the dashboard's.
func inertSVG(picture []byte) bool {
	for decoder := xml.NewDecoder(bytes.NewReader(picture)); ; {
		token, err := decoder.Token()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		switch t := token.(type) {
		case xml.Directive:
			return false
		case xml.ProcInst:
			if t.Target != "xml" {
				return false
			}
		case xml.StartElement:
			if !slices.Contains(drawing, t.Name.Local) || slices.ContainsFunc(t.Attr, func(a xml.Attr) bool {
				return strings.HasPrefix(strings.ToLower(a.Name.Local), "on") || a.Name.Local == "href"
			}) {
				return false
			}
		}
	}
}

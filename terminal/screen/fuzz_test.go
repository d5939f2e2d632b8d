package screen

import (
	"strings"
	"testing"
)

// FuzzWrite checks the invariants of twins. In the input, a NUL and the two bytes after it are a resize,
// and a byte 0xfe picks a fragment by the next, so that short inputs reach deep states.
func FuzzWrite(f *testing.F) {
	for i := range fragments {
		f.Add("ab中"+fragments[i]+"\x00\x03\x02"+strings.Join(fragments[i:min(i+6, len(fragments))], ""), uint8(i))
	}
	f.Add(csi("^[?69h^[2;4s^[2;3r^[?6h^[4h中\xfe\x05^[9b^[2L^[P^['}^[?1049h\x00\x00\x00^[?1049l"), uint8(0))
	f.Fuzz(func(t *testing.T, input string, choice uint8) {
		widths, piece := Widths(choice%4), 1+int(choice/4%8)
		w := newTwins(10, 4, widths)
		for i, output := range strings.Split(input, "\x00") {
			if i > 0 && len(output) >= 2 {
				w.resize(MinCols+int(output[0]%24), MinRows+int(output[1]%8))
				output = output[2:]
			}
			output = expandFragments(output)
			if err := w.write(output, func() int { return piece }); err != nil {
				t.Fatal(err)
			}
			for _, row := range widths.ParseRows(output, w.whole.cols) {
				if err := row.check(w.whole.cols); err != nil {
					t.Fatalf("as a captured row: %v", err)
				}
			}
		}
	})
}

func expandFragments(input string) string {
	parts := strings.Split(input, "\xfe")
	for i := 1; i < len(parts); i++ {
		if part := parts[i]; part != "" {
			parts[i] = fragments[int(part[0])%len(fragments)] + part[1:]
		}
	}
	return strings.Join(parts, "")
}

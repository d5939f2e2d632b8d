// Package tomlfile reads TOML that a person has written.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Decode takes a BOM, refuses an unknown key, and says where any mistake is.
func Decode(text []byte, into any) error {
	err := toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF")))).DisallowUnknownFields().Decode(into)
	mistake, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		return err
	}
	line, _ := mistake.Position()
	if key := strings.Join(mistake.Key(), "."); key != "" {
		return fmt.Errorf("line %d: %w, at %s", line, mistake, key)
	}
	return fmt.Errorf("line %d: %w", line, mistake)
}

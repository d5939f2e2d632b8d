package talk

import (
	"io"
	"os"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/picture"
)

// Attach sorts a prompt's files. It returns the images, and the text with a line that names each other file.
func Attach(prompt wire.Prompt) (text string, images []string) {
	var named []string
	for _, file := range prompt.Files {
		if isImage(file) {
			images = append(images, file)
		} else {
			named = append(named, "Attached file: "+file)
		}
	}
	if len(named) == 0 {
		return prompt.Text, images
	}
	return strings.TrimSpace(prompt.Text + "\n\n" + strings.Join(named, "\n")), images
}

func isImage(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 512)) // The agent is told of a file that cannot be read.
	return picture.Is(head)
}

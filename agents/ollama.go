package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// ollamaAddress is where Codex itself would look.
func ollamaAddress() *url.URL {
	if address, err := url.Parse(os.Getenv("CODEX_OSS_BASE_URL")); err == nil && address.Host != "" {
		return &url.URL{Scheme: address.Scheme, Host: address.Host}
	}
	return &url.URL{Scheme: "http", Host: "localhost:" + cmp.Or(os.Getenv("CODEX_OSS_PORT"), "11434")}
}

// OllamaModel returns the wanted model's full name, or for "" the first one's. It
// must be there already, since Codex would otherwise download gigabytes without asking.
func OllamaModel(ctx context.Context, wanted string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var tags struct{ Models []struct{ Name string } }
	address := ollamaAddress().JoinPath("api", "tags")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&tags)
	}
	if err != nil {
		return "", wire.Errorf(wire.Unavailable, "Ollama does not answer at %s. "+
			"Install or start it (on a node, from the dashboard's apps) and try again.", request.Host)
	}

	var names []string
	for _, model := range tags.Models {
		if wanted == "" || model.Name == wanted || model.Name == wanted+":latest" {
			return model.Name, nil
		}
		names = append(names, model.Name)
	}
	present := cmp.Or(strings.Join(names, ", "), "none")
	return "", wire.Errorf(wire.NotFound, "Ollama has no model %s; it has %s. "+
		"Pull one that can use tools, and try again.", cmp.Or(wanted, "yet"), present)
}

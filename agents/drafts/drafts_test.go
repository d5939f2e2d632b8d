package drafts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestADraftIsPrivateAndGoesWithItsSession(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "drafts")
	draft := wire.Prompt{Text: "één\r\n\"two\"\x00", Files: []string{"/a b.png"}}
	for _, session := range []string{"kept", "forgotten", "emptied"} {
		must(t, In(folder).SetDraft(session, draft))
	}
	must(t, In(folder).SetSnippet("Run the tests", true))
	must(t, In(folder).SetDraft("emptied", wire.Prompt{}))
	In(folder).Sweep(func(session string) bool { return session != "forgotten" })

	got, err := In(folder).Draft("kept")
	if err != nil || got.Text != draft.Text || !slices.Equal(got.Files, draft.Files) {
		t.Errorf("the draft is %q (%v)", got, err)
	}
	entries, err := os.ReadDir(folder)
	must(t, err)
	var files []string
	for _, entry := range entries {
		info, err := entry.Info()
		must(t, err)
		files = append(files, fmt.Sprintf("%s %o", entry.Name(), info.Mode()))
	}
	if want := []string{"session-kept.json 600", "snippets.json 600"}; !slices.Equal(files, want) {
		t.Errorf("the files are %q, want %q", files, want)
	}
}

func TestWhatIsPastALimitIsRefusedAndChangesNothing(t *testing.T) {
	store := In(t.TempDir())
	must(t, store.SetDraft("a", wire.Prompt{Text: "before"}))
	for i := range wire.MaxSnippets {
		must(t, store.SetSnippet(fmt.Sprint("snippet ", i), true))
	}
	for want, err := range map[string]error{
		"512 KiB":      store.SetDraft("a", wire.Prompt{Text: strings.Repeat("x", wire.MaxPromptBytes+1)}),
		"20 files":     store.SetDraft("a", wire.Prompt{Files: make([]string, wire.MaxPromptFiles+1)}),
		"16 KiB":       store.SetSnippet(strings.Repeat("x", wire.MaxSnippetBytes+1), true),
		"some text":    store.SetSnippet(" \n", true),
		"200 snippets": store.SetSnippet("one more", true),
	} {
		if wire.KindOf(err) != wire.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
	if draft, _ := store.Draft("a"); draft.Text != "before" {
		t.Errorf("the draft is %.20q", draft.Text)
	}

	must(t, store.SetSnippet("snippet 7", true))
	must(t, store.SetSnippet("snippet 199", false))
	snippets, err := store.Snippets()
	if err != nil || len(snippets) != 199 || !slices.Equal(snippets[:2], []string{"snippet 7", "snippet 198"}) {
		t.Errorf("there are %d snippets, which start with %q (%v)", len(snippets), snippets[:2], err)
	}
}

func TestDamagedSnippetsAreNeitherQuotedNorOverwritten(t *testing.T) {
	store := In(t.TempDir())
	const damaged = `["a secret", `
	must(t, os.WriteFile(store.snippetsFile(), []byte(damaged), 0o600))
	err := store.SetSnippet("new", true)
	if err == nil || !strings.Contains(err.Error(), "snippets.json is damaged") {
		t.Errorf("got %v", err)
	}
	if kept, _ := os.ReadFile(store.snippetsFile()); string(kept) != damaged {
		t.Errorf("the file now holds %q", kept)
	}
}

func TestRecentPromptsAreTheOwnersNewestFirst(t *testing.T) {
	said := func(role wire.Role, text string) wire.Message {
		return wire.Message{Role: role, Kind: wire.TextMessage, Text: text}
	}
	chats := map[string][]wire.Message{
		"this":  {said(wire.OwnerRole, "one"), said(wire.AgentRole, "done"), said(wire.OwnerRole, "two")},
		"other": {said(wire.OwnerRole, "three"), said(wire.OwnerRole, "two"), said(wire.OwnerRole, "")},
	}
	read := func(_ context.Context, request wire.ChatRequest) (wire.Chat, error) {
		if request.Session == "gone" {
			return wire.Chat{}, errors.New("its log is gone")
		}
		return wire.Chat{Messages: chats[request.Session]}, nil
	}
	got := Recent(t.Context(), read, []string{"this", "gone", "shell", "other"})
	if want := []string{"two", "one", "three"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

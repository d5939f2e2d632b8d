package web

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// story is an owner who is away from the node, with a phone, and the real Codex at work in ~/blog.
type story struct {
	*phone
	model   *testrig.Model
	session string
}

func TestAnOwnerSteersCodexFromAPhone(t *testing.T) {
	s := newStory(t)
	ntfy := testrig.ServeNtfy(t)
	s.home.Archy("notify", "enable", ntfy.URL+"/tides")
	s.awaitRequest("Please install")
	link := ntfy.Await(t, "Codex asks to run a command.").Click

	s.answersTheRequest(link)
	s.sendsAPhoto()
	s.commentsOnTheChangeAndUndoesIt()
	s.movesFiles()
	s.usesCodexsOwnTerminal()
	s.takesARunFromStartToLanded()
	s.testsTheTopic(ntfy)
	s.carriesOnInFirefox()
	s.startsAnAgentStopsItAndHandsOff()
}

func newStory(t *testing.T) *story {
	s := &story{}
	s.phone = newPhone(t, func(home *testrig.Home) {
		s.model = home.InstallCodex()
		home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
		home.Write(".gitconfig", "[user]\nname = Owner\nemail = owner@example.org\n")
		const spare = "[[agent]]\nname = 'spare'\ntitle = 'Spare'\ncommand = ['sh', '-c', 'touch ~/handed; exec cat']\n"
		home.Write(home.ArchyHome+"/config/agents.toml", spare)
		blog := home.Repository("blog", map[string]string{"feed.txt": "old title\n", "<b>.md": "# " + hostile})
		settings, _ := os.ReadFile(filepath.Join(home.Dir, ".codex/config.toml"))
		home.Write(".codex/config.toml", fmt.Sprintf("%s\n[projects.%q]\ntrust_level = \"trusted\"\n", settings, blog))
	})
	s.model.On("Please install", testrig.Escalate("echo sharp >../installed # "+hostile, "To resize images."),
		testrig.Step{Text: "Installed **sharp**. " + hostile})
	s.model.On("in the photo", testrig.Patch("*** Update File: feed.txt\n@@\n-old title\n+new title"))
	s.model.On("Too plain", testrig.Step{Text: strings.Repeat("- A thought\n", 15) + "\nThe last."})
	s.model.On("Please publish", testrig.Escalate("echo done >../published", "To publish."))

	request := wire.NewSession{Name: "blog", Dir: "~/blog", Program: []string{"bash", "-lic", "codex -a on-request"}}
	session, err := s.helper.Create(t.Context(), request)
	s.must(err)
	s.session = session.ID
	return s
}

// awaitRequest gives Codex a prompt that makes it ask for approval.
func (s *story) awaitRequest(prompt string) {
	s.t.Helper()
	s.awaitRest("")
	s.must(s.helper.Say(s.t.Context(), s.session, wire.Prompt{Text: prompt}))
	testrig.Eventually(s.t, func() error {
		asks, err := s.helper.Asks(s.t.Context())
		if len(asks) != 1 || asks[0].Kind != wire.CommandAsk {
			return fmt.Errorf("the requests are %+v (%w)", asks, err)
		}
		return nil
	})
}

// awaitRest waits until Codex has said some words, takes prompts, and is working on none. The words tell
// the end of a turn from the moment before it begins.
func (s *story) awaitRest(words string) {
	s.t.Helper()
	hasWords := func(message wire.Message) bool { return strings.Contains(message.Text, words) }
	testrig.Eventually(s.t, func() error {
		chat, err := s.helper.Chat(s.t.Context(), wire.ChatRequest{Session: s.session})
		said := words == "" || slices.ContainsFunc(chat.Messages, hasWords)
		if err == nil && (chat.Closed != "" || chat.Working || !said) {
			return fmt.Errorf("the chat is %+v", chat)
		}
		return err
	})
}

func (s *story) awaitModel(texts ...string) {
	s.t.Helper()
	testrig.Eventually(s.t, func() error { return s.model.Heard(texts...) })
}

// answersTheRequest follows a link to the card in a browser that is not signed in yet.
func (s *story) answersTheRequest(link string) {
	s.Open(link)
	s.Fill("Pairing code", s.gateway.Code()+"\r")
	s.inspect("request", "echo sharp >../installed # "+hostile)
	s.Await("document.title", "(1) ")
	s.Tap("Open")
	s.inspect("chat-request", "Later")
	s.SeeNo("Always allow")
	s.Tap("More choices")
	s.See("Always allow")
	s.Tap("Back")
	s.SeeNo("Later")
	s.Tap("Allow")
	s.wantFile("installed", "sharp\n")
	s.See("Installed sharp. " + hostile)
	s.Await(`document.title.startsWith("blog")`, "true")

	s.Go(strings.TrimPrefix(link, s.gateway.Origin+"/#"))
	s.See("This request has been answered")
	s.Back()
}

func (s *story) sendsAPhoto() {
	var photo bytes.Buffer
	s.must(jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 640, 480)), nil))
	s.home.Write("camera/image.jpg", photo.String())

	s.awaitRest("Installed")
	s.Tap("Add to the prompt")
	s.ChooseFile("Take a photo", filepath.Join(s.home.Dir, "camera/image.jpg"))
	s.Await(`document.querySelector(".chips").innerText`, "image.jpg")
	s.Fill("Tell the agent what to do", "Fix the title in the photo")
	s.Do(chromedp.Reload())
	s.Await(`document.querySelector("textarea").value`, "Fix the title in the photo")
	s.Tap("Send")
	s.awaitModel("Fix the title in the photo", "data:image/jpeg;base64,")
	s.wantFile("blog/feed.txt", "new title\n")
	s.inspect("chat", testrig.ModelAnswer)
}

func (s *story) commentsOnTheChangeAndUndoesIt() {
	s.awaitRest(testrig.ModelAnswer)
	s.awaitUndoOffer()
	s.Tap("Changes 1")
	s.Tap("new title")
	s.Fill("What should change?", "Too plain.")
	s.inspect("comment", "feed.txt:1")
	s.Tap("Save")
	s.inspect("changes", "Send 1 comment")
	s.Tap("Send 1 comment")
	s.awaitModel("feed.txt:1", "Too plain.")
	s.SeeNo("Too plain.")

	s.awaitRest("The last.")
	s.awaitUndoOffer()
	s.Tap("Undo")
	s.inspect("undo", "Undo 1 file")
	s.Tap("Undo 1 file")
	s.wantFile("blog/feed.txt", "old title\n")
	s.Tap("Redo")
	s.Tap("Redo 1 file")
	s.wantFile("blog/feed.txt", "new title\n")
	s.Tap("Commit")
	s.inspect("commit", "Commit 1 file")
	s.Tap("Commit 1 file")
	s.See("Committed as")
	if committed := s.home.Git(filepath.Join(s.home.Dir, "blog"), "show", "HEAD:feed.txt"); committed != "new title" {
		s.t.Errorf("the commit has %q", committed)
	}
}

// awaitUndoOffer waits for the snapshot that ends a turn.
func (s *story) awaitUndoOffer() {
	testrig.Eventually(s.t, func() error {
		change, err := s.helper.Change(s.t.Context(), wire.ChangeRequest{Subject: wire.Subject{Session: s.session}})
		if err == nil && (change.Working || change.NoUndo != "") {
			return fmt.Errorf("the change is %+v", change)
		}
		return err
	})
}

func (s *story) movesFiles() {
	s.Tap("Files")
	for range 2 {
		s.ChooseFile("Take a photo", filepath.Join(s.home.Dir, "camera/image.jpg"))
		s.Await(`document.querySelector(".listing").innerText`, "image.jpg")
	}
	s.inspect("files", "A file of that name is already here.")
	s.Tap("Keep both")
	s.Tap("image-2.jpg")
	s.Await(`document.querySelector("img").naturalWidth`, "640")
	s.Back()

	s.Tap("<b>.md")
	s.inspect("file", hostile)
	s.DownloadTo(filepath.Join(s.home.Dir, "saved"))
	s.Back()
	s.Tap("feed.txt")
	s.Tap("Download")
	s.wantFile("saved/feed.txt", "new title\n")
}

func (s *story) usesCodexsOwnTerminal() {
	s.Tap("Terminal")
	s.AwaitTerminal()
	s.Await(terminalText, "The last.")
	s.Type("first line")
	s.Await(terminalText, "first line")
	s.Eval(pressShiftEnter)
	s.Type("second line")
	s.Await(`/first line\s+second line/.test(`+terminalText+`)`, "true") // A new prompt would begin with a mark.

	// The first prompt is at the top, so no swipe can go past it while Codex is slow to draw.
	s.SeeNo("› Please install")
	testrig.Eventually(s.t, func() error {
		s.SwipeDown()
		if shown := s.Eval(terminalText); !strings.Contains(shown, "› Please install") {
			return fmt.Errorf("the terminal shows %q", shown)
		}
		return nil
	})
}

func (s *story) takesARunFromStartToLanded() {
	work := testrig.LongShell(`echo tides >about.txt && "$ARCHY_PROGRAM" run submit`)
	s.model.On("Add an about page", testrig.Step{Script: work})
	s.Go("/runs")
	s.Tap("New run")
	s.Fill("What should be done?", "Add an about page")
	s.Tap("Folder")
	s.Tap("blog")
	s.Tap("Choose") // At once, while the folder is still being read.
	s.Tap("More options")
	s.inspect("new-run", "Run unconfined")
	s.Tap("Start")
	s.See("about.txt")
	s.Tap("Approve and land")
	s.See("Landed")
	s.wantFile("blog/about.txt", "tides\n")
}

func (s *story) testsTheTopic(ntfy *testrig.Ntfy) {
	s.Go("/settings")
	s.inspect("notifications", ntfy.URL+"/tides")
	s.Tap("Send a test")
	ntfy.Await(s.t, "Notifications work.")
}

func (s *story) carriesOnInFirefox() {
	firefox := testrig.NewFirefox(s.t)
	firefox.Open(s.gateway.Origin + "/#pair=" + s.gateway.Code())
	s.awaitRequest("Please publish")
	firefox.See("echo done >../published")
	firefox.Tap("Allow")
	s.wantFile("published", "done\n")
	firefox.SeeNo("Needs you")

	firefox.Tap("Terminal")
	firefox.AwaitTerminal()
	firefox.Type("echo $((6 * 7))th | tee ~/typed\r")
	firefox.See("42th")
	s.wantFile("typed", "42th\n")
}

func (s *story) startsAnAgentStopsItAndHandsOff() {
	s.model.On("Think for ever", testrig.Step{Text: "Thinking hard, and on and on.", Until: s.t.Context().Done()})
	s.Go("/")
	s.Fill("What should the agent do?", "Think for ever")
	s.Tap("Go")
	s.See("Thinking hard")
	s.See("Changes") // A menu offers what the page knew when it was opened, and now it knows of the agent.
	s.Tap("Stop")
	s.SeeNo("is working")

	s.Tap("More")
	s.Tap("Hand off")
	s.Tap("Spare")
	s.wantFile("handed", "")
}

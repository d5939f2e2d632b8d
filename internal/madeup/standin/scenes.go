package standin

import "fmt"

// Scene is one of the demo's conversations.
type Scene struct {
	Name   string // Its session's.
	Dir    string // From the home.
	Prompt string // It starts the opening turn.

	earlier int // How many messages came before that.
	opening []step
}

// step is something that the agent says, or its call of a tool.
type step struct {
	text string

	tool   string
	input  object
	output string
	asks   string // The dialog's question, if the call needs the owner.
	ending string // The turn's last words, once this call has been allowed.
}

func (s step) summary() string {
	for _, name := range []string{"command", "file_path"} {
		if value, found := s.input[name]; found {
			return fmt.Sprintf("%s(%s)", s.tool, value)
		}
	}
	return s.tool
}

// Scenes returns the demo's conversations. The first soon asks to run a command, and the second asks a question.
func Scenes() []Scene {
	plan := step{tool: "TodoWrite", input: object{"todos": []object{
		{"content": "Describe each post's picture in the feed", "status": "completed"},
		{"content": "Make small copies of the pictures", "status": "in_progress"},
	}}}
	enclosure := step{tool: "Write", input: object{"file_path": "enclosure.js", "content": enclosureSource}}
	return []Scene{{
		Name: "RSS feed", Dir: "Work/blog",
		Prompt:  "Add each post's picture to the feed, at a size that suits a phone.",
		earlier: 48, opening: []step{enclosure, plan, install()},
	}, {
		Name: "shopping list", Dir: "Work/recipes", Prompt: "Make a shopping list from this week's recipes.",
		opening: []step{{text: "Five recipes need **23 ingredients** between them."}, question()},
	}}
}

// SceneNamed finds one of Scenes.
func SceneNamed(name string) (Scene, bool) {
	for _, scene := range Scenes() {
		if scene.Name == name {
			return scene, true
		}
	}
	return Scene{}, false
}

// steps returns a turn's, counting from 0. After the opening, each kind of request comes round in turn.
func (s Scene) steps(turn int) []step {
	if turn == 0 {
		return s.opening
	}
	note := step{
		tool: "Write", asks: "Do you want to make this edit?",
		input: object{"file_path": "NOTES.md", "content": fmt.Sprintf("# Notes\n\nThe demo is at turn %d.\n", turn+1)},
	}
	requests := []step{question(), note, install()}
	return []step{{text: "I am a script, so I cannot do that. Here is a request to try instead."}, requests[turn%3]}
}

const enclosureSource = `// The feed's description of a post's picture.
export function enclosure(post) {
  return { url: post.picture.replace('.jpg', '-small.jpg'), type: 'image/jpeg' };
}
`

func install() step {
	return step{
		tool: "Bash", asks: "Do you want to proceed?",
		input:  object{"command": "npm install sharp", "description": "It makes the small copies of the pictures."},
		output: "added 7 packages in 2s\n",
		ending: "Each post now has an `<enclosure>`, **640 pixels** wide. It follows " +
			"[the specification](https://www.rssboard.org/rss-specification).",
	}
}

func question() step {
	options := []object{
		{"label": "By aisle", "description": "One walk through the shop"},
		{"label": "By recipe", "description": "Easy to drop a meal"},
	}
	asked := object{"question": "How should the list be sorted?", "header": "Order", "options": options}
	return step{
		tool: "AskUserQuestion", asks: "How should the list be sorted? Is by aisle right?",
		input:  object{"questions": []object{asked}},
		ending: "Here is the start of it:\n\n- [ ] 6 tomatoes\n- [ ] 500 g of rice\n- [x] Olive oil, which you have",
	}
}

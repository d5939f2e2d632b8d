package roster_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestRacingAnswersDecideEachOfCodexsRequestsOnce(t *testing.T) {
	d := newDesk(t)
	id := d.startCodex("-a on-request")
	viewer := d.view(id)
	d.raceAnswers(contest{
		rounds: 6,
		provoke: func(name string) {
			d.model.On(name, testrig.Escalate("echo ran >> "+name, "To race."))
			d.say(id, name)
			viewer.See("$ echo ran >> " + name)
		},
		allowInTerminal: func() { viewer.Type("y") },
		finish: func() {
			d.finish(id)
			viewer.Type("\x15") // A "y" that came late is in the composer.
		},
	})
}

func TestRacingAnswersDecideEachOfClaudeCodesRequestsOnce(t *testing.T) {
	d, id := newClaudeDesk(t, func(d *desk) {
		d.trustForClaude()
		d.must(d.client.Consent(t.Context(), wire.Hooks, true))
	})
	viewer := d.view(id)
	d.chat(id, isOpen)
	d.raceAnswers(contest{
		rounds: 5,
		provoke: func(name string) {
			d.model.UseOn(name, testrig.Bash("sh -c 'echo ran' >>"+name))
			d.say(id, name)
			viewer.See("Do you want to proceed?")
		},
		deafFor:         400 * time.Millisecond,
		allowInTerminal: func() { viewer.Type("\r") },
		finish:          func() { d.finishClaude(id) },
	})
}

// contest is how one agent takes part in a race.
type contest struct {
	rounds int
	// provoke has the terminal ask to run a command that adds "ran" to the named file.
	provoke func(name string)
	// deafFor is how long a new dialog ignores keys. One that came sooner would be no race.
	deafFor         time.Duration
	allowInTerminal func()
	finish          func()
}

// tally counts the answers that the helper said it had taken.
type tally struct{ taken, denials atomic.Int32 }

func (t *tally) count(choice string, err error) {
	if err != nil {
		return
	}
	t.taken.Add(1)
	if choice == wire.Deny {
		t.denials.Add(1)
	}
}

// raceAnswers has one command to approve in each round. The window's client, the command line and the terminal
// all answer it, each after its own delay, while the helper is killed. Late answers from the round before join in.
func (d *desk) raceAnswers(c contest) {
	const seed = 18
	random := rand.New(rand.NewPCG(seed, seed))
	choices := []string{wire.Allow, wire.Deny}

	var earlier string
	for round := range c.rounds {
		name := fmt.Sprintf("round-%d", round)
		c.provoke(name)
		ask := d.ask(name)

		var answers tally
		answer := func(id, choice string) {
			err := d.client.AnswerAsk(d.t.Context(), id, wire.AskAnswer{Choices: []string{choice}})
			answers.count(choice, err)
		}
		byClient, byCommand := choices[random.IntN(2)], choices[random.IntN(2)]
		racers := []func(){
			func() { answer(ask.ID, byClient) },
			func() { answers.count(byCommand, d.Command("agent", "answer", ask.ID, byCommand).Run()) },
			func() { answer(earlier, wire.Allow) },
		}
		terminalAllows := round%2 == 0
		if terminalAllows {
			time.Sleep(c.deafFor)
			racers = append(racers, c.allowInTerminal)
		}
		if round%3 != 0 {
			racers = append(racers, d.helperKiller())
		}
		race(random, racers)

		// If every answer died with the helper, the request must still be there, under the same id.
		// Otherwise nothing decides it, and the turn never ends.
		answer(ask.ID, wire.Deny)
		c.finish()

		ran, _ := os.ReadFile(d.path(name))
		times := strings.Count(string(ran), "ran")
		taken, denials := answers.taken.Load(), answers.denials.Load()
		anyAllows := terminalAllows || byClient == wire.Allow || byCommand == wire.Allow
		if taken > 1 || times > 1 || (times == 1 && (denials > 0 || !anyAllows)) {
			d.t.Fatalf(
				"%s: %d answers were taken, %d of them denials, and it ran %d times",
				name,
				taken,
				denials,
				times,
			)
		}
		earlier = ask.ID
	}
}

// race runs the racers together, each after a short delay of its own.
func race(random *rand.Rand, racers []func()) {
	var running sync.WaitGroup
	for _, racer := range racers {
		delay := time.Duration(random.IntN(15_000)) * time.Microsecond
		running.Go(func() {
			time.Sleep(delay)
			racer()
		})
	}
	running.Wait()
}

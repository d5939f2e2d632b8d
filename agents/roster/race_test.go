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

// Each round has one command to approve. The window's client, the command line and the terminal all answer it,
// each after its own delay, while the helper is killed. Late answers from the round before join in.
func TestRacingAnswersDecideEachRequestOnce(t *testing.T) {
	const seed, rounds = 18, 6
	random := rand.New(rand.NewPCG(seed, seed))
	d := newDesk(t)
	id := d.startCodex("-a on-request")
	viewer := d.view(id)

	var earlier string
	for round := range rounds {
		name := fmt.Sprintf("round-%d", round)
		d.model.On(name, testrig.Escalate("echo ran >> "+name, "To race."))
		d.say(id, name)
		ask := d.ask(name)
		viewer.See("$ echo ran >> " + name)

		choices := []string{wire.Allow, wire.Deny}
		byClient, byCommand := choices[random.IntN(2)], choices[random.IntN(2)]
		var taken, denials atomic.Int32
		count := func(choice string, err error) {
			if err == nil {
				taken.Add(1)
			}
			if err == nil && choice == wire.Deny {
				denials.Add(1)
			}
		}
		answer := func(id, choice string) error {
			return d.client.AnswerAsk(t.Context(), id, wire.AskAnswer{Choices: []string{choice}})
		}
		racers := []func(){
			func() { count(byClient, answer(ask.ID, byClient)) },
			func() { count(byCommand, d.Command("agent", "answer", ask.ID, byCommand).Run()) },
			func() { count(wire.Allow, answer(earlier, wire.Allow)) },
		}
		terminalAllows := random.IntN(2) == 0
		if terminalAllows {
			racers = append(racers, func() { viewer.Type("y") })
		}
		if round%3 != 0 {
			racers = append(racers, d.helperKiller())
		}
		var race sync.WaitGroup
		for _, racer := range racers {
			delay := time.Duration(random.IntN(15_000)) * time.Microsecond
			race.Go(func() {
				time.Sleep(delay)
				racer()
			})
		}
		race.Wait()

		// If every answer died with the helper, the request must still be there to answer.
		anyAllows := terminalAllows || byClient == wire.Allow || byCommand == wire.Allow
		asks, err := d.client.Asks(t.Context())
		d.must(err)
		if len(asks) > 0 && asks[0].Kind != wire.TerminalAsk {
			if asks[0].ID != ask.ID {
				t.Fatalf("%s: the request %s came back as %+v", name, ask.ID, asks)
			}
			count(wire.Deny, answer(ask.ID, wire.Deny))
		}
		d.finish(id)

		ran, _ := os.ReadFile(d.path(name))
		times := strings.Count(string(ran), "ran")
		if taken.Load() > 1 || times > 1 || (times == 1 && (denials.Load() > 0 || !anyAllows)) {
			t.Fatalf("%s: %d answers were taken, %d of them denials, and it ran %d times",
				name, taken.Load(), denials.Load(), times)
		}
		viewer.Type("\x15") // A "y" that came late is in the composer.
		earlier = ask.ID
	}
}

//go:build soak

package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"archipelago-terminal/test/testrig"
)

var (
	length = flag.Duration("length", 30*time.Minute, "of the whole soak")
	seed   = flag.Uint64("seed", 1, "of the order of screens and kills")
)

// A process that is killed cannot show a leak, so each has a third of the time in which only the others are.
var rounds = []struct {
	spared  string
	victims []string
}{
	{"helper", []string{"window", "gateway"}},
	{"window", []string{"helper", "bus", "gateway"}},
	{"gateway", []string{"helper", "bus", "window"}},
}

func TestSoak(t *testing.T) {
	home, dice := testrig.NewHome(t), rand.New(rand.NewPCG(*seed, 0))
	storage := newAgedDatabase(t, home)
	home.Write(home.ArchyHome+"/config/config.toml", "[limits]\nsessions = 9\n")
	talk := startConversation(t, home)
	counters, runs, logs := startCounters(t, home), startRuns(t, home), newLogs(t, home)
	front := openFrontEnds(t, home, dice)
	kills := map[string]int{}
	for _, round := range rounds {
		pid, held := front.pid(round.spared), gauges{}
		for began := time.Now(); time.Since(began) < *length/time.Duration(len(rounds)); {
			for range 1 + dice.IntN(3) {
				front.switchScreen()
				front.visitFromTablet(counters[dice.IntN(len(counters))].ID)
				runs.keepGoing()
				logs.grow()
				time.Sleep(time.Duration(dice.IntN(2000)) * time.Millisecond)
			}
			held.readProcess(t, pid)
			storage.read(runs.count())
			victim := round.victims[dice.IntN(len(round.victims))]
			talk.ask()
			front.killAndReplace(victim)
			talk.answer()
			kills[victim]++
		}
		if now := front.pid(round.spared); now != pid {
			t.Errorf("the %s was %d, and is %d though nobody killed it", round.spared, pid, now)
		}
		held.judge(t, round.spared)
	}
	storage.judge(t, "database")
	var lines int
	for _, c := range counters {
		lines += c.check()
	}
	runs.check()
	talk.check()
	logs.check()
	extra := slices.DeleteFunc(front.processNames(), func(name string) bool { return name != "tmux: client" })
	if len(extra) > len(counters) {
		t.Errorf("%d attachments are left over", len(extra))
	}
	const summary = "Kills: %v. Whole: %d counted lines, %d landed runs, %d turns, %d tokens of usage.\n"
	fmt.Printf(summary, kills, lines, runs.count(), talk.turns, logs.totals.Total)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

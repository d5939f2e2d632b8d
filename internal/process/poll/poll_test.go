package poll

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAShortWaitEndsPromptlyAndALongOneLooksSeldom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		happened := Until(time.Minute, func() bool { return time.Since(began) > 20*time.Millisecond })
		if !happened || time.Since(began) > 23*time.Millisecond {
			t.Errorf("what took 20 ms was noticed after %v", time.Since(began))
		}
		looks := 0
		happened = Until(30*time.Second, func() bool {
			looks++
			return false
		})
		if happened || looks > 250 || time.Since(began).Truncate(time.Second) != 30*time.Second {
			t.Errorf("it gave up after %v and %d looks", time.Since(began), looks)
		}
	})
}

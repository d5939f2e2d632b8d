package xconn_test

import (
	"errors"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shm"

	"archipelago-terminal/internal/display/xconn"
	"archipelago-terminal/test/testrig"
)

func TestAnExtensionWorksAndLeavesWhatOtherConnectionsRead(t *testing.T) {
	conn, err := xconn.Open(testrig.NewDisplay(t, 64, 64).Name)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	shared := func() int { return len(xgb.NewEventFuncs) + len(xgb.NewErrorFuncs) }
	before, initErr := shared(), shm.Init(conn)
	if _, err := shm.QueryVersion(conn).Reply(); errors.Join(initErr, err) != nil || shared() != before {
		t.Errorf("the shared maps went from %d entries to %d (%v)", before, shared(), errors.Join(initErr, err))
	}
}

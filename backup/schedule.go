package backup

import (
	"log"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
)

const (
	day        = 24 * time.Hour
	retryPause = time.Hour
	// bootPause gives disks and the network time to appear, since the package's helper starts at boot.
	bootPause = 3 * time.Minute
)

// Schedule starts the daily backups.
func (k *Keeper) Schedule() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.timer = time.AfterFunc(day, k.backUpDaily)
	k.arm()
}

// arm sets the timer for the next backup. The caller holds the lock.
func (k *Keeper) arm() {
	if k.timer == nil {
		return
	}
	k.timer.Stop()
	if k.state.Daily == nil || k.busy() {
		return
	}
	// A clock that was once far ahead must not put backups off for years.
	wait := min(time.Until(k.state.Daily.Next), day)
	if accounts.Shared() {
		wait = max(wait, bootPause-uptime())
	}
	k.timer.Reset(wait)
}

func uptime() time.Duration {
	var since unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &since) // Linux always has this clock.
	return time.Duration(since.Nano())
}

func (k *Keeper) backUpDaily() {
	_, err := k.Start(wire.BackupRequest{Action: wire.CreateBackup})
	// The end of the job that is in the way sets the timer again.
	if err == nil || wire.KindOf(err) == wire.Conflict {
		return
	}
	log.Printf("starting the daily backup: %v", err)
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.state.Daily != nil {
		k.state.Problem = "The last backup failed. " + k.Explain(err).Message
		k.state.Daily.Next = time.Now().Add(retryPause)
		k.arm()
		k.Changed()
	}
}

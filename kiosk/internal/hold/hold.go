// Package hold notices a finger held still on a touch screen, whichever X server has the screen.
// It reads no other kind of device, so it never sees a key.
package hold

import (
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// From linux/input.h and linux/input-event-codes.h.
const (
	axisX, axisY   = 0, 1
	buttonTouch    = 0x14a
	propertyDirect = 1 << 1
	getAxisInfo    = 0x80184540 // EVIOCGABS, to which the axis is added.
)

const (
	rescanInterval = 2 * time.Second
	// wobbleShare is the part of an axis, one in so many, by which a still finger may stray.
	wobbleShare = 30
)

// event is struct input_event.
type event struct {
	Time       unix.Timeval
	Type, Code uint16
	Value      int32
}

// Watch calls held each time a finger has rested for that long, until ctx is done.
// It takes in screens that are plugged in meanwhile.
func Watch(ctx context.Context, long time.Duration, held func()) {
	var reading sync.Map
	for ctx.Err() == nil {
		for _, device := range touchScreens() {
			if _, already := reading.LoadOrStore(device, true); !already {
				go func() {
					defer reading.Delete(device)
					read(ctx, device, long, held)
				}()
			}
		}
		select {
		case <-time.After(rescanInterval):
		case <-ctx.Done():
		}
	}
}

func touchScreens() (devices []string) {
	inputs, _ := filepath.Glob("/sys/class/input/event*")
	for _, input := range inputs {
		text, _ := os.ReadFile(filepath.Join(input, "device", "properties"))
		properties, _ := strconv.ParseUint(strings.TrimSpace(string(text)), 16, 64)
		if properties&propertyDirect != 0 {
			devices = append(devices, filepath.Join("/dev/input", filepath.Base(input)))
		}
	}
	return devices
}

func read(ctx context.Context, device string, long time.Duration, held func()) {
	fd, err := unix.Open(device, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	var f finger
	for axis := range f.at {
		var info struct{ value, least, most, fuzz, flat, resolution int32 }
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(fd), getAxisInfo+uintptr(axis), uintptr(unsafe.Pointer(&info)))
		f.at[axis] = info.value
		f.wobble[axis] = (info.most - info.least) / wobbleShare
	}
	file := os.NewFile(uintptr(fd), device)
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	timer := time.AfterFunc(long, held)
	timer.Stop()
	defer timer.Stop()
	for e := new(event); binary.Read(file, binary.NativeEndian, e) == nil; {
		switch f.follow(*e) {
		case landed:
			timer.Reset(long)
		case left:
			timer.Stop()
		}
	}
}

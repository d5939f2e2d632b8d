package x11

/*
#cgo LDFLAGS: -lX11 -lxkbcommon
#include <X11/XKBlib.h>
#include <X11/keysym.h>
#include <xkbcommon/xkbcommon.h>

static KeySym lookup(Display *display, int keycode, int shift, int level3, int *numLock) {
	XkbStateRec now;
	XkbGetState(display, XkbUseCoreKbd, &now);
	unsigned int mods = now.locked_mods, unused;
	*numLock = (mods & XkbKeysymToModifiers(display, XK_Num_Lock)) != 0;
	if (shift) mods |= ShiftMask;
	if (level3) mods |= XkbKeysymToModifiers(display, XK_ISO_Level3_Shift);
	KeySym symbol = NoSymbol;
	XkbLookupKeySym(display, keycode, XkbBuildCoreState(mods, now.group), &unused, &symbol);
	return symbol;
}
*/
import "C"

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Symbol is what a key means in the current layout.
type Symbol struct {
	keysym    uint32
	character rune // 0 for a key that makes none.
	numLock   bool
}

// Lookup translates an X keycode under the display's current layout and locks.
// Call it on the UI goroutine.
func Lookup(keycode int, shift, altGr bool) Symbol {
	var numLock C.int
	keysym := C.lookup(display(), C.int(keycode), flag(shift), flag(altGr), &numLock)
	return Symbol{
		keysym:    uint32(keysym),
		character: rune(C.xkb_keysym_to_utf32(C.xkb_keysym_t(keysym))),
		numLock:   numLock != 0,
	}
}

func display() *C.Display { return (*C.Display)(unsafe.Pointer(glfw.GetX11Display())) }

// sync returns once every event that the server has sent is in Xlib's queue.
func sync() { C.XSync(display(), C.False) }

func connectionNumber() int { return int(C.XConnectionNumber(display())) }

func flag(set bool) C.int {
	if set {
		return 1
	}
	return 0
}

package x11

/*
#include <locale.h>
#include <X11/Xlib.h>

static int useLocale(void) { return setlocale(LC_CTYPE, "") != NULL && XSupportsLocale(); }

static int inputMethodAnswers(void) {
	XInitThreads();
	Display *display = XOpenDisplay(NULL);
	if (display == NULL) return 0;
	XSetLocaleModifiers("");
	XIM method = XOpenIM(display, NULL, NULL, NULL);
	if (method != NULL) XCloseIM(method);
	XCloseDisplay(display);
	return method != NULL;
}
*/
import "C"

import "os"

// builtInMethod selects Xlib's own input method, which composes accents without a server.
const builtInMethod = "@im=none"

// PrepareInputMethod corrects an environment that names a locale which is not installed, or an
// input method which is not running. GLFW tries each once, and then types without composing.
func PrepareInputMethod() {
	// These names are valid, so Setenv cannot fail.
	if C.useLocale() == 0 {
		_ = os.Setenv("LC_CTYPE", "C.UTF-8")
		C.useLocale()
	}
	if os.Getenv("XMODIFIERS") != "" && C.inputMethodAnswers() == 0 {
		_ = os.Setenv("XMODIFIERS", builtInMethod)
	}
}

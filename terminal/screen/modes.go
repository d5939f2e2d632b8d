package screen

// MouseMode says which pointer events a program has asked for.
type MouseMode uint8

// The mouse modes, with their DEC private mode numbers.
const (
	MouseOff    MouseMode = iota
	MousePress            // 9: presses only.
	MouseClicks           // 1000: presses and releases.
	MouseDrags            // 1002: and motion while a button is held.
	MouseMotion           // 1003: and all motion.
)

// Modes are the settings that input and painting depend on.
type Modes struct {
	AppCursor        bool // 1, DECCKM.
	AppKeypad        bool // 66, DECKPAM.
	NewLine          bool // ANSI 20, LNM.
	BackspaceSendsBS bool // 67, DECBKM.
	BracketedPaste   bool // 2004.
	FocusEvents      bool // 1004.
	Alternate        bool // 47, 1047, 1049.
	AlternateScroll  bool // 1007.
	ReverseVideo     bool // 5, DECSCNM.
	Synchronized     bool // 2026, or DCS = 1 s: the frame is unfinished.
	ModifyOtherKeys  int  // 0 to 2.
	Mouse            MouseMode
	MouseSGR         bool // 1006.
}

// settings is every mode, with those that only the screen needs.
type settings struct {
	modes         Modes
	insert        bool // ANSI 4, IRM.
	origin        bool // 6, DECOM.
	autoWrap      bool // 7, DECAWM.
	reverseWrap   bool // 45.
	sideMargins   bool // 69, DECLRMM.
	cursorVisible bool // 25, DECTCEM.
	cursorBlinks  bool // 12.
	cursorShape   CursorShape
}

var defaultSettings = settings{autoWrap: true, cursorVisible: true, modes: Modes{AlternateScroll: true}}

// Modes returns the modes in force.
func (s *Screen) Modes() Modes { return s.modes }

// EndSynchronized ends a synchronized update that the program has left open for too long.
func (s *Screen) EndSynchronized() { s.modes.Synchronized = false }

// flag returns the variable that holds a private mode, if it has one to itself.
func (s *settings) flag(mode int) *bool {
	switch mode {
	case 1:
		return &s.modes.AppCursor
	case 5:
		return &s.modes.ReverseVideo
	case 6:
		return &s.origin
	case 7:
		return &s.autoWrap
	case 12:
		return &s.cursorBlinks
	case 25:
		return &s.cursorVisible
	case 45:
		return &s.reverseWrap
	case 66:
		return &s.modes.AppKeypad
	case 67:
		return &s.modes.BackspaceSendsBS
	case 69:
		return &s.sideMargins
	case 1004:
		return &s.modes.FocusEvents
	case 1006:
		return &s.modes.MouseSGR
	case 1007:
		return &s.modes.AlternateScroll
	case 2004:
		return &s.modes.BracketedPaste
	case 2026:
		return &s.modes.Synchronized
	default:
		return nil
	}
}

func mouseMode(mode int) MouseMode {
	switch mode {
	case 9:
		return MousePress
	case 1000:
		return MouseClicks
	case 1002:
		return MouseDrags
	case 1003:
		return MouseMotion
	default:
		return MouseOff
	}
}

func (s *Screen) privateMode(mode int) (on, known bool) {
	switch flag, mouse := s.flag(mode), mouseMode(mode); {
	case flag != nil:
		return *flag, true
	case mouse != MouseOff:
		return s.modes.Mouse == mouse, true
	case mode == 47 || mode == 1047 || mode == 1049:
		return s.modes.Alternate, true
	default:
		return false, false
	}
}

func (s *Screen) setPrivateMode(mode int, on bool) {
	switch mode {
	case 3: // DECCOLM: the size belongs to the window, so only its side effects remain.
		s.resetMargins()
		s.home()
		s.eraseRows(0, s.rows)
	case 5:
		s.allDamaged = true
	case 6:
		s.origin = on
		s.home()
	case 7:
		s.wrapPending = s.wrapPending && s.autoWrap
	case 9, 1000, 1002, 1003:
		s.modes.Mouse = MouseOff
		if on {
			s.modes.Mouse = mouseMode(mode)
		}
	case 69:
		if !on {
			s.margins.left, s.margins.right = 0, s.cols-1
		}
	case 47, 1047, 1048, 1049:
		s.setScreenMode(mode, on)
	}
	if flag := s.flag(mode); flag != nil {
		*flag = on
	}
}

// setScreenMode handles the modes that switch screens, save the cursor, or both.
func (s *Screen) setScreenMode(mode int, on bool) {
	keepsCursor := mode == 1048 || mode == 1049
	if keepsCursor && on {
		s.saveCursor()
	}
	if mode == 1047 && !on && s.modes.Alternate {
		s.eraseRows(0, s.rows)
	}
	if mode != 1048 && on != s.modes.Alternate {
		s.grid, s.hidden = s.hidden, s.grid
		s.modes.Alternate, s.allDamaged = on, true
		s.left = s.place
	}
	if mode == 1049 && on {
		s.eraseInDisplay(2)
	}
	if keepsCursor && !on {
		s.restoreCursor()
	}
}

func (s *Screen) saveMode(mode int) {
	if on, known := s.privateMode(mode); known {
		if s.savedModes == nil {
			s.savedModes = map[int]bool{}
		}
		s.savedModes[mode] = on
	}
}

func (s *Screen) restoreMode(mode int) {
	if on, saved := s.savedModes[mode]; saved {
		s.setPrivateMode(mode, on)
	}
}

func (s *Screen) ansiFlag(mode int) *bool {
	switch mode {
	case 4:
		return &s.insert
	case 20:
		return &s.modes.NewLine
	default:
		return nil
	}
}

func (s *Screen) ansiMode(mode int) (on, known bool) {
	flag := s.ansiFlag(mode)
	return flag != nil && *flag, flag != nil
}

func (s *Screen) setANSIMode(mode int, on bool) {
	if flag := s.ansiFlag(mode); flag != nil {
		*flag = on
	}
}

// otherKeys is the resource number of modifyOtherKeys.
const otherKeys = 4

// setKeyModifiers sets modifyOtherKeys, if the sequence names it or names nothing.
func (s *Screen) setKeyModifiers(level int) {
	if s.param(0) == otherKeys || s.param(0) == 0 && s.seq.count == 1 {
		s.modes.ModifyOtherKeys = min(level, 2)
	}
}

// setCursorStyle is DECSCUSR. Style 0 is our default, a steady block.
func (s *Screen) setCursorStyle(style int) {
	if style <= 6 {
		s.cursorShape, s.cursorBlinks = CursorShape(max(style-1, 0)/2), style%2 == 1
	}
}

// softReset is DECSTR.
func (s *Screen) softReset() {
	s.modes.AppCursor, s.modes.AppKeypad, s.modes.ModifyOtherKeys = false, false, 0
	s.insert, s.origin, s.reverseWrap, s.sideMargins = false, false, false, false
	s.autoWrap, s.cursorVisible = true, true
	s.setCursorStyle(0)
	s.resetMargins()
	s.cursor, s.saved = cursor{place: s.place}, savedCursor{}
}

package screen

// control performs a C0 control, which may arrive in the middle of a sequence.
func (s *Screen) control(b byte) {
	switch b {
	case esc:
		s.state, s.seq = inEscape, sequence{}
	case can, sub:
		s.state = inText
	case 0x0e: // SO
		s.charsets.active = 1
	case 0x0f: // SI
		s.charsets.active = 0
	default:
		if s.capture {
			s.capturedControl(b)
		} else {
			s.formatControl(b)
		}
	}
}

func (s *Screen) formatControl(b byte) {
	switch b {
	case '\n', '\v', '\f':
		s.index()
		if s.modes.NewLine {
			s.carriageReturn()
		}
	case '\r':
		s.carriageReturn()
	case '\b':
		s.moveLeft(1)
	case '\t':
		s.tabForward(1)
	case bel:
		s.host.Bell()
	}
}

// escape performs an escape sequence.
func (s *Screen) escape(final byte) {
	switch i := s.seq.intermediate; i {
	case 0:
		s.plainEscape(final)
	case '(', ')', '*', '+': // SCS
		s.charsets.slots[i-'('] = charsetNamed(final)
	case '#':
		if final == '8' {
			s.alignmentPattern()
		}
	}
}

func (s *Screen) plainEscape(final byte) {
	switch final {
	case '6': // DECBI
		s.indexSideways(-1)
	case '7': // DECSC
		s.saveCursor()
	case '8': // DECRC
		s.restoreCursor()
	case '9': // DECFI
		s.indexSideways(1)
	case '=', '>': // DECKPAM, DECKPNM
		s.modes.AppKeypad = final == '='
	case 'D': // IND
		s.index()
	case 'E': // NEL
		s.index()
		s.carriageReturn()
	case 'H': // HTS
		s.tabStops[s.x] = true
	case 'M': // RI
		s.reverseIndex()
	case 'N', 'O': // SS2, SS3
		s.charsets.once = 2 + final - 'N'
	case 'Z': // DECID
		s.send(primaryAttributes)
	case 'c': // RIS
		s.hardReset()
	case 'n', 'o': // LS2, LS3
		s.charsets.active = 2 + final - 'n'
	}
}

// controlSequence performs any CSI sequence but SGR.
func (s *Screen) controlSequence(final byte) {
	if s.seq.prefix != 0 || s.seq.intermediate != 0 {
		s.extendedSequence(final)
		return
	}
	n := s.amount(0)
	switch final {
	case '@': // ICH
		s.shiftCharacters(n)
	case 'A': // CUU
		s.moveUp(n)
	case 'B': // CUD
		s.moveDown(n)
	case 'C': // CUF
		s.moveRight(n)
	case 'D': // CUB
		s.moveLeft(n)
	case 'E': // CNL
		s.moveDown(n)
		s.carriageReturn()
	case 'F': // CPL
		s.moveUp(n)
		s.carriageReturn()
	case 'G', '`': // CHA, HPA
		s.moveTo(s.addressable().left+n-1, s.y)
	case 'H', 'f': // CUP, HVP
		area := s.addressable()
		s.moveTo(area.left+s.amount(1)-1, area.top+n-1)
	case 'I': // CHT
		s.tabForward(n)
	case 'J': // ED
		s.eraseInDisplay(s.param(0))
	case 'K': // EL
		s.eraseInLine(s.param(0))
	case 'L': // IL
		s.shiftLines(n)
	case 'M': // DL
		s.shiftLines(-n)
	case 'P': // DCH
		s.shiftCharacters(-n)
	case 'S': // SU
		s.scrollUp(n)
	case 'T': // SD; with more parameters it is xterm's highlight tracking.
		if s.seq.count == 1 {
			s.scroll(s.margins, n)
		}
	case 'X': // ECH
		s.erase(s.y, s.x, min(s.x+n, s.cols))
		s.wrapPending = false
	case 'Z': // CBT
		s.tabBack(n)
	case 'a': // HPR
		s.moveTo(s.x+n, s.y)
	case 'b': // REP
		s.repeat(n)
	case 'c': // DA1
		s.identify(primaryAttributes)
	case 'd': // VPA
		s.moveTo(s.x, s.addressable().top+n-1)
	case 'e': // VPR
		s.moveTo(s.x, s.y+n)
	case 'g': // TBC
		s.clearTabStops(s.param(0))
	case 'h', 'l': // SM, RM
		s.eachParam(func(mode int) { s.setANSIMode(mode, final == 'h') })
	case 'n': // DSR
		s.reportStatus("")
	case 'r': // DECSTBM
		s.setVerticalMargins(n, s.param(1))
	case 's': // DECSLRM or SCOSC
		if s.sideMargins {
			s.setSideMargins(n, s.param(1))
		} else {
			s.saveCursor()
		}
	case 't': // XTWINOPS
		s.windowOperation()
	case 'u': // SCORC
		s.restoreCursor()
	}
}

// extendedSequence performs a CSI sequence that has a private prefix or an intermediate.
func (s *Screen) extendedSequence(final byte) {
	name := make([]byte, 0, 3)
	for _, b := range [...]byte{s.seq.prefix, s.seq.intermediate, final} {
		if b != 0 {
			name = append(name, b)
		}
	}
	switch string(name) {
	case "?h", "?l": // DECSET, DECRST
		s.eachParam(func(mode int) { s.setPrivateMode(mode, final == 'h') })
	case "?s": // XTSAVE
		s.eachParam(s.saveMode)
	case "?r": // XTRESTORE
		s.eachParam(s.restoreMode)
	case "?J": // DECSED
		s.eraseInDisplay(s.param(0))
	case "?K": // DECSEL
		s.eraseInLine(s.param(0))
	case "?n": // DECDSR
		s.reportStatus("?")
	case "$p": // DECRQM
		s.reportMode("", s.ansiMode)
	case "?$p":
		s.reportMode("?", s.privateMode)
	case ">c": // DA2
		s.identify(secondaryAttributes)
	case "=c": // DA3
		s.identify(tertiaryAttributes)
	case ">q": // XTVERSION
		s.identify(terminalName)
	case ">m": // XTMODKEYS
		s.setKeyModifiers(s.param(1))
	case ">n":
		s.setKeyModifiers(0)
	case "?m": // XTQMODKEYS
		s.reportKeyModifiers()
	case " q": // DECSCUSR
		s.setCursorStyle(s.param(0))
	case "!p": // DECSTR
		s.softReset()
	case " @": // SL
		s.shiftColumns(s.margins.left, -s.amount(0))
	case " A": // SR
		s.shiftColumns(s.margins.left, s.amount(0))
	case "'}": // DECIC
		s.shiftColumns(s.x, s.amount(0))
	case "'~": // DECDC
		s.shiftColumns(s.x, -s.amount(0))
	}
}

func (p *parser) eachParam(do func(int)) {
	for i := range p.seq.count {
		do(p.param(i))
	}
}

package barepty

// RestoreModes undoes the terminal modes of a full-screen program that had no chance to do so itself.
const RestoreModes = "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l" + // Mouse reporting.
	"\x1b[?2004l\x1b[?1004l" + // Bracketed paste and focus reporting.
	"\x1b[>4m\x1b[?1l\x1b>" + // Extended keys, and application cursor and keypad keys.
	"\x1b[?25h\x1b[m\x1b[r" + // The hidden cursor, colours and margins.
	"\x1b[?1049l" // The alternate screen.

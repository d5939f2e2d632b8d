package inspect

import "fmt"

// Vitals is what a process holds on to, just after a garbage collection.
type Vitals struct {
	Goroutines int
	HeapBytes  uint64
}

// VitalsSocket is where a process that was built with the tag "inspect" answers each connection
// with its Vitals, in JSON.
func VitalsSocket(pid int) string { return fmt.Sprint("@archy-vitals-", pid) }

//go:build inspect

package inspect

import (
	"encoding/json"
	"net"
	"os"
	"runtime"
)

func init() {
	listener, err := net.Listen("unix", VitalsSocket(os.Getpid()))
	if err != nil {
		return // Whoever asks reports that.
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			_ = json.NewEncoder(conn).Encode(Vitals{runtime.NumGoroutine(), memory.HeapAlloc})
			conn.Close()
		}
	}()
}

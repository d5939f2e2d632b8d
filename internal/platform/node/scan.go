package node

// Scan is the part of the node's state that says whether the rest is complete.
type Scan struct {
	Server struct {
		Status struct {
			Done *bool `json:"containers-scanned"` // Older nodes do not say.
		} `json:"status-info"`
	} `json:"server-info"`
}

// Scanned is false for some seconds after the backend's start, when it is healthy and lists no app.
func (s Scan) Scanned() bool {
	return s.Server.Status.Done == nil || *s.Server.Status.Done
}

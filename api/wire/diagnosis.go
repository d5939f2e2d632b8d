package wire

// ReportRequest adds to a diagnosis report what only the caller can gather. Both fields are optional.
type ReportRequest struct {
	Findings []Finding `json:"findings"` // In place of the helper's own.
	Journal  []string  `json:"journal"`  // Of our system services.
}

// Diagnosis hands a report, exactly as the owner saw it, to the agent.
type Diagnosis struct {
	Problem string `json:"problem"` // In the owner's words; may be empty.
	Report  string `json:"report"`
	Cols    int    `json:"cols"`
	Rows    int    `json:"rows"`
}

package drill

// A Result is how each strategy fared in one scenario.
type Result struct {
	Scenario string    `json:"scenario"`
	Story    string    `json:"story"`
	Server   string    `json:"server"`
	Charted  string    `json:"per_second_of,omitempty"` // what Outcome.PerSecond counts
	Outcomes []Outcome `json:"outcomes,omitempty"`
	Skipped  []Skip    `json:"skipped,omitempty"`
	Notes    []string  `json:"notes,omitempty"`

	figureOrder []string
}

// An Outcome is what was measured of one strategy.
type Outcome struct {
	Strategy string `json:"strategy"`
	// Figures lacks any that could not be measured.
	Figures   map[string]float64 `json:"figures"`
	PerSecond []int              `json:"per_second,omitempty"`
}

// A Skip is a strategy that could not be tried on the server.
type Skip struct {
	Strategy string `json:"strategy"`
	Reason   string `json:"reason"`
}

package report_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/molt/molt/internal/port/report"
)

// A program reads what molt port --json prints.
func Example() {
	const printed = `{"types": [{"name": "main.Boid", "outcome": "split",
		"blockers": [{"position": {"file": "boid.go", "line": 47}, "reason": "it reads its neighbours"}]}]}`
	var result report.Report
	if err := json.Unmarshal([]byte(printed), &result); err != nil {
		log.Fatal(err)
	}
	for _, t := range result.Types {
		if !t.Outcome.InECS() {
			fmt.Printf("%s: %s: %s\n", t.Blockers[0].Position, t.Name, t.Blockers[0].Reason)
		}
	}
	// Output: boid.go:47: main.Boid: it reads its neighbours
}

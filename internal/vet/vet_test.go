package vet_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/molt/molt/internal/vet"
)

// TestChecks expects exactly the findings that the comments in testdata want. The checks run as one, so that
// each also meets the others' cases, and the packages load once.
func TestChecks(t *testing.T) {
	all := *vet.Analyzers()[0]
	all.Run = func(pass *analysis.Pass) (any, error) {
		for _, check := range vet.Analyzers() {
			if _, err := check.Run(pass); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
	analysistest.Run(t, "../..", &all, "./internal/vet/testdata/game/...")
}

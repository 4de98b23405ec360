package vet_test

import (
	"fmt"

	"github.com/molt/molt/internal/vet"
)

func ExampleAnalyzers() {
	for _, check := range vet.Analyzers() {
		fmt.Println(check.Name)
	}
	// Output:
	// lostwrite
	// readonly
	// global
	// changeinloop
	// stalepointer
	// viewcopy
}

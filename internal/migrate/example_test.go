package migrate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/molt/molt/internal/migrate"
)

func ExamplePort() {
	// With Diff and no Out, nothing is written.
	result, err := migrate.Port(context.Background(), migrate.Request{Target: "testdata/orbit", Diff: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range result.Types {
		fmt.Println(t.Name, t.Outcome)
	}
	// Output: main.Moon lifted
}

package analyze_test

import (
	"context"
	"fmt"
	"log"

	"github.com/molt/molt/internal/analyze"
)

func ExampleGame() {
	result, err := analyze.Game(context.Background(), analyze.Options{Target: "../migrate/testdata/orbit", Static: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Advice[0])
	// Output: Port main.Moon first: expect it to be lifted.
}

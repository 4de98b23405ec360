package source_test

import (
	"context"
	"fmt"
	"log"

	"github.com/molt/molt/convert/source"
	"github.com/molt/molt/convert/source/workspace"
)

func ExamplePort() {
	// The workspace is a scratch copy, so the game itself stays as it is.
	ws, err := workspace.Open(context.Background(), "../migrate/testdata/orbit")
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()
	result, err := source.Port(context.Background(), ws, source.Options{Types: []string{"Moon"}})
	if err != nil {
		log.Panic(err)
	}
	moon := result.Types[0]
	fmt.Println(moon.Name, moon.Outcome, moon.Layout, moon.Systems[0].Name)
	// Output: main.Moon lifted views moveMoons
}

package port_test

import (
	"context"
	"fmt"
	"log"

	"github.com/molt/molt/internal/port"
	"github.com/molt/molt/internal/workspace"
)

func ExamplePort() {
	// The workspace is a scratch copy, so the game itself stays as it is.
	ws, err := workspace.Open(context.Background(), "../migrate/testdata/orbit")
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()
	result, err := port.Port(context.Background(), ws, port.Options{Types: []string{"Moon"}})
	if err != nil {
		log.Panic(err)
	}
	moon := result.Types[0]
	fmt.Println(moon.Name, moon.Outcome, moon.Layout, moon.Systems[0].Name)
	// Output: main.Moon lifted views turnSystem
}

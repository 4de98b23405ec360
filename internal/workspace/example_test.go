package workspace_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/molt/molt/internal/workspace"
)

func Example() {
	w, err := workspace.Open(context.Background(), "../migrate/testdata/orbit")
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	if err := os.WriteFile(filepath.Join(w.Dir(), "sun.go"), []byte("package main\n"), 0o666); err != nil {
		log.Panic(err)
	}
	changes, err := w.Changes()
	fmt.Println(changes[0].Name, err)
	// Output: sun.go <nil>
}

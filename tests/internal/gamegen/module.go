package gamegen

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	modulePath = "example.com/games"
	frames     = 48
)

// Package returns the name of the package that WriteModule gives to the game at an index.
func Package(index int) string { return fmt.Sprintf("g%d", index) }

// WriteModule writes the games as one program, so that they cost one load and one build. The program
// plays the game whose package is named by its argument.
func WriteModule(dir string, games []Game) error {
	files := map[string]string{"go.mod": "module " + modulePath + "\n\ngo 1.24\n"}
	var imports []string
	var starts, steps strings.Builder
	for i, game := range games {
		name := Package(i)
		importPath := modulePath + "/" + name
		for file, text := range game.sources(importPath) {
			files[filepath.Join(name, file)] = text
		}
		imports = append(imports, importPath)
		fmt.Fprintf(&starts, "game%d := %s.%s()\n", i, name, game.constructor())
		fmt.Fprintf(&steps, "case %q:\n%s.Frame(game%d)\n", name, name, i)
	}
	main := fmt.Sprintf("func main() {\n%sfor range %d {\nswitch os.Args[1] {\n%s}\n}\n}", &starts, frames, &steps)
	files["main.go"] = file("main", main, imports...)

	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Distance is a hybrid game: a system works out each enemy's distance from the
// player, and ordinary components turn it into a colour.
//
// With -scene FILE it plays that file, and R shows each edit to it.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt/molt/bridge/inspector"
	"github.com/molt/molt/samples/distance/arena"
	"github.com/molt/molt/samples/distance/game"
)

func main() {
	scene := flag.String("scene", "", "a scene `file` to play in place of the built-in one")
	flag.Parse()
	log.SetFlags(0)

	g, err := load(*scene)
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowTitle("molt: distance")
	ebiten.SetWindowSize(arena.Width, arena.Height)
	if err := ebiten.RunGame(inspector.Attach(g, g.Inspected)); err != nil {
		log.Fatal(err)
	}
}

func load(scene string) (*game.Game, error) {
	if scene == "" {
		return game.New()
	}
	return game.Load(os.DirFS(filepath.Dir(scene)), filepath.Base(scene))
}

// Package launch is the command line that the side-by-side samples share.
package launch

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/molt/molt/samples/internal/play"
	"github.com/molt/molt/samples/internal/stage"
)

// Main plays one game, or offers several in a menu.
func Main(games ...play.Game) {
	headless := flag.Bool("headless", false, "open no window, and print each form's update time")
	frames := flag.Int("frames", 600, "with --headless, play `N` frames")
	count := flag.Int("count", 0, "start with `N` motes, birds or bullets (default: each game's own)")
	flag.Parse()
	log.SetFlags(0)
	if err := run(games, *headless, *frames, *count); err != nil {
		log.Fatal(err)
	}
}

func run(games []play.Game, headless bool, frames, count int) error {
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; see --help", flag.Arg(0))
	}
	if frames < 1 {
		return errors.New("--frames must be 1 or more")
	}
	for i, game := range games {
		if count < 0 || count > game.MaxCount {
			return fmt.Errorf("--count must be from 1 to %d for %s", game.MaxCount, game.Name)
		}
		if count > 0 {
			games[i].Count = count
		}
	}
	if !headless {
		return stage.Open(games)
	}
	for _, game := range games {
		if err := play.Compare(os.Stdout, game, game.Count, frames); err != nil {
			return err
		}
	}
	return nil
}

package verify

import (
	"context"
	"errors"

	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
	"github.com/molt/molt/internal/verify/internal/live"
)

// A cast is games that play the same frames.
type cast []*live.Process

// join starts one more game. Its set-up is yet to be awaited.
func (c *cast) join(ctx context.Context, game *harness.Game, config live.Config) (*live.Process, error) {
	p, err := live.Start(ctx, game, config)
	if err == nil {
		*c = append(*c, p)
	}
	return p, err
}

// play plays one frame in all the games that have not ended, at once.
func (c cast) play(in wire.Input, effort wire.Effort) error {
	for _, p := range c {
		if p.Ending == nil {
			p.Step(wire.Command{Input: in, Effort: effort})
		}
	}
	return c.await()
}

func (c cast) await() (err error) {
	for _, p := range c {
		if p.Ending == nil {
			err = errors.Join(err, p.Await())
		}
	}
	return err
}

// close ends the games, and adds any trouble to *err.
func (c *cast) close(err *error) {
	for _, p := range *c {
		*err = errors.Join(*err, p.Close())
	}
}

// startsAtRoot reports whether a game must be started in its module's folder:
// it fails in its package's, as when it cannot find its assets, and not there.
func startsAtRoot(ctx context.Context, game *harness.Game, config live.Config) (atRoot bool, err error) {
	if game.Dir() == game.Root {
		return false, nil
	}
	var tries cast
	defer tries.close(&err)
	for _, config.AtRoot = range []bool{false, true} {
		p, err := tries.join(ctx, game, config)
		if err == nil {
			err = p.Await()
		}
		// Some games load their assets in their first Update.
		if err == nil {
			err = cast{p}.play(wire.Input{}, wire.None)
		}
		if err != nil || p.Ending == nil || p.Ending.Clean() || p.Ending.Way == live.Hangs {
			return config.AtRoot, err
		}
	}
	return false, nil
}

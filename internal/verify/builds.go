package verify

import (
	"context"
	"errors"
	"sync"

	"github.com/molt/molt/internal/verify/internal/harness"
)

// Builds keeps the games that runs have built, for other runs of the same targets. Their source
// must not change until it is closed. The zero value is ready, and runs may share it at once.
type Builds struct {
	mu     sync.Mutex
	builds map[buildKey]*build
}

type buildKey struct {
	target  string
	options harness.Options
}

type build struct {
	once sync.Once
	game *harness.Game
	err  error
}

func (b *Builds) get(ctx context.Context, target string, options harness.Options) (*harness.Game, error) {
	key := buildKey{target, options}
	b.mu.Lock()
	if b.builds == nil {
		b.builds = map[buildKey]*build{}
	}
	if b.builds[key] == nil {
		b.builds[key] = &build{}
	}
	found := b.builds[key]
	b.mu.Unlock()
	found.once.Do(func() { found.game, found.err = harness.Build(ctx, target, options) })
	return found.game, found.err
}

// Close removes the games, once no run is using them.
func (b *Builds) Close() (err error) {
	for _, found := range b.builds {
		if found.game != nil {
			err = errors.Join(err, found.game.Close())
		}
	}
	b.builds = nil
	return err
}

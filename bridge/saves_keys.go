package bridge

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/molt/molt/ecs"
	"github.com/molt/molt/internal/deep"
	"github.com/molt/molt/internal/friend"
)

// A world's keys, for itself and for parts such as its resources, do not say which world they are of.
// For all but a game's first, their kind ends in this and the world's number.
const ofWorld = " of world "

var errWhoseWorld = errors.New("it has a store or a reader that could be of any of its worlds; look that up where it is used, or tag the field ecs:\"-\"")

// worldKeys gives the keys of several worlds.
type worldKeys struct {
	keys []deep.KeyFunc
	// byResource holds the worlds that have each type of resource. A game of emitters has too many to ask them all.
	byResource map[reflect.Type][]int
	all        []int
	err        error
}

func addWorldKeys(e *deep.Encoder, worlds []*worldState) *worldKeys {
	k, others := &worldKeys{byResource: map[reflect.Type][]int{}}, e.Keys
	e.Keys = nil
	for i, w := range worlds {
		friend.SnapshotsOf(w.ecs).Prepare(e)
		for _, resource := range w.ecs.Resources() {
			k.byResource[reflect.TypeOf(resource)] = append(k.byResource[reflect.TypeOf(resource)], i)
		}
		k.all = append(k.all, i)
	}
	k.keys, e.Keys = e.Keys, append(others, k.keyFor)
	return k
}

func (k *worldKeys) keyFor(reference any) (found *deep.Key) {
	t := reflect.TypeOf(reference)
	if t.Kind() != reflect.Pointer {
		return nil
	}
	asked := k.byResource[t.Elem()]
	if t.Elem().PkgPath() == reflect.TypeFor[ecs.World]().PkgPath() {
		asked = k.all
	}
	for _, i := range asked {
		switch key := k.keys[i](reference); {
		case key == nil:
		case found != nil:
			k.err = errWhoseWorld
		case i == 0:
			found = key
		default:
			found = &deep.Key{Kind: key.Kind + ofWorld + strconv.Itoa(i), Name: key.Name, Numbers: key.Numbers}
		}
	}
	return found
}

// stageWorlds prepares to read some worlds, and gives the decoder the way back from their keys.
func stageWorlds(d *deep.Decoder, worlds []*worldState) (staged []friend.StagedWorld) {
	others := d.Finders
	d.Finders = nil
	for _, w := range worlds {
		staged = append(staged, friend.SnapshotsOf(w.ecs).Stage(d))
	}
	finders := d.Finders
	d.Finders = append(others, func(key deep.Key, want reflect.Type) (any, error) {
		kind, number, _ := strings.Cut(key.Kind, ofWorld)
		i, _ := strconv.Atoi(number)
		if key.Kind = kind; i < 0 || i >= len(finders) {
			return nil, nil
		}
		return finders[i](key, want)
	})
	return staged
}

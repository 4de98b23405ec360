// Package memo remembers the layouts of text for some frames.
package memo

import "github.com/hajimehoshi/ebiten/v2"

const (
	// lifetime is in ticks. The engine drops a glyph that it has not been asked for in 60, so it has to be asked again sooner.
	lifetime = 50
	// capacity bounds the memory where few strings repeat.
	capacity = 4096
)

// Recent is a map that forgets all its entries now and then. The zero value is ready to use.
type Recent[K comparable, V any] struct {
	entries map[K]V
	since   int64
}

// Get returns the value that was put for a key, unless it is forgotten.
func (r *Recent[K, V]) Get(key K) (value V, known bool) {
	if now := ebiten.Tick(); now-r.since >= lifetime {
		clear(r.entries)
		r.since = now
	}
	value, known = r.entries[key]
	return value, known
}

// Put keeps a value, if there is room.
func (r *Recent[K, V]) Put(key K, value V) {
	if r.entries == nil {
		r.entries = map[K]V{}
	}
	if len(r.entries) < capacity {
		r.entries[key] = value
	}
}

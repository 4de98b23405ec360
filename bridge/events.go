package bridge

import (
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/gameobject"
)

// Send adds an event to the world of o's bridge. It does not wait for a delayed simulation.
func Send[T any](o *gameobject.Object, event T) { ecs.EventsOf[T](Of(o).world).Send(event) }

// Listen returns a reader of the events of type T in the world of o's bridge.
// Call it once, in Awake, and read from it in any hook.
func Listen[T any](o *gameobject.Object) ecs.Reader[T] { return ecs.ReaderOf[T](Of(o).world) }

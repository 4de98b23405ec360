package friend

import (
	"unsafe"

	"github.com/molt/molt/internal/deep"
)

// BridgeOf returns the way into a *bridge.Bridge.
var BridgeOf func(bridge any) Bridge

// Bridge is a bridge as the packages that are built on it see it.
type Bridge interface {
	// SetConverter makes the converter part of the frame and of saves.
	SetConverter(c Converter)
	// Rest finishes the last frame if that can be done now, as Between does, and reports whether it could.
	Rest() bool
	// SyncedParts returns the bridge.TransformParts of a *gameobject.Object that syncs copy, either way.
	SyncedParts(object any) uint8
	// ExcuseTransform says that the entity of a *gameobject.Object has been given its transform, so that no write to that is lost.
	ExcuseTransform(object any)
	// CatchUp has the converter bake now what was added or enabled, if the world can change.
	CatchUp()
	// CopySynced copies the fields that syncs read or write from an object's component to another of its type.
	CopySynced(object, component any, to unsafe.Pointer)

	// Provided returns the value that has the name, or nil.
	Provided(name string) any
	// ProvideOnDemand sets what is asked for a name that a save has and the game has not provided.
	ProvideOnDemand(find func(name string) any)
	// Checkpoint remembers the game as it is, with whatever a save could not hold.
	// The result goes back to that, and loads the scenes that are loaded by then again.
	Checkpoint() (restart func() error)
	// BeforeNextStep calls f once, between frames, when Step is next called.
	BeforeNextStep(f func())
}

// Converter is what a bridge asks of its converter.
type Converter interface {
	// Review passes on to entities what was written to the objects that they were baked from.
	Review(at Moment)
	// Unlinked says that the entity with some index has lost its object.
	Unlinked(index int)
	// Write is the converter's part of a save.
	Write(e *deep.Encoder)
	// Read reads that, and returns what puts it in place once the links are.
	Read(d *deep.Decoder) (commit func())
}

// Moment is a point in the frame.
type Moment uint8

// The moments at which a converter reviews objects.
const (
	// Whenever is before any sync to objects, at the end of a frame, and before a save.
	Whenever Moment = iota
	FrameStart
	BeforeSimulation
	OnDemand
)

// UnbakerOf returns that of a *gameobject.Tree, or nil. It is nil in a game that converts nothing.
var UnbakerOf func(tree any) Unbaker

// Unbaker knows what a tree's objects are like now,
// for writing them to a scene file. Objects are of type *gameobject.Object.
type Unbaker interface {
	// CheckWhole returns an error if a []*gameobject.Object has entities that no object stands for.
	CheckWhole(roots any) error
	// PresentComponent returns the component, or a copy with what its entity holds.
	PresentComponent(object, component any) (any, error)
	// PresentTransform returns the object's gameobject.Transform, or its entity's if that has moved.
	PresentTransform(object any) any
}

// IsMarker reports whether a value is a *convert.Marker. It is nil in a game that converts nothing.
var IsMarker func(component any) bool

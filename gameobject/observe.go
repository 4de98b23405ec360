package gameobject

// ChangeKind says what happened in a [Change].
type ChangeKind int

// The kinds of change, each with the fields of [Change] that it sets.
const (
	// Added: Objects, parents first, joined the tree. None is awake yet.
	Added ChangeKind = iota + 1
	// Destroyed: Object has run its OnDestroy hooks and is about to leave.
	Destroyed
	// Reparented: Object has a new parent.
	Reparented
	// ActiveChanged: the result of Object.Active has changed.
	ActiveChanged
	// ComponentAdded: Object, already in the tree, gained Component.
	ComponentAdded
	// ComponentRemoved: Object lost Component.
	ComponentRemoved
	// Unloaded: the objects of Scene are gone, for good or for a reload.
	Unloaded
	// EnabledChanged: the Component of Object was switched on or off.
	EnabledChanged
)

// Change is something that happened to a tree.
type Change struct {
	Kind      ChangeKind
	Objects   []*Object
	Object    *Object
	Component any
	Scene     *Scene
}

// Observe calls f for every later change to t. It is how other packages follow
// a tree; games use hooks.
func (t *Tree) Observe(f func(Change)) { t.observers = append(t.observers, f) }

func (t *Tree) notify(c Change) {
	for _, f := range t.observers {
		f(c)
	}
}

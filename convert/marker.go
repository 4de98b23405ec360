package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molt/molt/gameobject"
)

// Mode says what becomes of a converted object.
type Mode uint8

// The modes. In scene files they are "keep", "destroy" and "skip".
const (
	// Keep leaves the object in the tree, linked to its entity.
	Keep Mode = iota
	// Destroy leaves only the entity.
	Destroy
	// Skip does not convert. In a [Marker] it leaves a branch out of a subtree.
	Skip
)

var modeNames = []string{"keep", "destroy", "skip"}

// MarshalText returns the mode's name.
func (m Mode) MarshalText() ([]byte, error) {
	if m > Skip {
		return nil, fmt.Errorf("convert: there is no mode %d", m)
	}
	return []byte(modeNames[m]), nil
}

// UnmarshalText reads a mode's name, in any letter case.
func (m *Mode) UnmarshalText(text []byte) error {
	i := slices.Index(modeNames, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("expected keep, destroy or skip, found %.60q", text)
	}
	*m = Mode(i)
	return nil
}

// Marker is a component that has its object converted as it joins the tree,
// before any Awake. A fault fails the load of a scene. Otherwise it is returned
// by the bridge's Step, and leaves the objects unconverted.
type Marker struct {
	Mode Mode
	// Alone leaves the descendants out.
	Alone bool
}

// target is an object to convert.
type target struct {
	object *gameobject.Object
	mode   Mode
}

// choose appends what converting o in this way involves, parents first.
func choose(targets []target, o *gameobject.Object, how Marker) []target {
	if how.Mode != Skip && !o.Destroyed() {
		targets = append(targets, target{o, how.Mode})
	}
	if how.Alone {
		return targets
	}
	for child := range o.Children() {
		targets = chooseWithin(targets, child, how.Mode)
	}
	return targets
}

// chooseWithin is choose for an object that may have a marker of its own.
func chooseWithin(targets []target, o *gameobject.Object, inherited Mode) []target {
	mode := inherited
	if m := gameobject.Get[*Marker](o); m != nil {
		if mode = m.Mode; !m.Alone {
			inherited = mode
		}
	}
	if mode != Skip {
		targets = append(targets, target{o, mode})
	}
	for child := range o.Children() {
		targets = chooseWithin(targets, child, inherited)
	}
	return targets
}

// chooseMarked appends what the markers ask for among whole subtrees, listed parents first.
func chooseMarked(targets []target, objects []*gameobject.Object) []target {
	ancestors := make([]*gameobject.Object, 0, 8)
	for _, o := range objects {
		for len(ancestors) > 0 && ancestors[len(ancestors)-1] != o.Parent() {
			ancestors = ancestors[:len(ancestors)-1]
		}
		if len(ancestors) == 0 {
			targets = chooseWithin(targets, o, Skip)
		}
		ancestors = append(ancestors, o)
	}
	return targets
}

package friend

import "github.com/molt/molt/internal/deep"

var (
	// TreeOf returns the way into a *gameobject.Tree.
	TreeOf func(tree any) Tree
	// LinkOf returns the place where a *gameobject.Object holds its link, for the bridge.
	LinkOf func(object any) *any
)

// Tree is a tree of objects as the bridge and the converter see it.
type Tree interface {
	// Save gives e the keys of the tree, its objects and its services.
	// Those for which keyed reports true are not written.
	Save(e *deep.Encoder, keyed func(service any) bool) TreeWriter
	// Stage gives d the way back from those keys.
	Stage(d *deep.Decoder) StagedTree

	// Refuse fails the Tree.Load that is adding a *gameobject.Object as its first, before any hook has run.
	// It reports false if there is none.
	Refuse(first any, err error) bool
	// CheckReloads has each Scene.Reload fail if check does, for the new []*gameobject.Object of a *gameobject.Scene.
	CheckReloads(check func(roots, scene any) error)
	// Lend has the objects of a []*gameobject.Object that are in no tree give this one as theirs while f runs.
	Lend(objects any, f func())
	// Rebuild makes the objects of the loaded scenes again. The result adds
	// them, and loads their scenes once more, after the tree has been cleared.
	Rebuild() (fill func(), err error)
	// InHook reports whether a hook or a frame is under way.
	InHook() bool
	// World returns the place where the tree holds the *bridge.World of its components.
	World() *any
}

// TreeWriter writes a tree in two parts, between which goes anything else that refers to objects.
type TreeWriter interface {
	WriteTree() error
	// WriteStrays writes the objects outside the tree that have been referred to since.
	WriteStrays() error
}

// StagedTree is a saved tree on its way into a running one. Reading changes nothing that is running.
type StagedTree interface {
	ReadTree()
	ReadStrays()
	// Holds reports whether a *gameobject.Object is in the saved tree.
	Holds(object any) bool
	// Commit fills the running tree, which has to be empty. It calls no hook.
	Commit(how Restoring)
	// Announce calls the OnRestore hooks.
	Announce()
}

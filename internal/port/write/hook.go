package write

import (
	"go/types"
	"slices"
	"strings"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/port/naming"
)

// editHook returns the edit that gives a component the method by which a tree runs its systems:
//
//	func (*Mover) UpdateSystem() gameobject.System {
//		return gameobject.SystemFor(func(members gameobject.Members[Mover], dt float64) {
//			for m, o := range bridge.Turns(members, moverSystems.With(Frame{Dt: dt})) {
//				m.Update(o, dt)
//			}
//		})
//	}
func (w *Writer) editHook(r *Run, systems string) func() {
	decl, pos := r.Hook.Hook.Decl, r.Hook.Hook.Decl.Pos()
	object, hook := r.Types[0].Obj().Name(), decl.Name.Name
	bridge, gameobject := w.Buf.Import(pos, load.Bridge, "bridge"), w.Buf.Import(pos, load.GameObject, "gameobject")
	schedule, _, _ := strings.Cut(systems, ".")

	taken := map[string]bool{"_": true, "": true}
	isTaken := func(name string) bool {
		return taken[name] || slices.Contains(strings.Fields(tokens(bridge+systems)), name)
	}
	dt := r.Hook.Hook.Time.Name()
	if taken[dt] {
		dt = naming.First(isTaken, taken, "dt", "seconds")
	}
	taken[dt] = true
	members := naming.First(isTaken, taken, "members", "components")

	body := bridge + "RunMembers(" + members + ", " + systems + ")"
	doc := " has a tree run " + schedule + " on its " + object + " components"
	if r.Pass == nil || r.Pass.Root.Stays() {
		if r.Pass != nil && len(r.Hook.Destructions()) > 0 {
			systems += ".MayDestroy()"
		}
		local := func(v *types.Var, fallback string) string { return naming.First(isTaken, taken, v.Name(), fallback) }
		c, o := local(r.Hook.Held, edit.Unexported(object)), local(r.Hook.Hook.Object, "o")
		body = "for " + c + ", " + o + " := range " + bridge + "Turns(" + members + ", " + systems + ") {\n" + c + "." + hook + "(" + o + ", " + dt + ")\n}"
		doc += ", and then each one's " + hook
	}
	text := "\n\n// " + hook + "System" + doc + ".\nfunc (*" + object + ") " + hook + "System() " + gameobject + "System {\nreturn " + gameobject +
		"SystemFor(func(" + members + " " + gameobject + "Members[" + object + "], " + dt + " float64) {\n" + body + "\n})\n}"
	return func() {
		switch {
		case r.Pass == nil:
		case r.Pass.Root.Stays():
			w.note(decl, "This is the part that keeps its order. The systems in "+File+" do the rest.")
		default:
			w.note(decl, "The systems in "+File+" do all of this, and "+hook+"System does not call it.")
		}
		w.Buf.Insert(w.Buf.LineEnd(decl.End()), text)
	}
}

package convert

import (
	"fmt"
	"reflect"

	"github.com/molt/molt/gameobject"
)

// suspect notes an object that has a component that does nothing unless it is baked.
func (c *Converter) suspect(o *gameobject.Object) {
	if (c.hasInert || c.recordOf(o) != nil) && c.firstUnbaked(o) != nil {
		c.unbaked = appendPruned(c.unbaked, o, (*gameobject.Object).Destroyed)
	}
}

// firstUnbaked returns a component of o that should be running, and does no work until it is baked.
func (c *Converter) firstUnbaked(o *gameobject.Object) any {
	if o.Destroyed() || !o.Active() {
		return nil
	}
	r := c.recordOf(o)
	for component := range o.Components() {
		b := c.bakers[reflect.TypeOf(component)]
		due := b != nil && b.form == EntityForm && (b.inert || b.hookless && r != nil && r.converted)
		if due && o.Enabled(component) && (r == nil || r.find(component) < 0) {
			return component
		}
	}
	return nil
}

// bakeGained bakes such components. It reports false if o has no entity for them.
func (c *Converter) bakeGained(o *gameobject.Object) bool {
	for component := c.firstUnbaked(o); component != nil; component = c.firstUnbaked(o) {
		if !c.bridge.World().Alive(c.bridge.Entity(o)) {
			return false
		}
		run := c.newConversion()
		run.enlist(target{o, Keep}).only = reflect.TypeOf(component)
		if err := run.finish(); err != nil {
			c.bridge.Report(err)
			break
		}
	}
	return true
}

// checkUnbaked bakes such components where the object has an entity. The others it reports:
// at once if that is final, and otherwise after the conversions that are waiting.
func (c *Converter) checkUnbaked(suspects []*gameobject.Object, final bool) {
	for _, o := range suspects {
		switch {
		case c.bakeGained(o):
		case final:
			c.bridge.Report(fmt.Errorf("convert: the %T of %q does nothing, since the object is not converted; give it a convert.Marker, or keep the component disabled until it is", c.firstUnbaked(o), o))
		default:
			c.bridge.Between(func() { c.checkUnbaked([]*gameobject.Object{o}, true) })
		}
	}
}

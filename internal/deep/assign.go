package deep

import (
	"reflect"
	"unsafe"
)

// Assign copies a value over another, whose scratch fields stay as they are.
func Assign(p *Plan, to, from unsafe.Pointer) {
	if p.kind != reflect.Struct {
		p.value(to).Set(p.value(from))
		return
	}
	for _, f := range p.fields {
		if f.mode != scratch {
			Assign(f.savedPlan(), unsafe.Add(to, f.offset), unsafe.Add(from, f.offset))
		}
	}
}

// CopySettings copies the fields that are tagged `ecs:"setting"`, in nested structs too.
func CopySettings(p *Plan, to, from unsafe.Pointer) {
	for _, f := range p.fields {
		if f.setting {
			f.value(to).Set(f.value(from))
		} else if f.mode == owned {
			CopySettings(f.plan, unsafe.Add(to, f.offset), unsafe.Add(from, f.offset))
		}
	}
}

// ClearState zeroes a value, but for its settings.
func ClearState(p *Plan, at unsafe.Pointer) {
	before := addressOf(p.value(at))
	p.value(at).SetZero()
	CopySettings(p, at, before)
}

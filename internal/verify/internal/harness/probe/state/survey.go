package state

import (
	"reflect"
	"slices"
	"strings"
)

// A Survey says what the walks have met.
type Survey struct {
	Types  []string // the game's own structs of which there was a value, such as main.Bullet
	Wholes []string // the structs that were read whole, and not as a part of another; "" is the roots
	Unread []string // the game's fields and variables that cannot be read, each with what it is
}

// TakeSurvey returns what the walks have met for the first time, or since the layouts changed.
func (w *Walker) TakeSurvey() (s Survey) {
	s, w.survey = w.survey, Survey{}
	return s
}

// Add adds what another survey has met.
func (s *Survey) Add(other Survey) {
	s.Types, s.Wholes, s.Unread = appendNew(s.Types, other.Types...), appendNew(s.Wholes, other.Wholes...), appendNew(s.Unread, other.Unread...)
}

func (w *Walker) meet(p *plan) {
	if !p.met {
		w.meetFirst(p)
	}
}

func (w *Walker) meetFirst(p *plan) {
	p.met = true
	if w.survey.Wholes = appendNew(w.survey.Wholes, p.label); p.typ != nil {
		w.meetType(p.typ)
	}
	for _, f := range p.fields {
		name := f.member.name
		if f.owner != nil {
			if w.meetType(f.owner); !w.own[f.owner.PkgPath()] {
				continue
			}
			name = f.owner.String() + "." + name
		}
		if what := unreadIn(f.plan); what != "" {
			w.survey.Unread = appendNew(w.survey.Unread, name+" ("+what+")")
		}
	}
}

func (w *Walker) meetType(t reflect.Type) {
	if w.own[t.PkgPath()] {
		w.survey.Types = appendNew(w.survey.Types, t.String())
	}
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// stateless holds the packages whose types keep nothing that is not compared in another way.
var stateless = append([]string{"sync", "math/rand", "time", "embed", "os", "log", "regexp"}, machinery...)

// unreadIn says what a value is or contains that cannot be read, or returns "".
func unreadIn(p *plan) string {
	// The bound ends a type such as "type T []T".
	for depth := 0; p != nil && p.typ != nil && depth < 8; p, depth = p.elem, depth+1 {
		switch kind := p.typ.Kind(); {
		case kind == reflect.Func:
			return "a closure's variables"
		case kind == reflect.Chan:
			return "a channel's contents"
		case kind == reflect.UnsafePointer:
			return "an unsafe.Pointer"
		case kind == reflect.Struct && p.class == ignored && (!under(p.typ.PkgPath(), stateless) || strings.HasSuffix(p.label, "sync.Map")):
			return "a " + p.label
		}
	}
	return ""
}

package ecs

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// Group is a part of the frame.
type Group uint8

// The groups, in the order in which they run.
const (
	Initialization Group = iota
	// FixedStep runs at the start of Simulation, zero or more times a frame, as [FixedTime] says.
	FixedStep
	// Simulation is the group of a system that names none.
	Simulation
	Presentation
	groupCount
)

// String returns the group's name.
func (g Group) String() string {
	if g >= groupCount {
		return fmt.Sprintf("Group(%d)", uint8(g))
	}
	return [...]string{"Initialization", "FixedStep", "Simulation", "Presentation"}[g]
}

// System is a step of a [Schedule]. It is a description, with no state of its
// own: its methods return changed copies, and it can serve any number of worlds.
type System struct {
	name          string
	group         Group
	setup         func(s *Setup, where []Term) func()
	exclusive     func(*World)
	filterable    bool
	where         []Term
	before, after []string
	conditions    []func(*World) bool
	start, stop   func(*World)
}

// Setup is the [Scope] from which a system takes its queries, stores,
// resources and events. They tell the schedule what the system reads and writes.
type Setup struct{ in scope }

func (s *Setup) scope() *scope { return &s.in }

// Commands returns the system's commands. They are applied at the end of its
// group, or before the next [Exclusive] system, in the systems' order.
func (s *Setup) Commands() *Commands { return &s.in.system.commands }

// World returns the world, for what needs no declaring: [World.Alive],
// [World.Parent], [World.Children] and [World.Parallel].
func (s *Setup) World() *World { return s.in.world }

// NewSystem returns a system that may use anything it takes from its [Setup].
// The setup function returns the function to run each frame. It is called once
// for each world, and once on an empty world when the schedule is built, so it
// should only make handles and local state.
// The system may not use handles that were made from the [World]: they panic.
func NewSystem(name string, setup func(*Setup) func()) System {
	// The compiler inlines nothing in the nested function literals of a function
	// that it has inlined, which makes their loops over queries several times
	// slower. This body is inlined itself, and uses up so much of its caller's
	// budget that a function that returns a system never is.
	return System{name: name, group: Simulation}.withSetup(setup)
}

//go:noinline
func (s System) withSetup(setup func(*Setup) func()) System {
	if setup != nil {
		s.setup = func(in *Setup, _ []Term) func() { return setup(in) }
	}
	return s
}

// Exclusive returns a system that has the world to itself, on the goroutine
// that runs the schedule. Earlier systems' commands are applied first. It may
// make structural changes, and touch things outside the world.
func Exclusive(run func(*World)) System {
	return System{name: functionName(run), group: Simulation, exclusive: run}
}

// functionName returns a name such as "move" or "Game.spawn".
func functionName(function any) string {
	v := reflect.ValueOf(function)
	if v.IsNil() {
		panic(fmt.Sprintf("ecs: a system's %T is nil; pass a function", function))
	}
	name := runtime.FuncForPC(v.Pointer()).Name()
	name = name[strings.LastIndex(name, "/")+1:]
	name = name[strings.Index(name, ".")+1:]
	return strings.NewReplacer("(*", "", ")", "", "-fm", "", "[...]", "").Replace(name)
}

// Named sets the name that messages, reports, [System.Before] and
// [System.After] use. It starts as the name of the system's function.
func (s System) Named(name string) System {
	s.name = name
	return s
}

// In puts the system in a group.
func (s System) In(group Group) System {
	s.group = group
	return s
}

// Before makes the system run before the named ones, wherever they are listed.
func (s System) Before(names ...string) System {
	s.before = slices.Concat(s.before, names)
	return s
}

// After makes the system run after the named ones, wherever they are listed.
func (s System) After(names ...string) System {
	s.after = slices.Concat(s.after, names)
	return s
}

// Where narrows the entities of a system made from a function of components, such as by [Update2].
func (s System) Where(terms ...Term) System {
	if !s.filterable {
		panic(fmt.Sprintf("ecs: system %s makes its own queries, so Where does not apply; give the terms to NewQuery", s.name))
	}
	s.where = slices.Concat(s.where, terms)
	return s
}

// If runs the system only when the condition holds. The condition is called
// once the systems before it are done, and may read anything in the world.
func (s System) If(condition func(*World) bool) System {
	s.conditions = append(slices.Clip(s.conditions), condition)
	return s
}

// OnStart sets a hook for just before the system's first run, and its first after each stop.
func (s System) OnStart(hook func(*World)) System {
	s.start = hook
	return s
}

// OnStop sets a hook for when a running system's condition fails, or [Schedule.Stop] is called.
func (s System) OnStop(hook func(*World)) System {
	s.stop = hook
	return s
}

// gated reports whether something must be called, alone, before the system runs.
func (s *System) gated() bool { return len(s.conditions) > 0 || s.start != nil || s.stop != nil }

package ecs_test

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

// callerEntry returns the entry of the machine function that holds the code some frames up.
func callerEntry(skip int) uintptr {
	var pcs [1]uintptr
	runtime.Callers(skip+2, pcs[:])
	frame, _ := runtime.CallersFrames(pcs[:]).Next()
	return frame.Entry
}

func skipUnderCoverage(t *testing.T) {
	t.Helper()
	if testing.CoverMode() != "" {
		t.Skip("coverage counters change what the compiler inlines")
	}
}

func TestIteratorsInline(t *testing.T) {
	skipUnderCoverage(t)
	w := ecs.NewWorld()
	w.Spawn(Position{}, Velocity{}, Health{}, Enemy{})
	ecs.EventsOf[Hit](w).Send(Hit{})
	one, two := ecs.NewQuery1[Position](w), ecs.NewQuery2[Position, Velocity](w)

	// A loop's body is in this machine function only if its iterator is too.
	entries := map[string]uintptr{}
	for range one.All() {
		entries["Query1.All"] = callerEntry(0)
	}
	for range one.InOrder() {
		entries["Query1.InOrder"] = callerEntry(0)
	}
	for range two.All() {
		entries["Query2.All"] = callerEntry(0)
	}
	for range two.InOrder() {
		entries["Query2.InOrder"] = callerEntry(0)
	}
	for range two.Rows() {
		entries["Query2.Rows"] = callerEntry(0)
	}
	for range ecs.NewQuery3[Position, Velocity, Health](w).Rows() {
		entries["Query3.Rows"] = callerEntry(0)
	}
	for range ecs.NewQuery4[Position, Velocity, Health, Enemy](w).Rows() {
		entries["Query4.Rows"] = callerEntry(0)
	}
	for range two.Entities() {
		entries["Entities"] = callerEntry(0)
	}
	for range two.EntitiesInOrder() {
		entries["EntitiesInOrder"] = callerEntry(0)
	}
	for range ecs.ReaderOf[Hit](w).Read() {
		entries["Reader.Read"] = callerEntry(0)
	}
	require.Len(t, entries, 10)
	for name, entry := range entries {
		assert.Equal(t, callerEntry(0), entry, "%s is no longer inlined", name)
	}
}

func TestLookupsInline(t *testing.T) {
	skipUnderCoverage(t)
	healths := ecs.StoreOf[Health](ecs.NewWorld())
	// A dead entity makes them panic, and the stack then shows which frames are real.
	for _, use := range []func(){func() { healths.Get(ecs.Entity{}) }, func() { healths.Edit(ecs.Entity{}) }} {
		func() {
			defer func() {
				require.NotNil(t, recover())
				assert.Regexp(t, `\]\.(Get|Edit)\(\.\.\.\)`, string(debug.Stack()))
				assert.Contains(t, string(debug.Stack()), "accessor.address(...)")
			}()
			use()
		}()
	}
}

var entryOfBody, entryOfSystem uintptr

// These are as small as such functions get, so the compiler would like to inline them.
func nestedSystem() ecs.System {
	return ecs.NewSystem("", func(s *ecs.Setup) func() {
		q := ecs.NewQuery1[Position](s)
		return func() {
			for range q.All() {
				entryOfBody, entryOfSystem = callerEntry(0), 0
			}
			entryOfSystem = callerEntry(0)
		}
	})
}

func exclusiveSystem() ecs.System {
	return ecs.Exclusive(func(w *ecs.World) {
		for range ecs.NewQuery1[Position](w).All() {
			entryOfBody, entryOfSystem = callerEntry(0), 0
		}
		entryOfSystem = callerEntry(0)
	})
}

func TestIteratorsInlineInsideSystems(t *testing.T) {
	skipUnderCoverage(t)
	w := ecs.NewWorld()
	w.Spawn(Position{})
	for i, system := range []ecs.System{nestedSystem(), exclusiveSystem()} {
		ecs.NewSchedule(system).Run(w)
		assert.Equal(t, entryOfSystem, entryOfBody, "system %d", i)
	}
}

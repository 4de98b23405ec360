package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/ecs"
)

type (
	Health  struct{ Points int }
	Enemy   struct{}
	Target  struct{ Entity ecs.Entity }
	Score   struct{ Points int }
	Hit     struct{ Damage int }
	Satchel struct {
		Items []string
		Coins *int
		Notes map[string]int
	}
	Team struct {
		ecs.Shared
		ID int
	}
	Sound struct {
		ecs.Cleanup
		Channel int
	}
)

// assertPanics checks that f panics with one of our messages, and that it has all the given parts.
func assertPanics(t *testing.T, f func(), parts ...string) {
	t.Helper()
	defer func() {
		t.Helper()
		value := recover()
		if !assert.NotNil(t, value, "no panic") {
			return
		}
		message := fmt.Sprint(value)
		assert.Regexp(t, "^ecs: ", message)
		for _, part := range parts {
			assert.Contains(t, message, part)
		}
	}()
	f()
}

func entities(q *ecs.Query) []ecs.Entity { return slices.Collect(q.Entities()) }

func spawnMany(w *ecs.World, n int, components ...any) []ecs.Entity {
	var spawned []ecs.Entity
	ecs.NewSpawner(w, components...).SpawnBatch(n, func(c ecs.Chunk) { spawned = append(spawned, c.Entities()...) })
	return spawned
}

// logger returns a system that adds its name to a log, and so must keep its place in the order.
func logger(name string) ecs.System {
	return ecs.NewSystem(name, func(s *ecs.Setup) func() {
		log := ecs.Resource[[]string](s)
		return func() { *log = append(*log, name) }
	})
}

func takeLog(w *ecs.World) []string {
	log := ecs.Resource[[]string](w)
	taken := *log
	*log = nil
	return taken
}

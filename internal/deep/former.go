package deep

import (
	"hash/fnv"
	"reflect"
	"regexp"

	"github.com/molt/molt/internal/plane"
)

// Snapshots of version 1 may come from when gameobject.Vec2 and physics.Vec2
// were two types. Both are now plane.Vec2.

var formerVec2 = regexp.MustCompile(`([\w./-]+/molt/(ecs/)?|\b)(gameobject|physics)\.Vec2\b`)

// currentName returns what the type that a snapshot names is called now.
func currentName(name string) string {
	return formerVec2.ReplaceAllLiteralString(name, Name(reflect.TypeFor[plane.Vec2]()))
}

// hadSignature reports whether p has the signature, or had it when its vectors
// were of two types. A signature tells which fields are of the same type, so
// each way to divide the vectors is tried.
func (p *Plan) hadSignature(signature uint64) bool {
	const maxVectors = 16
	vector := PlanOf(reflect.TypeFor[plane.Vec2]())
	other := *vector
	for division, vectors := 0, 0; division < 1<<min(vectors, maxVectors); division++ {
		h := fnv.New64a()
		vectors = 0
		p.describe(h, map[*Plan]int{}, func(part *Plan) *Plan {
			if part == vector {
				if vectors++; division>>(vectors-1)&1 == 1 {
					return &other
				}
			}
			return part
		})
		if h.Sum64() == signature {
			return true
		}
	}
	return false
}

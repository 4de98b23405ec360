package ecs

import (
	"fmt"
	"hash/maphash"
	"sync/atomic"

	"github.com/molt/molt/internal/deep"
)

// Entity identifies one thing in a [World]. It is 64 bits, comparable and safe
// to keep: once its entity is despawned a handle stays dead, and an unrelated
// world rejects it. The zero Entity means none.
type Entity struct {
	// From the top: 16 bits of the world's tag, the version, 6 more bits of
	// the tag, the index.
	bits deep.Handle
}

const (
	indexBits   = 26
	maxEntities = 1 << indexBits
	indexMask   = maxEntities - 1

	versionOne  = 1 << 32
	lastVersion = 0xFFFE // an index that reaches it is retired
	tagMask     = ^deep.Handle(0xFFFF*versionOne | indexMask)
)

// Index returns a small number that no other live entity of the world has, for
// indexing a slice. A later entity may reuse it.
func (e Entity) Index() int { return int(e.bits & indexMask) }

// IsZero reports whether e is the zero Entity.
func (e Entity) IsZero() bool { return e.bits == 0 }

// String returns the index and version, as in "12v3".
func (e Entity) String() string {
	switch {
	case e.IsZero():
		return "none"
	case e.isPlaceholder():
		return fmt.Sprintf("pending#%d", e.Index())
	}
	return fmt.Sprintf("%dv%d", e.Index(), e.version())
}

func (e Entity) version() uint16  { return uint16(e.bits >> 32) }
func (e Entity) stamp() uint32    { return uint32(e.bits >> 32) }
func (e Entity) tag() deep.Handle { return e.bits & tagMask }

// isPlaceholder reports whether e came from [Commands.Spawn].
func (e Entity) isPlaceholder() bool { return e.version() == 0 && e.bits != 0 }

// Tags start at a random number, so that a snapshot from another process is
// unlikely to share one with a world here.
var (
	firstTag  = uint32(maphash.String(maphash.MakeSeed(), ""))
	tagsTaken atomic.Uint32
)

func newTag() deep.Handle { return spreadTag(firstTag + tagsTaken.Add(1)) }

// newTagBeside returns a new tag that differs from old in its top 16 bits only.
// Those are checked for each entity, so one world can hold entities of both.
func newTagBeside(old deep.Handle) deep.Handle {
	for {
		if tag := newTag(); uint32(tag) == uint32(old) && tag != old {
			return tag
		}
	}
}

// spreadTag places the low 22 bits of n where an Entity keeps its tag.
func spreadTag(n uint32) deep.Handle {
	return deep.Handle(n>>6)<<48 | deep.Handle(n&0x3F)<<indexBits
}

func makeEntity(tag deep.Handle, index int, version uint16) Entity {
	return Entity{tag | deep.Handle(version)*versionOne | deep.Handle(index)}
}

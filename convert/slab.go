package convert

import (
	"unsafe"

	"github.com/molt/molt/internal/layout"
)

// slab makes copies of one type. Taking those without pointers from a block is
// faster, and keeps them from spreading the game's own components through memory.
type slab struct {
	block unsafe.Pointer
	left  int
}

func (s *slab) clone(l *layout.Layout, value unsafe.Pointer) unsafe.Pointer {
	const blockBytes = 512
	if l.HasPointers() || l.Size == 0 || l.Size > blockBytes/4 {
		return l.Duplicate(value)
	}
	if s.left == 0 {
		s.left = int(blockBytes / l.Size)
		s.block = unsafe.Pointer(new([blockBytes / 8]uint64))
	}
	s.left--
	copied := l.At(s.block, s.left)
	l.Copy(copied, value)
	return copied
}

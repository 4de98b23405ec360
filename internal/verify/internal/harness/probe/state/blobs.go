package state

import (
	"maps"
	"unsafe"

	"github.com/molt/molt/internal/verify/internal/harness/probe/mix"
)

const (
	largeBlob = 64 << 10
	// trustAfter is how many walks must find a blob unchanged before it counts as constant.
	trustAfter = 8
)

// blobs remembers the hashes of large byte strings. Most are sounds and
// pictures, which would take longer to read than all the rest.
type blobs struct {
	known    map[blobKey]*blob
	walk     int
	thorough bool
}

type blobKey struct {
	first  *byte
	length int
}

type blob struct {
	hash       uint64
	made, seen int  // walks
	changes    bool // it has changed once, so it is read every time
}

func (b *blobs) begin(thorough bool) {
	if b.known == nil {
		b.known = map[blobKey]*blob{}
	}
	maps.DeleteFunc(b.known, func(_ blobKey, old *blob) bool { return old.seen < b.walk })
	b.walk++
	b.thorough = thorough
}

func (b *blobs) hash(data []byte) uint64 {
	if len(data) < largeBlob {
		return mix.Bytes(data)
	}
	key := blobKey{unsafe.SliceData(data), len(data)}
	known := b.known[key]
	switch {
	case known == nil:
		known = &blob{hash: mix.Bytes(data), made: b.walk}
		b.known[key] = known
	case known.seen == b.walk:
	case b.thorough || known.changes || b.walk-known.made < trustAfter:
		h := mix.Bytes(data)
		known.hash, known.changes = h, known.changes || h != known.hash
	}
	known.seen = b.walk
	return known.hash
}

package ecs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"unsafe"

	"github.com/molt/molt/internal/deep"
)

// A snapshot is the magic, a version, the body, and a CRC-32 of all three.
const (
	snapshotMagic   = "molt ecs"
	snapshotVersion = 1
	headerSize      = len(snapshotMagic) + 4
	checksumSize    = 4
)

// Register makes T known to [World.Restore], with the types of whatever the
// sample holds in interfaces. Types that the program has already used with any
// world or schedule are known without it.
func Register[T any](sample T) {
	registerEvent[T]()
	walk := deep.Encoder{ForHash: true}
	walk.Value(infoOf(reflect.TypeFor[T]()).plan, unsafe.Pointer(&sample))
}

// Save returns a snapshot of the world: its entities and their ids, components,
// resources, pending events, and how far each system has got through changes
// and events. Unexported fields and what pointers refer to are saved too.
//
// A function, a channel or a field tagged `ecs:"shared"` that is not nil is an
// error that names it. Tag a field `ecs:"-"` to leave it out.
func (w *World) Save() ([]byte, error) {
	w.settle("Save")
	s := saver{world: w}
	s.Bytes = binary.LittleEndian.AppendUint32([]byte(snapshotMagic), snapshotVersion)
	if err := s.save(); err != nil {
		return nil, fmt.Errorf("ecs: cannot save %w", err)
	}
	return binary.LittleEndian.AppendUint32(s.Bytes, crc32.ChecksumIEEE(s.Bytes)), nil
}

// Restore replaces the world's state with a snapshot's, from this world or any
// other. Entities get the handles that they had. Queries, stores, hooks and
// pointers to resources go on working. On an error the world is as it was.
func (w *World) Restore(snapshot []byte) error {
	w.settle("Restore")
	saved, err := loadSnapshot(snapshot, w.uses)
	if err != nil {
		return fmt.Errorf("ecs: cannot restore the snapshot: %w", err)
	}
	w.beginChange("Restore", nil, Entity{})
	w.clear()
	w.copyState(saved, nil)
	return nil
}

func (w *World) uses(t reflect.Type) bool {
	return w.known(t) != nil || w.resources[t] != nil || w.streams[t] != nil
}

// snapshotBody checks what surrounds a snapshot's body, and returns the body.
func snapshotBody(snapshot []byte) ([]byte, error) {
	if !bytes.HasPrefix(snapshot, []byte(snapshotMagic)) {
		return nil, errors.New("it does not begin as a snapshot does; pass what World.Save returned")
	}
	end := len(snapshot) - checksumSize
	if end < headerSize || crc32.ChecksumIEEE(snapshot[:end]) != binary.LittleEndian.Uint32(snapshot[end:]) {
		return nil, errors.New("it is truncated or corrupt: the checksum does not match")
	}
	if version := binary.LittleEndian.Uint32(snapshot[len(snapshotMagic):]); version != snapshotVersion {
		return nil, fmt.Errorf("it has format version %d, and this molt reads version %d; upgrade molt", version, snapshotVersion)
	}
	return snapshot[headerSize:end], nil
}

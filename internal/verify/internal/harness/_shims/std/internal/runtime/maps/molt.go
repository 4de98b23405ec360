package maps

import (
	"internal/abi"
	"unsafe"
)

// Once a map has outgrown one group, hashes decide its order. If its keys hold
// addresses, no seed can pin that, so it is ranged over in the order in which
// its keys were added. Its first table keeps their hashes in that order, among
// those of keys that have since been deleted.

var (
	// MoltKeepOrder is turned off, for good, to time the maps as they really are.
	MoltKeepOrder = true
	// MoltAddressOrder is told of each range over such a map, and may turn it round.
	MoltAddressOrder func() (backwards bool)
)

func runtime_mapassign(typ *abi.MapType, m *Map, key unsafe.Pointer) unsafe.Pointer {
	if MoltKeepOrder && m.moltMayHash() && moltHasAddress(typ.Key) {
		defer m.moltAssigned(typ, key, m.used, m.moltHistory(typ))
	}
	return real_runtime_mapassign(typ, m, key)
}

func runtime_mapassign_fast64ptr(typ *abi.MapType, m *Map, key unsafe.Pointer) unsafe.Pointer {
	if MoltKeepOrder {
		return runtime_mapassign(typ, m, abi.NoEscape(unsafe.Pointer(&key)))
	}
	return real_runtime_mapassign_fast64ptr(typ, m, key)
}

func runtime_mapassign_fast32ptr(typ *abi.MapType, m *Map, key unsafe.Pointer) unsafe.Pointer {
	if MoltKeepOrder {
		return runtime_mapassign(typ, m, abi.NoEscape(unsafe.Pointer(&key)))
	}
	return real_runtime_mapassign_fast32ptr(typ, m, key)
}

func (m *Map) Clone(typ *abi.MapType) *Map {
	clone := m.real_Clone(typ)
	if clone.dirLen > 0 {
		first := clone.directoryAt(0)
		first.moltAdded = append([]uintptr(nil), first.moltAdded...)
	}
	return clone
}

// moltMayHash reports whether hashes will decide the order after one more key.
func (m *Map) moltMayHash() bool { return m != nil && (m.dirLen > 0 || m.used == abi.MapGroupSlots) }

// moltHistory returns the hashes of the keys that were added, and drops the stale ones when they are most.
func (m *Map) moltHistory(typ *abi.MapType) (added []uintptr) {
	if m.dirLen > 0 && uint64(len(m.directoryAt(0).moltAdded)) <= 2*m.used+abi.MapGroupSlots {
		return m.directoryAt(0).moltAdded
	}
	for _, key := range m.moltKeys(typ) {
		added = append(added, typ.Hasher(key, 0))
	}
	return added
}

// moltAssigned gives the history to the first table, which may be a new one.
func (m *Map) moltAssigned(typ *abi.MapType, key unsafe.Pointer, used uint64, added []uintptr) {
	if m.used > used {
		added = append(added, typ.Hasher(key, 0))
	}
	if m.dirLen > 0 {
		m.directoryAt(0).moltAdded = added
	}
}

// moltKeys returns where the keys lie, the oldest first.
func (m *Map) moltKeys(typ *abi.MapType) []unsafe.Pointer {
	keys := make([]unsafe.Pointer, 0, m.used)
	var it Iter
	it.real_Init(typ, m)
	for it.real_Next(); it.key != nil; it.real_Next() {
		keys = append(keys, it.key)
	}
	if m.dirLen == 0 {
		return keys
	}
	// Equal values of two types in an interface have one hash.
	byHash := make(map[uintptr][]unsafe.Pointer, len(keys))
	for _, key := range keys {
		hash := typ.Hasher(key, 0)
		byHash[hash] = append(byHash[hash], key)
	}
	added, free := m.directoryAt(0).moltAdded, len(keys)
	for i := len(added) - 1; i >= 0; i-- {
		same := byHash[added[i]]
		delete(byHash, added[i])
		free -= len(same)
		copy(keys[free:], same)
	}
	return keys
}

// moltListed is the dirIdx of an Iter whose group is an array of entryOffset keys.
const moltListed = -2

func (it *Iter) Init(typ *abi.MapType, m *Map) {
	it.real_Init(typ, m)
	if m != nil && m.dirLen == 0 {
		// From its second slot, even a small map does not pass for a slice.
		it.entryOffset = 1
	}
	if !MoltKeepOrder || m == nil || m.used < 2 || m.dirLen == 0 || !moltHasAddress(typ.Key) {
		return
	}
	backwards := MoltAddressOrder != nil && MoltAddressOrder()
	keys := m.moltKeys(typ)
	list := newarray(typ.Key, len(keys))
	for i, key := range keys {
		if !typ.Key.Equal(key, key) {
			return // it holds a NaN, so it cannot be looked up
		}
		if backwards {
			i = len(keys) - 1 - i
		}
		typedmemmove(typ.Key, unsafe.Add(list, uintptr(i)*typ.Key.Size_), key)
	}
	it.dirIdx, it.group.data, it.entryOffset = moltListed, list, uint64(len(keys))
}

func (it *Iter) Next() {
	if it.dirIdx != moltListed {
		it.real_Next()
		return
	}
	it.key, it.elem = nil, nil
	for ; it.key == nil && it.entryIdx < it.entryOffset; it.entryIdx++ {
		it.key, it.elem, _ = it.m.getWithKey(it.typ, unsafe.Add(it.group.data, uintptr(it.entryIdx)*it.typ.Key.Size_))
	}
}

func moltHasAddress(t *abi.Type) bool {
	switch t.Kind() {
	case abi.String:
		return false
	case abi.Array:
		return moltHasAddress((*abi.ArrayType)(unsafe.Pointer(t)).Elem)
	case abi.Struct:
		for _, field := range (*abi.StructType)(unsafe.Pointer(t)).Fields {
			if moltHasAddress(field.Typ) {
				return true
			}
		}
		return false
	}
	return t.Pointers()
}

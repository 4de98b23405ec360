package maps

import (
	"internal/abi"
	"unsafe"
)

// MoltAddressOrder is told of each iteration whose order depends on addresses.
var MoltAddressOrder func()

func (it *Iter) Init(typ *abi.MapType, m *Map) {
	// A map of one group keeps its entries in slots that no hash chooses.
	if m != nil && m.used > 1 && m.dirLen > 0 && MoltAddressOrder != nil && moltHasAddress(typ.Key) {
		MoltAddressOrder()
	}
	it.real_Init(typ, m)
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

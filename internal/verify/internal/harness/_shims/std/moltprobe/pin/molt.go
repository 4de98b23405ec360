package pin

import (
	"internal/runtime/maps"
	"syscall"
)

// These packages lie beneath pin, so they are handed their hooks.
func init() {
	maps.MoltAddressOrder = func() bool { return Backwards() }
	UnpinMaps = func() { maps.MoltKeepOrder = false }
	syscall.MoltProgram = func() { Note(Program) }
	syscall.MoltSocket = func(local bool) bool {
		if local && LocalSockets {
			return true
		}
		Note(Network)
		return false
	}
}

// Package pin holds what the patched standard library asks in place of the
// operating system: random numbers, the time, and leave to touch the machine.
//
// Packages time and os import it, so it imports neither. A change here makes
// every user's build cache compile most of the standard library again.
package pin

import (
	"strconv"
	"syscall"
)

// SeedVariable is the environment variable that sets a run's seed. Random numbers
// are drawn while packages initialise, before any message could arrive.
const SeedVariable = "MOLT_SEED"

func setting(name string) uint64 {
	text, _ := syscall.Getenv(name)
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

// An Event is something that a game did, and that the report may have to name.
type Event int

// The events.
const (
	Goroutine    Event = iota // started a goroutine
	Restless                  // has a goroutine that never blocks
	AddressOrder              // ranged over a map with addresses in its keys
	Entropy                   // read crypto/rand
	Network                   // was refused a socket
	Program                   // was refused a process
	OutsideWrite              // was refused a change outside its scratch folder
	ReadBack                  // read pixels that only a display can compute
)

// A Change is a way to change a file.
type Change int

// The changes.
const (
	ByName  Change = iota // make, remove or move a name
	InPlace               // change the content or the attributes, which all its names share
)

// UnpinMaps spares maps with addresses in their keys the cost of keeping an order.
var UnpinMaps = func() {}

// Hooks for the probe, which sets them before the game's packages initialise.
var (
	// Note is told of each event, on the goroutine that caused it.
	Note = func(Event) {}
	// Backwards is told of each range over a map with addresses in its keys, and may turn it round.
	Backwards = func() bool { return false }
	// MayChange is asked before a file is changed, and Changed told afterwards.
	MayChange = func(name string, how Change) bool { return true }
	Changed   = func(name string, how Change) {}
	// Wrote is told of each write to an open file.
	Wrote = func(name string) {}
	// Owns reports whether a file is the run's own, and not shared with other runs.
	Owns = func(name string) bool { return true }
	// Exit is called by os.Exit.
	Exit = func(int) {}
	// Sleeping is called when a goroutine has set an alarm and will wait for it.
	Sleeping = func() {}
	// LocalSockets admits Unix sockets, by which a window reaches its display.
	LocalSockets bool
)

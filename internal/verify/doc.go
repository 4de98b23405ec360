// Package verify shows that a port of a game plays the same as the original.
//
// [Run] builds both with random numbers, the clock and map order pinned, plays
// them in lockstep with no display, and compares their state, drawing, random
// calls and output after every frame. [Record] saves real play for it to
// replay. [Measure] times one game.
//
// The games run in scratch folders, and can open no socket and start no program.
package verify

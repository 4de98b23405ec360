// Package molt moves a Go game from objects to an entity component system, one
// type at a time, and shows that the game still plays the same.
//
// A game imports the packages beneath this one:
//
//   - ecs: entities, queries, systems and events
//   - gameobject: the classic tree of objects and components
//   - bridge: one frame over both worlds, and the tracking of a game's containers
//   - convert: baking objects into entities
//
// The command is cmd/molt. This package only carries the library's source for
// it, so that a ported game builds with no download.
package molt

import "embed"

// Source holds the library's folders, its licence, go.mod and go.sum.
//
//go:embed LICENSE go.mod go.sum ecs gameobject bridge convert internal/deep internal/friend internal/layout internal/plane internal/suggest
var Source embed.FS

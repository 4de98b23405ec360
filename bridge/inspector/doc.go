// Package inspector shows a running game's objects, entities, archetypes,
// systems and events in its window. It pauses and steps the game, finds what
// is under a click, and edits numbers.
//
// [Attach] adds it to a hybrid, ported or pure ECS game:
//
//	ebiten.RunGame(inspector.Attach(game, world))
//
// F1 opens and closes it, F2 pauses, F3 steps one frame, and F4 turns the page.
// Closing it ends a pause. An edit shows in the picture at the next frame.
//
// A row such as "Bat = 3v1" is a link. A field's last column is its owner:
//
//	object                    no sync writes it
//	ECS: move                 it is in a column, which these systems may write
//	ECS, from Distance.Value  a sync copies it from there
//	object, from Enemy.Haste  likewise
//	ECS, viewed               a ported object reaches the column through a pointer
//	object, lent to ECS       a port copies it into the ECS for a system, and back
//	object, at last pass      that copy
package inspector

// Package inspector shows a running game's objects, entities, archetypes,
// systems and events in its window. It pauses and steps the game, finds what
// is under a click, and edits numbers.
//
// [Attach] adds it to a hybrid, ported or pure ECS game:
//
//	ebiten.RunGame(inspector.Attach(game, world))
//
// F1 opens and closes it, F2 pauses, F3 steps one frame, and F4 turns the page.
package inspector

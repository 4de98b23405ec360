// Package bridge joins objects to entities. It serves two kinds of game.
//
// A ported game's copy has only the files that the game uses. If a name below is
// undefined there, write the code that uses it, and run molt library.
//
// # Games built on package gameobject
//
//   - Run both worlds in one frame: [New], [Bridge.Step], [Bridge.Close].
//   - Pair an object with an entity: [Bridge.Link], [Bridge.Entity], [Bridge.Object], [Bridge.SetLifetime].
//   - Copy a field each frame: [ToObject], [ToEntity], [TransformToObject], [TransformToEntity], [Sync.Delayed].
//   - Save and load it all: [Bridge.Save], [Bridge.Restore], [Bridge.Provide].
//   - From a component: [Of], [Send], [Listen].
//   - From a system: [Expose], [Ref].
//
// Package convert makes the entities and links from components, and package
// ebitengame runs a Bridge in Ebitengine.
//
// # Games that keep their own objects and loop
//
// This is what molt port writes calls to.
//
//   - Run systems on a container's objects: [World.Run], [NewSystems]; on all of them: [World.RunAll].
//   - Keep entities in place of objects: [List], [Map].
//   - Track objects in an ecs.World of your own: [Bind], [NewSet], [Track], [Column], [RunSystems].
//   - Between object and entity: [Set.Entity], [TrackedObject].
//   - Save and restore the game: [Saves].
//   - For tools: [Sets], [ObserveColumns].
//   - Run systems on a tree's components: [RunMembers], [Turns], [WorldOf].
package bridge

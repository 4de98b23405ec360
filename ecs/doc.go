// Package ecs is an entity component system. It needs only the standard library.
//
// A first game needs six things: a [World]; an [Entity], which is a handle; its
// components, which are plain Go values; a [Query]; a [System], which is a
// plain function; and a [Schedule].
//
// # Entities and components
//
//   - Create: [World.Spawn], [Spawner] for speed and batches, [World.Instantiate] for a [Prefab].
//   - Destroy: [World.Despawn], [Query.Despawn], [World.Reset].
//   - By entity: [StoreOf] to get, edit, set and remove; [LookupOf] only to read.
//   - Types known at run time: [World.SetAny], [World.RemoveAny], [CheckComponent].
//   - Kinds: an empty struct is a tag; [Shared]; [Cleanup]; [Disabled]; [Name].
//   - Hierarchy: [World.SetParent], [World.Parent], [World.Children].
//   - One of a kind: [Resource], [ReadResource], [Query.Single].
//   - Follow additions, moves and removals: [Watch]. Keep books on a world: [Local].
//
// # Queries
//
//   - By entity: [NewQuery1] to [NewQuery4], [Query2.All], [Query3.Rows].
//   - By chunk, any width: [NewQuery], [Query.Chunks], [Read], [Write], [SharedValue].
//   - Terms: [Reads], [Writes], [With], [Without], [Optional], [AnyOf], [Sharing], [Changed], [Added], [Removed].
//   - In spawn order: [Query1.InOrder], [Query2.InOrder], [Query.EntitiesInOrder], [Query.At], [Query.FirstChunks].
//   - Change the world from a loop: [Commands], [Set], [Remove], [Send].
//
// # Systems
//
//   - From a function of components: [Update2], [Each2] and their kin, [DespawnIf]; [Res] for a resource.
//   - From a function of columns: [Columns2] and its kin, [EachChunk].
//   - With anything else: [NewSystem] and its [Setup]; [Exclusive].
//   - Order and conditions: the methods of [System]; [Group]; [Time], [FixedTime].
//   - Run: [Schedule.Run], [Schedule.RunGroup], [Schedule.Start] and [World.Join].
//   - Use the workers: [Query.Parallel], [World.Parallel], [World.SetWorkers]. Cache a pure function: [Memoize].
//   - Events: [EventsOf], [ReaderOf], [NewEvents].
//
// # Worlds
//
//   - Copy and compare: [World.Clone], [World.Hash].
//   - Snapshots: [World.Save], [World.Restore], [Register].
//   - Look inside: [World.Archetypes], [World.Components], [Schedule.Systems], [Schedule.Mermaid].
//
// In a ported game, run molt library after your first use of a clone, a hash or a snapshot.
//
// # Misuse
//
// A broken rule is a panic whose message names the entity, the Go type and the
// remedy. The world can still be used after it is recovered.
package ecs

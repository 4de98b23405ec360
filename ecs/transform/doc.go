// Package transform places entities in 2D.
//
// An entity's [Position], [Rotation] and [Scale], each optional, are relative
// to its parent, which [ecs.World.SetParent] sets. [Propagate] combines them
// into [LocalToWorld] for the entities that have one. [Integrate] moves
// entities by their [Velocity].
//
// Products are rounded before they are added, so results do not depend on
// whether the processor can fuse the two.
package transform

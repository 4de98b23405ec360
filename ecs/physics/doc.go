// Package physics moves rigid bodies in 2D, as a system over components.
//
// A step is a function of the world's data, so a clone or a snapshot continues
// bit for bit. It gives the same bits with any number of workers and on every
// platform. Its tolerances follow the size of each body, so pixels serve as
// well as metres.
//
// By task:
//
//   - Run it: put [Step] in a schedule, and set gravity in the [Settings] resource.
//   - Make something solid: [Collider], with [Circle], [Box] or [Polygon]; [OneWay].
//   - Make it move: [Body], [Dynamic], [GravityScale].
//   - Push it: [Body.AddForce], [Body.AddImpulse] and their kin.
//   - Hear what happened: the events [Contact], [Trigger] and [Fault]; [Touching].
//   - Ask what is where: [Space].
//   - Replace a loop over all pairs, with no bodies: [BroadPhase], or package ecs/near.
//
// An entity is where its [transform.Position], [transform.Rotation] and
// [transform.Scale], and those of its ancestors, say.
package physics

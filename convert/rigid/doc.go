// Package rigid gives objects physics. A [Collider] and a [Body] bake to the
// components of package physics, the objects follow their entities, and their
// other components hear of collisions.
//
// By task:
//
//   - Set a game up: [Install].
//   - Give an object physics: [Collider], [Body], [GravityScale], [OneWay], and a [convert.Marker] to have it baked.
//   - Push or move a body: [BodyOf], [Teleport].
//   - Hear of collisions: [ContactListener], [TriggerListener].
package rigid

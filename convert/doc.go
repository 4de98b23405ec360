// Package convert bakes objects into entities while a game runs. Package hybrid
// sets it up together with scene files and physics.
//
// By task:
//
//   - Say what a component becomes: [Register] a function, [Split] by struct tags, [Direct], [Ignore].
//   - Convert: [Converter.Object], [Converter.Subtree], or a [Marker] in a scene or prefab.
//   - Bake a template for systems to instantiate: [Converter.Prefab].
//   - Find what an object became: [EntityOf].
//   - Move a type between the two sides while playing: [SetForm].
//
// Every entity gets its object's name, [Tag], [Layer], transform and parent,
// and is disabled if the object is inactive.
package convert

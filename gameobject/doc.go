// Package gameobject is the classic way to build a game: a tree of objects,
// each with a transform and components that update themselves.
//
// By task:
//
//   - Make objects: [New], [Tree.Add], [Object.Destroy].
//   - Work with components: [Add], [Get], [Remove], [Object.SetEnabled].
//   - Search: [InChildren], [InParents], [All], [First], [Tree.Find], [Tree.Tagged].
//   - Arrange: [Object.SetParent], [Object.SetActive], [Object.World].
//   - Reach what the whole game shares: [Tree.Provide], [Service].
//   - Run: [Tree.Step], [Draw].
//   - Update a whole type in one call: [SystemUpdater], [FixedSystemUpdater].
//   - Prefabs: [Object.Clone], [Tree.Instantiate].
//   - Scenes: [Tree.Load], [Scene.Reload], [Scene.Unload].
//
// # Hooks
//
// A component is a pointer to any type. It takes part in the life cycle by
// having some of these methods, which are called in this order:
//
//	Awake(o *Object)                   once, on joining a tree, active or not
//	OnEnable(o *Object)                on becoming enabled on an active object
//	Start(o *Object)                   once, before any of the next four
//	FixedUpdate(o *Object, dt float64) zero or more times a frame
//	Update(o *Object, dt float64)      once a frame
//	LateUpdate(o *Object, dt float64)  once a frame, after every Update
//	Draw(o *Object, screen S)          once for each call of [Draw]
//	OnDisable(o *Object)               once for each OnEnable
//	OnDestroy(o *Object)               once for each Awake
//	OnRestore(o *Object)               on coming back from a save, in place of the first three
//
// Types run in order of [Prioritized.Priority] and then of name. Components of
// one type run in the order they joined the tree.
//
// A tree and its objects belong to one goroutine.
package gameobject

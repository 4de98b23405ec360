// Package scene reads and writes trees of objects as YAML or JSON.
//
//	version: 1
//	prefabs:
//	  enemy:
//	    components:
//	      Chaser: {speed: 40, target: player}
//	objects:
//	  - name: Player
//	    id: player
//	  - prefab: enemy
//	    position: {x: 100, y: 20}
//
// By task:
//
//   - Name the types that files may use: [Register], [RegisterAsset], [Registry.Provide].
//   - Keep older files loading: the tag `was:"Old"`, [Registry.Renamed], [Registry.Dropped].
//   - Load: [Registry.File], [Registry.Prefab].
//   - Save: [Registry.Marshal].
//
// A component's exported fields are its keys, in any letter case. The tag
// `scene:"name"` renames a field and `scene:"-"` leaves it out. A pointer or
// interface field is a reference: it holds an object's id or an asset's name.
package scene

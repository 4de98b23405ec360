// Package hybrid sets a game of objects and entities up in a few lines. A [Game]
// is a bridge, a converter, a registry for scene files and physics, joined together.
//
// By task:
//
//   - Start: [New], then [Game.Load].
//   - Name a type once, for scene files, baking and saves: [Register], [Bake], [Direct], [Asset].
//   - Name an image, a sound or a level made in code: [Game.Provide].
//   - Save, load and pause: the bridge's Save, Restore, Paused and TimeScale.
//   - Start again: [Game.Restart].
//   - Keep older saves and scene files loading: [Renamed], [Game.Dropped].
package hybrid

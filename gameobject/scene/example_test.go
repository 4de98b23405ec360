package scene_test

import (
	"fmt"
	"os"
	"time"

	"github.com/molt/molt/gameobject"
	"github.com/molt/molt/gameobject/scene"
)

type Stats struct {
	Speed  float64
	Reward int
}

type Chaser struct {
	Target *gameobject.Object
	Stats  *Stats
}

type Health struct {
	Max        uint8
	Regenerate time.Duration
}

func (h *Health) SetDefaults() { h.Max = 1 }

type Gun struct{ Owner *Chaser }

type Spawner struct{ Enemy gameobject.Prefab }

func newRegistry() *scene.Registry {
	registry := scene.NewRegistry()
	scene.Register[Chaser](registry, "Chaser")
	scene.Register[Health](registry, "Health")
	scene.Register[Gun](registry, "Gun")
	scene.Register[Spawner](registry, "Spawner")
	scene.RegisterAsset[Stats](registry, "Stats")
	return registry
}

func Example() {
	registry := newRegistry()
	tree := gameobject.NewTree()
	level, err := tree.Load(registry.File(os.DirFS("testdata"), "v1.yaml"))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer level.Unload()

	boss := gameobject.Get[*Chaser](tree.Find("Wave/Boss"))
	fmt.Println("chasing", boss.Target, "at", boss.Stats.Speed)
	// Output: chasing Player at 40
}

func ExampleRegistry_Marshal() {
	registry, tree := newRegistry(), gameobject.NewTree()
	player := tree.Add(gameobject.New("Player", &Health{Max: 9, Regenerate: time.Second}))
	tree.Add(gameobject.New("Bat", &Chaser{Target: player, Stats: &Stats{Speed: 2.5}}))

	data, err := registry.Marshal(scene.YAML, tree.Roots())
	fmt.Println(string(data), err)
	// Output:
	// version: 1
	// assets:
	//   stats:
	//     Stats: {speed: 2.5, reward: 0}
	// objects:
	//   - name: Player
	//     id: Player
	//     components:
	//       Health: {max: 9, regenerate: 1s}
	//   - name: Bat
	//     components:
	//       Chaser: {target: Player, stats: stats}
	//  <nil>
}

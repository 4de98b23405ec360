package hybrid_test

import (
	"math/rand/v2"
	"slices"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/hybrid"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// The game of these tests uses every feature that has state, and plays itself at random.

var files = fstest.MapFS{
	"parts.yaml": {Data: []byte(`
version: 1
assets: {slow: {Pace: {speed: 20}}}
prefabs:
  ball:
    components: {Convert: {}, Collider: {shape: {radius: 5}, restitution: 0.4}, Body: {}, Ear: {}, Look: {picture: ball}}
  spark:
    components: {Velocity: {x: 9}, Fuse: {left: 25}}
  drone:
    components: {Convert: {}, Drone: {x: 5, target: player, spark: spark}, Follower: {pace: slow}}
    children: [{name: lamp, components: {Look: {picture: lamp}}}]
`)},
	"one.yaml": {Data: []byte(`
version: 1
imports: [parts.yaml]
objects:
  - {name: player, id: player, components: {Director: {ball: ball, drone: drone, spark: spark}, Tally: {}}}
  - {name: floor, position: {y: 60}, components: {Convert: {}, Collider: {shape: {size: {x: 400, y: 10}}}, Ear: {}}}
  - {name: mist, position: {y: 40}, components: {Convert: {}, Collider: {shape: {size: {x: 400, y: 30}}, trigger: true}, Ear: {}}}
  - {prefab: drone}
`)},
	"two.yaml": {Data: []byte(`
version: 1
imports: [parts.yaml]
objects:
  - {name: guest, id: player, components: {Tally: {}}}
  - {prefab: drone, components: {Convert: {mode: destroy}}, remove: [Follower]}
`)},
}

// picture stands for an image, which a save cannot hold.
type picture struct{ release func() }

type (
	Look struct {
		Picture *picture `ecs:"shared"`
		Shade   int
	}
	Pace  struct{ Speed float64 }
	Fuse  struct{ Left int }
	Ping  struct{ From ecs.Entity }
	Chase struct {
		Target, Spark ecs.Entity
		Distance      float64
	}
	Heard struct {
		Pings, Changed int
		Volume         int `ecs:"setting"`
	}
	Score struct {
		Points int
		Best   *gameobject.Object
		Hard   bool `ecs:"setting"`
	}
)

type Drone struct {
	X        float64            `bake:"Velocity"`
	Target   *gameobject.Object `bake:"Chase"`
	Spark    gameobject.Prefab  `bake:"Chase"`
	Distance float64            `bake:"Chase"`
}

func (d *Drone) Update(o *gameobject.Object, dt float64) { o.Transform.Position.X += d.X * dt }

// Follower holds pointers into other things.
type Follower struct {
	Pace   *Pace
	drone  *Drone
	at     *gameobject.Vec2
	points *int
	trail  []float64
	twice  func(float64) float64
	total  float64 `ecs:"-"`
}

func (f *Follower) Start(o *gameobject.Object) {
	f.drone, f.at, f.points = gameobject.Get[*Drone](o), &o.Transform.Position, &gameobject.Service[*Score](o.Tree()).Points
	f.twice = twice
}

func twice(x float64) float64 { return 2 * x }

func (f *Follower) LateUpdate(*gameobject.Object, float64) {
	f.trail = append(f.trail[max(0, len(f.trail)-3):], f.twice(f.at.X+f.drone.Distance)+f.Pace.Speed)
	f.total = f.trail[len(f.trail)-1]
	*f.points += int(f.total) % 3
	f.Pace.Speed++
}

func (f *Follower) OnRestore(*gameobject.Object) {
	if len(f.trail) > 0 {
		f.total = f.trail[len(f.trail)-1]
	}
}

type Ear struct {
	inside  int
	touched map[*gameobject.Object]int
}

func (e *Ear) OnTrigger(_ *gameobject.Object, touch rigid.Touch) {
	if e.inside--; touch.Began {
		e.inside += 2
	}
}

func (e *Ear) OnContact(o *gameobject.Object, touch rigid.Touch) {
	if e.touched == nil {
		e.touched = map[*gameobject.Object]int{}
	}
	e.touched[touch.Object] = len(e.touched)
	gameobject.Service[*Score](o.Tree()).Best = touch.Object
}

func (e *Ear) OnDestroy(o *gameobject.Object) { gameobject.Service[*Score](o.Tree()).Points += 100 }

// Tally reads events in the fixed step, and is a service.
type Tally struct {
	pings ecs.Reader[Ping]
	fuses ecs.Lookup[Fuse]
	heard *Heard
	sum   int
}

func (t *Tally) Awake(o *gameobject.Object) {
	w := bridge.Of(o).World()
	t.pings, t.fuses, t.heard = bridge.Listen[Ping](o), ecs.LookupOf[Fuse](w), ecs.Resource[Heard](w)
}

func (t *Tally) FixedUpdate(o *gameobject.Object, _ float64) {
	bridge.Of(o).World() // which waits for a delayed simulation
	for ping := range t.pings.Read() {
		if t.sum = (t.sum*31 + ping.From.Index() + t.heard.Pings) % 1000; t.fuses.Has(ping.From) {
			t.sum += t.fuses.Get(ping.From).Left
		}
	}
}

type Director struct {
	Ball, Drone, Spark gameobject.Prefab
	random             *rand.Rand
	made               []*gameobject.Object
	guest              *gameobject.Scene
}

func (d *Director) Awake(o *gameobject.Object) {
	d.random = rand.New(rand.NewPCG(*gameobject.Service[*uint64](o.Tree()), 1))
}

func (d *Director) Update(o *gameobject.Object, _ float64)     { d.act(o) }
func (d *Director) LateUpdate(o *gameobject.Object, _ float64) { d.act(o) }

func (d *Director) act(o *gameobject.Object) {
	g := hybrid.Of(o)
	o.Transform.Position.X++
	switch move := d.random.IntN(24); {
	case move < 5:
		made := o.Tree().Instantiate([]gameobject.Prefab{d.Ball, d.Ball, d.Drone}[move%3].Root)
		made.Transform.Position = gameobject.Vec2{X: d.random.Float64() * 50, Y: 30}
		d.made = append(d.made, made)
	case move == 5:
		spark := d.Spark.Root.Clone()
		gameobject.Add(spark, &convert.Marker{Mode: convert.Destroy})
		gameobject.Get[*Fuse](o.Tree().Add(spark)).Left = 5
	case move == 6:
		bridge.Send(o, Ping{g.Entity(o)})
	case move == 7 && d.guest == nil:
		var err error
		d.guest, err = g.Load("two.yaml")
		g.Report(err)
	case move == 7:
		g.Report(d.guest.Reload())
	case move == 8:
		g.Report(convert.SetForm[Drone](g.Converter, convert.Form(d.random.IntN(2))))
	case move == 9:
		g.TimeScale = []float64{0, 0.3, 1, 2.5}[d.random.IntN(4)]
	case len(d.made) > 0:
		if other := d.made[d.random.IntN(len(d.made))]; !other.Destroyed() {
			meddle(g, other, move)
		}
	}
}

func meddle(g *hybrid.Game, o *gameobject.Object, move int) {
	switch look := gameobject.First(gameobject.InChildren[*Look](o)); move {
	case 10:
		o.Destroy()
	case 11:
		g.World().Despawn(g.Entity(o))
	case 12:
		o.SetActive(!o.ActiveSelf())
	case 13:
		o.Persist()
	case 14:
		look.Shade++
	case 15:
		if body := gameobject.Get[*rigid.Body](o); body != nil {
			o.SetEnabled(body, !o.Enabled(body))
		}
	case 16:
		if !g.Entity(o).IsZero() {
			g.SetLifetime(o, bridge.EntitySurvives)
		}
	case 17:
		o.Name += "!"
	}
}

func chase(s *ecs.Setup) func() {
	chasers, places := ecs.NewQuery2[Chase, transform.Position](s, ecs.Reads[transform.Position]()), ecs.LookupOf[transform.Position](s)
	now := ecs.ReadResource[ecs.Time](s)
	return func() {
		for c, at := range chasers.All() {
			if places.Has(c.Target) {
				c.Distance = places.Get(c.Target).X - at.X
			}
			if now().Frame%9 == 0 {
				ecs.Send(s.Commands(), Ping{s.Commands().Instantiate(c.Spark)})
			}
		}
	}
}

func listen(s *ecs.Setup) func() {
	pings, heard, changed := ecs.ReaderOf[Ping](s), ecs.Resource[Heard](s), ecs.NewQuery(s, ecs.Changed[Look]())
	return func() {
		heard.Pings += len(slices.Collect(pings.Read()))
		heard.Changed += len(slices.Collect(changed.Entities()))
	}
}

// options choose between the ways in which a frame can run.
type options struct {
	seed            uint64
	delayed, expose bool
}

func newGame(with options) *hybrid.Game {
	g := hybrid.New(files, ecs.NewSystem("chase", chase), ecs.NewSystem("listen", listen).In(ecs.FixedStep),
		ecs.Update1(func(f Fuse) Fuse { return Fuse{f.Left - 1} }).Named("burn"), ecs.DespawnIf(func(f Fuse) bool { return f.Left < 0 }).Named("end"))
	hybrid.Register[Director](g)
	hybrid.Register[Drone](g, transform.Velocity{}, Chase{})
	hybrid.Register[Follower](g)
	hybrid.Register[Ear](g)
	hybrid.Register[Tally](g)
	hybrid.Direct[Look](g)
	hybrid.Direct[Fuse](g)
	hybrid.Asset[Pace](g)
	g.Provide("ball", &picture{func() {}})
	g.Provide("lamp", &picture{func() {}})
	g.Provide("twice", twice)
	g.Tree().Provide(&Score{Points: 3})
	g.Tree().Provide(&with.seed)
	ecs.Resource[physics.Settings](g.World()).Gravity.Y = 900

	distance := bridge.ToObject(g.Bridge, func(c *Chase) *float64 { return &c.Distance }, func(d *Drone) *float64 { return &d.Distance })
	bridge.TransformToObject[Drone](g.Bridge, bridge.Position)
	if with.delayed {
		distance.Delayed()
	}
	if with.expose {
		bridge.Expose[Follower](g.Bridge)
	}
	return g
}

func started(t require.TestingT, with options) *hybrid.Game {
	g := newGame(with)
	_, err := g.Load("one.yaml")
	require.NoError(t, err)
	return g
}

// play runs frames of uneven length, and returns the hash after each.
func play(t require.TestingT, g *hybrid.Game, from, to int) (hashes []uint64) {
	for frame := from; frame < to; frame++ {
		require.NoError(t, g.Step(float64(frame%4)/100))
		hashes = append(hashes, g.Hash())
	}
	return hashes
}

func save(t require.TestingT, g *hybrid.Game) []byte {
	data, err := g.Save()
	require.NoError(t, err)
	return data
}

func score(g *hybrid.Game) *Score { return gameobject.Service[*Score](g.Tree()) }

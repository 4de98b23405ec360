package yard

import (
	"math"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/convert"
	"github.com/molt/molt/convert/rigid"
	"github.com/molt/molt/ecs"
	"github.com/molt/molt/ecs/physics"
	"github.com/molt/molt/ecs/transform"
	"github.com/molt/molt/gameobject"
)

// ShotRadius is the size of what the launcher fires.
const ShotRadius = 14

const (
	shotMass           = 250
	minSpeed, maxSpeed = 90, 560
	maxShots           = 12
	foresight          = 300 // steps
	lookEvery          = 6   // frames between looks at where the boxes are
)

// Shots pass through each other, so only a box can take one off its line.
var shotCollider = physics.Collider{Shape: physics.Circle(ShotRadius), Friction: 0.3, Layers: shotLayer, Ignore: shotLayer}

// Launcher is the component that aims, foresees and fires.
type Launcher struct {
	// Target is where the player points; farther is faster. Fire asks for one shot.
	Target physics.Vec2
	Fire   bool
	// Velocity is that of a shot fired in the next frame. Path is where it will be
	// after each step, until it reaches the pile.
	Velocity physics.Vec2
	Path     []physics.Vec2

	shots   []*gameobject.Object
	scenery *ecs.World
	physics *ecs.Schedule
	boxes   *physics.Space
	frames  int
}

// newLauncher takes a world that has only its scenery. Playing 13,824 boxes out
// 300 times over would take seconds, and a shot in the air does not need them.
func newLauncher(w *ecs.World) *Launcher {
	return &Launcher{scenery: w.Clone(), physics: ecs.NewSchedule(physics.Step()), boxes: physics.NewSpace(w)}
}

// Update fires along the line that the player last saw.
func (l *Launcher) Update(o *gameobject.Object, _ float64) {
	if !l.Fire {
		return
	}
	l.Fire = false
	collider := rigid.Collider(shotCollider)
	shot := gameobject.New("Shot", &Shot{}, &collider, &rigid.Body{Mass: shotMass, Velocity: l.Velocity}, &convert.Marker{})
	shot.Transform.Position = o.Transform.Position
	if l.shots = append(l.shots, o.Tree().Add(shot)); len(l.shots) > maxShots {
		l.shots[0].Destroy()
		l.shots = l.shots[1:]
	}
}

// LateUpdate aims, now that this frame's physics is done.
func (l *Launcher) LateUpdate(o *gameobject.Object, _ float64) {
	from := o.Transform.Position
	o.Transform.Rotation = math.Atan2(l.Target.Y-from.Y, l.Target.X-from.X)
	speed := min(max(0.6*math.Hypot(l.Target.X-from.X, l.Target.Y-from.Y), minSpeed), maxSpeed)
	l.Velocity = physics.Vec2{X: speed * math.Cos(o.Transform.Rotation), Y: speed * math.Sin(o.Transform.Rotation)}

	if l.frames%lookEvery == 0 {
		l.boxes.Refresh()
	}
	l.frames++
	l.foresee(bridge.Of(o).World(), from)
}

// foresee fires the shot in a clone, and steps that until the shot meets a box.
func (l *Launcher) foresee(now *ecs.World, from physics.Vec2) {
	future := l.scenery.Clone()
	for e, rotation := range ecs.NewQuery1[transform.Rotation](future).All() {
		*rotation = ecs.LookupOf[transform.Rotation](now).Get(e) // a clone's entities have the same handles
	}
	body := physics.Dynamic(shotCollider.Shape, shotMass)
	body.Velocity = l.Velocity
	shot := future.Spawn(transform.Position(from), transform.Rotation{}, shotCollider, body)

	l.Path = l.Path[:0]
	for range foresight {
		l.physics.RunGroup(future, ecs.FixedStep)
		at := physics.Vec2(ecs.LookupOf[transform.Position](future).Get(shot))
		if l.meetsBox(at) {
			return
		}
		l.Path = append(l.Path, at)
	}
}

func (l *Launcher) meetsBox(at physics.Vec2) bool {
	for range l.boxes.Overlapping(shotCollider.Shape, at, 0, physics.Filter{Ignore: ^boxLayer}) {
		return true
	}
	return false
}

// Shot is the component of a fired ball.
type Shot struct {
	// Flash is 1 at a hard hit, and fades.
	Flash float64
}

// OnContact lights the shot up.
func (s *Shot) OnContact(_ *gameobject.Object, touch rigid.Touch) {
	s.Flash = min(1, s.Flash+touch.Impulse/shotMass/100)
}

// Update fades the flash.
func (s *Shot) Update(_ *gameobject.Object, dt float64) { s.Flash = max(0, s.Flash-2*dt) }

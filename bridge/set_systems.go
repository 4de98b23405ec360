package bridge

import "github.com/molt/molt/ecs"

// RunSystems runs hand-written systems over the objects that a world's sets track, as their last passes
// left them. It copies [Copy] and [Mirror] components in before it calls run, and out afterwards; in
// between, use the components and leave the objects' own fields alone.
//
//	bridge.RunSystems(world, schedule.Run)
func RunSystems(world *ecs.World, run func(*ecs.World)) {
	r := registryOf(world)
	if r.lent {
		run(world)
		return
	}
	r.lend()
	defer r.takeBack()
	run(world)
	world.Join()
}

// lend makes the ECS the owner of the Copy and Mirror components.
func (r *registry) lend() {
	for _, c := range r.inOrder {
		c.gatherAll()
	}
	r.lent = true
}

func (r *registry) takeBack() {
	r.lent = false
	for _, c := range r.inOrder {
		c.scatterAll()
	}
}

package sparks

import "github.com/molt/molt/ecs"

// world holds the entities of every type that has been ported to the ECS.
var world = ecs.NewWorld()

package friend

import "reflect"

// A package that does not draw cannot import one that does, so it learns of their components here.
var (
	// DrawnComponents lists the ECS components of the packages that draw, if the program has those.
	DrawnComponents []reflect.Type
	// RegisterComponent is scene.Register, by the name of the type, on a *scene.Registry.
	RegisterComponent func(registry any, t reflect.Type)
	// Direct is convert.Direct on a *convert.Converter.
	Direct func(converter any, t reflect.Type)
)

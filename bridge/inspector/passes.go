package inspector

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/molt/molt/bridge"
	"github.com/molt/molt/ecs"
)

// passes times the systems of a ported game. No schedule holds them: each is a
// function that ranges over [bridge.Column].
type passes struct {
	world   *ecs.World
	systems []system // of the latest frame, in the order in which they ran
}

func observePasses(world *ecs.World) *passes {
	p := &passes{world: world}
	bridge.ObserveColumns(world, p.add)
	return p
}

func (p *passes) stop() { bridge.ObserveColumns(p.world, nil) }

func (p *passes) beginFrame() { p.systems = p.systems[:0] }

func (p *passes) add(component reflect.Type, rows int, took time.Duration) {
	name := callingSystem()
	i := slices.IndexFunc(p.systems, func(s system) bool { return s.Name == name })
	if i < 0 {
		i, p.systems = len(p.systems), append(p.systems, system{SystemReport: ecs.SystemReport{Name: name}})
	}
	s := &p.systems[i]
	s.Time, s.rows = s.Time+took, s.rows+rows
	if access := (ecs.Access{Type: component, Write: true}); !slices.Contains(s.Access, access) {
		s.Access = append(s.Access, access)
	}
}

var bridgePath = reflect.TypeFor[bridge.Link]().PkgPath()

// callingSystem names the nearest caller outside the bridge.
func callingSystem() string {
	var callers [12]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for {
		frame, more := frames.Next()
		// Once inlined, the closure of Column is named after its caller.
		if !more || !strings.HasPrefix(frame.Function, bridgePath+".") && !strings.Contains(frame.Function, ".Column[") {
			_, name, _ := strings.Cut(frame.Function[strings.LastIndex(frame.Function, "/")+1:], ".")
			return name
		}
	}
}

package ecs

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/molt/molt/ecs/internal/pool"
)

// worthSharing is the least work that pays for waking another worker.
var worthSharing = 100 * time.Microsecond

// maxLanes bounds the parts that a query is split into.
const maxLanes = 64

// SetWorkers sets how many goroutines, the caller's included, may work for this
// world at once. Zero, the default, means GOMAXPROCS. Results do not depend on it.
func (w *World) SetWorkers(n int) {
	if n < 0 {
		panic(fmt.Sprintf("ecs: SetWorkers(%d); pass 1 or more, or 0 for one on each core", n))
	}
	w.refuseInSystems("SetWorkers")
	w.Join()
	w.workers = n
}

// Workers returns how many goroutines may work for this world at once.
func (w *World) Workers() int {
	if w.workers == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return w.workers
}

// Parallel calls body for each run of grain indices in [0, n), on the world's
// workers, and waits. The runs are the same for any number of workers, so
// start/grain can index scratch space. It may be called in a system, and
// allocates nothing if body was made beforehand.
func (w *World) Parallel(n, grain int, body func(start, end int)) {
	if grain < 1 {
		panic(fmt.Sprintf("ecs: Parallel with a grain of %d; pass 1 or more", grain))
	}
	if n > grain {
		if helpers := min(w.Workers()-1, (n-1)/grain); helpers > 0 {
			if p := pool.For(n, grain, helpers, body); p != nil {
				panic(asPanic(p.Value, p.Stack))
			}
			return
		}
	}
	for start := 0; start < n; start += min(grain, n-start) {
		body(start, start+min(grain, n-start))
	}
}

// Panic is what the caller's goroutine panics with after a system or a worker did.
type Panic struct {
	// System is the name of the system, if there was one.
	System string
	// Value is what was passed to panic, and Stack shows where.
	Value any
	Stack []byte
}

// Error gives the system's name, the value and the stack.
func (p *Panic) Error() string {
	who := "a worker"
	if p.System != "" {
		who = "system " + p.System
	}
	return fmt.Sprintf("ecs: %s panicked: %v\n\n%s", who, p.Value, p.Stack)
}

// Unwrap returns the value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

func asPanic(value any, stack []byte) *Panic {
	if p, ok := value.(*Panic); ok {
		return p
	}
	if stack == nil {
		stack = debug.Stack()
	}
	return &Panic{Value: value, Stack: stack}
}

// splitter is a query's state for Parallel.
type splitter struct {
	chunks   []Chunk
	lanes    []*Commands
	body     func(Chunk, *Commands)
	runLanes func(start, end int)
	grain    int
	rowCost  float64   // in nanoseconds, as last measured
	commands *Commands // the system's, or else the query's own
	aliased  bool
}

// Parallel calls body for each chunk, on several workers if the work is large
// enough to gain by it. The commands that body records are kept in chunk order.
// In a system they join the system's own; elsewhere Parallel applies them.
//
// Body may write its chunk's columns, and read anything that is not written.
// In a system that has a [Store], or a [Lookup] of what the query writes, the
// chunks run in turn. Call a query's Parallel from one goroutine at a time.
func (q *Query) Parallel(body func(Chunk, *Commands)) {
	if q.splitter == nil {
		q.splitter = q.newSplitter()
	}
	q.runSplit(body)
	if q.system == nil {
		q.splitter.commands.Apply()
	}
}

func (q *Query) newSplitter() *splitter {
	s := &splitter{commands: NewCommands(q.world)}
	s.runLanes = func(start, end int) {
		var began time.Time
		if start == 0 {
			began = time.Now()
		}
		rows := 0
		for _, c := range s.chunks[start:end] {
			s.body(c, s.lanes[start/s.grain])
			rows += c.Len()
		}
		if start == 0 {
			s.rowCost = float64(time.Since(began)) / float64(rows)
		}
	}
	if q.system != nil {
		s.commands = &q.system.commands
		s.aliased = slices.ContainsFunc(q.system.byEntity, func(a Access) bool {
			return a.Write || slices.Contains(q.writes, q.world.component(a.Type))
		})
	}
	return s
}

func (q *Query) runSplit(body func(Chunk, *Commands)) {
	w, s := q.world, q.splitter
	rows := 0
	for c := q.begin(); q.advance(&c); {
		s.chunks = append(s.chunks, q.chunkAt(&c))
		rows += c.end - c.start
	}
	s.body, s.grain = body, max(1, len(s.chunks))
	if len(s.chunks) > 1 && !s.aliased && w.Workers() > 1 && s.rowCost*float64(rows) >= float64(worthSharing) {
		s.grain = (len(s.chunks) + maxLanes - 1) / maxLanes
	}
	for i := 0; i < len(s.chunks); i += s.grain {
		s.lanes = append(s.lanes, s.commands.lane())
	}

	finished := false
	s.commands.splitting = true
	if q.system == nil {
		w.chunkLoops.Add(1)
		defer w.chunkLoops.Add(-1)
	}
	defer func() {
		clear(s.chunks)
		s.chunks, s.lanes, s.body, s.commands.splitting = s.chunks[:0], s.lanes[:0], nil, false
		if q.system == nil && (!finished || s.commands.Len() == 0) {
			s.commands.discard()
		}
	}()
	if len(s.chunks) == 1 {
		body(s.chunks[0], s.lanes[0])
	} else {
		w.Parallel(len(s.chunks), s.grain, s.runLanes)
	}
	q.finish()
	finished = true
}

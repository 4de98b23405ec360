package ecs

// job is a stage that runs on after [Schedule.Start] has returned.
type job struct {
	runner  *runner
	stage   *stage
	access  []Access
	done    chan struct{}
	failure *Panic
	work    func()
}

func (w *World) startJob(g *runner, s *stage) {
	if w.spareJob == nil {
		j := &job{done: make(chan struct{}, 1)}
		j.work = j.run
		w.spareJob = j
	}
	j := w.spareJob
	j.runner, j.stage, j.access, j.failure = g, s, s.access, nil
	w.job = j
	w.frozen |= inJob
	w.eachStreamOf(j, stream.lend)
	go j.work()
}

func (j *job) run() {
	defer func() {
		if value := recover(); value != nil {
			j.failure = asPanic(value, nil)
		}
		j.done <- struct{}{}
	}()
	j.runner.waves(j.stage)
}

func (w *World) eachStreamOf(j *job, f func(stream)) {
	for _, a := range j.access {
		if a.Kind == EventAccess {
			f(w.streamOf(a.Type))
		}
	}
}

// Join waits for the systems that [Schedule.Start] left running, and applies
// their commands. If one panicked, so does Join. With none running it does nothing.
func (w *World) Join() {
	j := w.job
	if j == nil {
		return
	}
	w.refuseInSystems("Join")
	if w.chunkLoops.Load() != 0 {
		panic(w.refusal("Join", nil, Entity{}))
	}
	<-j.done
	w.job = nil
	w.frozen &^= inJob
	w.eachStreamOf(j, stream.takeBack)
	defer j.runner.finish()
	if j.failure != nil {
		panic(j.failure)
	}
	j.runner.applyCommands()
}

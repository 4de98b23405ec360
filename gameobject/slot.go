package gameobject

// slot is one component on one object, and how far through its life it is.
// Each step sets its flag before it calls the hook, so whatever the hook does
// to the tree, no hook runs twice.
type slot struct {
	component any
	object    *Object
	group     *group // set from Awake to OnDestroy
	index     int    // in group

	mode      mode // as in group
	disabled  bool
	suspended bool
	removed   bool
	running   bool // between OnEnable and OnDisable
	queued    bool // waiting for Start
	started   bool
}

// onStack is the length up to which a list of objects or slots needs no allocation.
const onStack = 8

func slotsOf(objects []*Object) []*slot { return appendSlots(nil, objects) }

func appendSlots(slots []*slot, objects []*Object) []*slot {
	for _, o := range objects {
		slots = append(slots, o.slots...)
	}
	return slots
}

// reserveSlots returns slots for a new object. A few share one allocation with
// the list of them, which saves a cache miss each time the object is visited.
func (o *Object) reserveSlots(n int) []slot {
	const few = 2
	if n == 0 || n > few {
		o.slots = make([]*slot, 0, n)
		return make([]slot, n)
	}
	block := &struct {
		list  [few]*slot
		slots [few]slot
	}{}
	o.slots = block.list[:0]
	return block.slots[:n]
}

func (o *Object) addSlot(s *slot, component any) {
	s.component, s.object = component, o
	o.slots = append(o.slots, s)
}

func (s *slot) gone() bool { return s.removed || s.object.destroyed }

func (s *slot) wake() {
	if s.group != nil || s.gone() {
		return
	}
	s.object.tree.groupFor(s.component).add(s)
	if hook, ok := s.component.(Awaker); ok {
		hook.Awake(s.object)
	}
}

// settle calls OnEnable or OnDisable if one is due.
func (s *slot) settle() {
	running := s.group != nil && !s.gone() && !s.disabled && !s.object.hidden
	if running == s.running {
		return
	}
	s.running = running
	s.schedule()
	if !running {
		if hook, ok := s.component.(Disabler); ok {
			hook.OnDisable(s.object)
		}
		return
	}
	if t := s.object.tree; !s.started && !s.queued {
		s.queued = true
		t.starting = append(t.starting, s)
	}
	if hook, ok := s.component.(Enabler); ok {
		hook.OnEnable(s.object)
	}
}

func (s *slot) start() {
	s.queued = false
	if !s.running || s.gone() {
		return
	}
	s.started = true
	s.schedule()
	if hook, ok := s.component.(Starter); ok {
		hook.Start(s.object)
	}
}

func (s *slot) release() {
	if s.group == nil {
		return
	}
	s.group.remove(s)
	if hook, ok := s.component.(Destroyer); ok {
		hook.OnDestroy(s.object)
	}
}

// schedule tells s's group which per-frame hooks to call.
func (s *slot) schedule() {
	if s.group == nil {
		return
	}
	switch {
	case !s.running || !s.started || s.gone():
		s.group.setMode(s, idle)
	case s.suspended:
		s.group.setMode(s, presenting)
	default:
		s.group.setMode(s, updating)
	}
}

func (s *slot) priority() int {
	if s.group == nil {
		return 0
	}
	return s.group.priority
}

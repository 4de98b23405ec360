package friend

// TrackEdits takes some *ecs.Query of one system, all with the same Changed
// terms. Call take each time before they run. It returns a *[]ecs.Entity of those
// that were written one by one, and the queries then skip the chunks in which
// nothing else changed. The callers in one world share the list: each edit goes
// to the first that takes it.
var TrackEdits func(queries ...any) (take func() any)

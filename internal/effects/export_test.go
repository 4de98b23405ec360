package effects

// Lists gives the external tests each list of facts.go, since this package has a name "testing" of its own.
var Lists = [][]string{
	computing, constant, getters, shallowReaders, iterators, shallow, printers, sinks, trackers, entityContainers, formatters, borrowers, holders, synchronisers,
	visible, exiters, encoders, mildReflection, activeReflection, reflectors,
}

var Listed = listed

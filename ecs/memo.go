package ecs

import (
	"fmt"
	"sync"
)

// Memoize returns f with a cache, for a costly pure function that many entities
// call with the same few values. The cache keeps at least the last capacity
// arguments used, and at most twice as many. The result is safe to call in parallel.
//
// Arguments that are equal by == share a result, so 0 and -0 do.
func Memoize[K comparable, V any](capacity int, f func(K) V) func(K) V {
	if capacity < 1 {
		panic(fmt.Sprintf("ecs: Memoize with a capacity of %d; pass 1 or more", capacity))
	}
	var mu sync.RWMutex
	recent, older := map[K]V{}, map[K]V{}
	find := func(key K) (value V, found, isRecent bool) {
		mu.RLock()
		defer mu.RUnlock()
		if value, found = recent[key]; found {
			return value, true, true
		}
		value, found = older[key]
		return value, found, false
	}
	return func(key K) V {
		value, found, isRecent := find(key)
		if isRecent {
			return value
		}
		if !found {
			value = f(key)
		}
		mu.Lock()
		defer mu.Unlock()
		if len(recent) >= capacity {
			recent, older = older, recent
			clear(recent)
		}
		recent[key] = value
		return value
	}
}

package crew

// Jobs returns how many jobs of the given size cover n items.
func Jobs(n, size int) int { return (n + size - 1) / size }

// Part returns the items of one job of the given size.
func Part[T any](items []T, job, size int) []T {
	return items[job*size : min((job+1)*size, len(items))]
}

// Resize returns s with length n and unspecified contents. It leaves room to
// grow, so that a count that wavers from step to step does not allocate.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4+8)
	}
	return s[:n]
}

package diff

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness/probe/state"
)

// describe gives the path and the two values of a step whose nodes differ.
func (s *search) describe(at *step) (path string, values [2]string) {
	path = s.path(at)
	a, b := s.node(Before, at), s.node(After, at)
	if a.Kind == state.Bytes && b.Kind == state.Bytes && len(a.Text) == len(b.Text) {
		i := commonPrefix(a.Text, b.Text)
		return fmt.Sprintf("%s[%d]", path, i), [2]string{fmt.Sprint(a.Text[i]), fmt.Sprint(b.Text[i])}
	}
	if a.Kind == state.String && b.Kind == state.String {
		return path, excerpts(a.Text, b.Text)
	}
	values = [2]string{format(s.graphs[Before], a), format(s.graphs[After], b)}
	if values[Before] == values[After] {
		// Two NaNs, or a float32 and the float64 that is written the same.
		values = [2]string{fmt.Sprintf("%s (bits %#x)", values[Before], a.Bits), fmt.Sprintf("%s (bits %#x)", values[After], b.Bits)}
	}
	return path, values
}

func format(g *state.Graph, n *state.Node) string {
	switch n.Kind {
	case state.Nil:
		return "nil"
	case state.Bool:
		return strconv.FormatBool(n.Bits != 0)
	case state.Int:
		return strconv.FormatInt(int64(n.Bits), 10)
	case state.Uint:
		return strconv.FormatUint(n.Bits, 10)
	case state.Float32:
		return fmt.Sprint(float32(math.Float64frombits(n.Bits)))
	case state.Float64:
		return fmt.Sprint(math.Float64frombits(n.Bits))
	case state.Presence:
		return [2]string{"nil", "set"}[n.Bits]
	case state.Instant:
		return time.Unix(0, int64(n.Bits)).UTC().Format(time.RFC3339Nano)
	case state.Picture:
		return fmt.Sprintf("image #%06x", n.Bits>>40)
	case state.String:
		return fmt.Sprintf("%.40q", n.Text)
	case state.Bytes:
		return Count(len(n.Text), "byte", "bytes")
	case state.List:
		return Count(len(n.Children), "element", "elements")
	case state.Map:
		return Count(len(n.Children)/2, "entry", "entries")
	case state.Struct:
		return "a " + g.Structs[n.Bits].Name
	case state.Boxed:
		return "a " + n.Text
	}
	return "a value"
}

// keyLabel names a map's entry, given the index of its key or of its value.
func (s *search) keyLabel(m *state.Node, child int) string {
	if child%2 == 0 {
		return "[key]"
	}
	graph := s.graphs[Before]
	return "[" + format(graph, &graph.Nodes[m.Children[child-1]]) + "]"
}

// Count writes a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// Number writes a number with commas.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// excerpts quotes two strings from a little before where they part.
func excerpts(a, b string) (quoted [2]string) {
	const lead, length = 40, 100
	from := max(commonPrefix(a, b)-lead, 0)
	for side, s := range [2]string{a, b} {
		quoted[side] = strconv.Quote(s[from:min(from+length, len(s))])
		if from > 0 {
			quoted[side] = "..." + quoted[side]
		}
		if from+length < len(s) {
			quoted[side] += "..."
		}
	}
	return quoted
}

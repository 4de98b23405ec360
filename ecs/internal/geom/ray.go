package geom

import "math"

// Ray finds where the segment from origin to origin+travel enters the hull, as
// a share of travel. A segment that starts inside does not enter.
func (h *Hull) Ray(origin, travel Vec) (share float64, normal Vec, ok bool) {
	origin = origin.Sub(h.Center)
	if h.Kind == KindCircle {
		return rayCircle(origin, travel, h.Outer)
	}
	var buffer [4]Edge
	enter, leave := 0.0, 1.0
	for _, e := range h.Outline(&buffer) {
		height, descent := e.Normal.Dot(origin.Sub(e.From)), -e.Normal.Dot(travel)
		switch {
		case descent > 0 && height/descent >= enter:
			enter, normal, ok = height/descent, e.Normal, true
		case descent < 0:
			leave = Min(leave, height/descent)
		case descent == 0 && height > 0:
			return 0, Vec{}, false
		}
	}
	return enter, normal, ok && enter <= leave
}

func rayCircle(origin, travel Vec, radius float64) (share float64, normal Vec, ok bool) {
	direction, length := travel.split()
	miss := direction.Cross(origin)
	halfChord := math.Sqrt((radius - miss) * (radius + miss)) // NaN if the line passes by
	distance := -direction.Dot(origin) - halfChord
	if ok = distance >= 0 && distance <= length && length > 0; !ok {
		return 0, Vec{}, false
	}
	normal, _ = origin.Add(direction.Scale(distance)).split()
	return distance / length, normal, true
}

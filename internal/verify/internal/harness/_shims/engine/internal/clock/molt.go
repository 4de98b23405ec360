package clock

// UpdateFrame gives one Update for each Draw.
func UpdateFrame() int { return 1 }

func ActualFPS() float64 { return ActualTPS() }

func ActualTPS() float64 {
	if tps := TPS(); tps > 0 {
		return float64(tps)
	}
	return DefaultTPS
}

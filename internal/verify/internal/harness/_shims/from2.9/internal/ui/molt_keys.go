package ui

// From Ebitengine 2.9, the input state says when each key last went down and up.

func (s *InputState) MoltKey(key Key) bool { return s.IsKeyPressed(key, theUI.Tick()) }

func (s *InputState) MoltSetKey(key Key, down bool) {
	switch was := s.KeyPressedTimes[key] > s.KeyReleasedTimes[key]; {
	case down && !was:
		s.setKeyPressed(key, theUI.InputTime())
	case was && !down:
		s.setKeyReleased(key, theUI.InputTime())
	}
}

func (s *InputState) MoltButton(button MouseButton) bool {
	return s.IsMouseButtonPressed(button, theUI.Tick())
}

func (s *InputState) MoltSetButton(button MouseButton, down bool) {
	switch was := s.MouseButtonPressedTimes[button] > s.MouseButtonReleasedTimes[button]; {
	case down && !was:
		s.setMouseButtonPressed(button, theUI.InputTime())
	case was && !down:
		s.setMouseButtonReleased(button, theUI.InputTime())
	}
}

package station

import "sync"

// maxMenuKeys is more than thumbs press between two frames. Past it a press is dropped.
const maxMenuKeys = 16

// MenuKey is a key that a controller has pressed, named as in the settings: Up, Down, Left, Right, Return or Escape.
type MenuKey string

// menus is the way from the controllers to the window's menus.
type menus struct {
	mu   sync.Mutex
	let  bool
	keys []MenuKey
}

func (m *menus) areLet() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.let
}

func (m *menus) press(key MenuKey) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.let && len(m.keys) < maxMenuKeys {
		m.keys = append(m.keys, key)
	}
}

// LetControllersWorkMenus gives every controller arrows, OK and Back, or takes them away. They begin without.
func (s *Station) LetControllersWorkMenus(let bool) {
	s.menus.mu.Lock()
	defer s.menus.mu.Unlock()
	s.menus.let = let
	if !let {
		s.menus.keys = nil
	}
}

// ControllerKeys returns the keys that controllers have pressed since it was last called, oldest first.
func (s *Station) ControllerKeys() []MenuKey {
	s.menus.mu.Lock()
	defer s.menus.mu.Unlock()
	keys := s.menus.keys
	s.menus.keys = nil
	return keys
}

package facts

import (
	"reflect"
	"sync"
)

// maxHeld is the most bytes of marks or entries of one kind that are kept in memory.
const maxHeld = 32 << 20

// memo keeps lists until they are too many. It holds no lock while one is fetched, so two goroutines may both
// fetch it.
type memo[Key comparable, Item any] struct {
	mutex sync.Mutex
	lists map[Key][]Item
	held  int
}

func (m *memo[Key, Item]) forget() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.lists, m.held = nil, 0
}

func (m *memo[Key, Item]) get(key Key, fetch func() []Item) []Item {
	m.mutex.Lock()
	list, known := m.lists[key]
	m.mutex.Unlock()
	if known {
		return list
	}
	list = fetch()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	size := cap(list) * int(reflect.TypeFor[Item]().Size())
	if m.held += size; m.lists == nil || m.held > maxHeld {
		m.lists, m.held = map[Key][]Item{}, size
	}
	m.lists[key] = list
	return list
}

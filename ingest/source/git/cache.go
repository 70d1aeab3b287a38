package git

import (
	"container/list"
	"sync"
)

// objectCache keeps unpacked objects by where they are packed, and drops the least recently used. go-git's own cache
// goes by ids, for which it hashes every base of a delta. It is safe for concurrent use.
type objectCache struct {
	mutex  sync.Mutex
	room   int // bytes
	held   map[place]*list.Element
	recent list.List // of cached, the most recently used first
}

type cached struct {
	at place
	object
}

func newObjectCache(room int) *objectCache {
	return &objectCache{room: room, held: map[place]*list.Element{}}
}

func (c *objectCache) get(at place) (object, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	element, found := c.held[at]
	if !found {
		return object{}, false
	}
	c.recent.MoveToFront(element)
	return element.Value.(cached).object, true
}

func (c *objectCache) put(at place, o object) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.held[at] != nil { // another reader was quicker
		return
	}
	c.held[at] = c.recent.PushFront(cached{at, o})
	for c.room -= o.footprint(); c.room < 0; {
		c.dropOldest()
	}
}

func (c *objectCache) dropOldest() {
	oldest := c.recent.Remove(c.recent.Back()).(cached)
	delete(c.held, oldest.at)
	c.room += oldest.footprint()
}

func (o object) footprint() int {
	const bookkeeping = 200
	return cap(o.data) + bookkeeping
}

// Forget empties the cache that a reader shares with its forks.
func (r *Reader) Forget() {
	r.cache.mutex.Lock()
	defer r.cache.mutex.Unlock()
	for r.cache.recent.Len() > 0 {
		r.cache.dropOldest()
	}
}

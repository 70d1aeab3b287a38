package git

import (
	"container/list"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxSpare is the bytes that a cache with a plan keeps of what the plan has no more use for.
const maxSpare = 16 << 20

// objectCache keeps unpacked objects, and drops the least recently used. Given a plan, it first drops those that will
// not be used again. It is safe for concurrent use.
type objectCache struct {
	mutex         sync.Mutex
	limit         int64
	held          map[place]*list.Element
	wanted, spare shelf
	plan          map[place]use // nil if there is none, and then all is wanted
}

// use is what a plan still needs an object for.
type use struct {
	count int32 // reads of it, and deltas against it that have yet to be unpacked
	base  place // if it is such a delta
}

// shelf has the most recently used at its front.
type shelf struct {
	list.List
	size int64
}

type cached struct {
	at     place
	object plumbing.EncodedObject
	shelf  *shelf
}

func newObjectCache(limit int64) *objectCache {
	return &objectCache{limit: limit, held: map[place]*list.Element{}}
}

func (c *objectCache) get(at place) (plumbing.EncodedObject, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	element, found := c.held[at]
	if !found {
		return nil, false
	}
	entry := element.Value.(cached)
	entry.shelf.MoveToFront(element)
	return entry.object, true
}

func (c *objectCache) put(at place, object plumbing.EncodedObject) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if u := c.plan[at]; u.base != (place{}) {
		c.plan[at] = use{count: u.count}
		c.countDown(u.base)
	}
	c.shelve(at, object)
	c.trim()
}

// wasRead tells the plan of a read that it expected.
func (c *objectCache) wasRead(at place) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.countDown(at)
	c.trim()
}

// follow takes a new plan, or nil for none.
func (c *objectCache) follow(plan map[place]use) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.plan = plan
	for _, s := range []*shelf{&c.wanted, &c.spare} {
		for range s.Len() {
			entry := s.Back().Value.(cached)
			c.shelve(entry.at, entry.object)
		}
	}
	c.trim()
}

func (c *objectCache) countDown(at place) {
	u := c.plan[at]
	if u.count == 0 {
		return
	}
	u.count--
	c.plan[at] = u
	if element, found := c.held[at]; found && u.count == 0 {
		c.shelve(at, element.Value.(cached).object)
	}
}

// shelve puts an object at the front of the shelf where it now belongs.
func (c *objectCache) shelve(at place, object plumbing.EncodedObject) {
	if element, found := c.held[at]; found {
		c.drop(element)
	}
	s := &c.wanted
	if c.plan != nil && c.plan[at].count == 0 {
		s = &c.spare
	}
	c.held[at] = s.PushFront(cached{at, object, s})
	s.size += object.Size()
}

func (c *objectCache) trim() {
	for c.spare.size > maxSpare {
		c.drop(c.spare.Back())
	}
	for c.wanted.size > c.limit {
		c.drop(c.wanted.Back())
	}
}

func (c *objectCache) drop(element *list.Element) {
	entry := element.Value.(cached)
	entry.shelf.Remove(element)
	entry.shelf.size -= entry.object.Size()
	delete(c.held, entry.at)
}

// Forget empties the cache that a reader shares with its forks.
func (r *Reader) Forget() {
	c := r.cache
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, element := range c.held {
		c.drop(element)
	}
}

// Expect announces the coming calls of Blob, on this reader and its forks, with one id for each. The cache then keeps
// a blob only while a call, or a delta that a call will need, has a use for it. With no ids it keeps all again.
func (r *Reader) Expect(blobs []OID) {
	if len(blobs) == 0 {
		r.cache.follow(nil)
		return
	}
	plan := make(map[place]use, len(blobs)/2)
	for _, id := range blobs {
		for at, _ := r.locate(id); at != (place{}); { // reading it will tell of an error
			u, planned := plan[at]
			if u.count++; !planned {
				u.base = r.baseToUnpack(at)
			}
			if plan[at] = u; planned {
				break
			}
			at = u.base
		}
	}
	r.cache.follow(plan)
}

// baseToUnpack returns nowhere for an object that is at hand, or is no delta.
func (r *Reader) baseToUnpack(at place) place {
	if _, cached := r.cache.get(at); cached {
		return place{}
	}
	base, _ := r.decoders[at.pack].baseOf(at)
	return base
}

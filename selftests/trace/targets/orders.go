// SPDX-License-Identifier: BSD-2-Clause
// The kinds of name, argument and result that Go has.
/* variant plain: -gcflags='-N -l' */
/* variant bare: -ldflags=-w */
package main

import (
	"errors"
	"math/rand"
	"runtime"
	"strings"
	"sync"
)

type T struct{ n int }
type BigT struct{ n int }
type Name string

type Mixed struct {
	small int8
	large int64
	rate  float64
	name  Name
}

var sink int
var kept string

//go:noinline
func (t *T) Bump(_ int, by int) { t.n += by }

//go:noinline
func (t *BigT) Bump(_ int, by int) { t.n += 2 * by }

//go:noinline
func Pick[K any](key K, n int) int { return n }

//go:noinline
func part(text string, numbers []int32, data []byte, late string) {
	sink = len(text) + int(numbers[0]) + int(data[0]) + len(late)
	kept = late
}

// Its last argument is on the stack, and only its length is used.
//
//go:noinline
func measure(a, b, c, d, e, f, g, h, late string) { sink = len(late) }

//go:noinline
func mixed(m Mixed, pair [2]int, last int) { sink = int(m.large) + len(m.name) + pair[1] + last }

//go:noinline
func split(text string, at int) (head string, _ int, err error) {
	if at > len(text) {
		return "", -1, errors.New("too short")
	}
	return text[:at], len(text) - at, nil
}

//go:noinline
func deepen(depth int) int {
	var room [512]int
	if room[depth%512] = depth; depth == 0 {
		runtime.Gosched()
		return 0
	}
	return deepen(depth-1) + room[sink&1]
}

//go:noinline
func depart(id int, t *T, list []int) { sink = id + t.n + list[0] }

//go:noinline
func arrive(id int, t *T) { sink = id + t.n }

// The stack that holds t and list moves, and other goroutines run, between its two calls.
//
//go:noinline
func commute(id int) {
	var t T
	var list [2]int
	depart(id, &t, list[:])
	deepen(200)
	t.n, list[1] = id, -id
	arrive(id, &t)
	sink = list[sink&1]
}

// Its stack moves while it runs, with what t points to, and it may end on another thread.
//
//go:noinline
func travel(id int, t *T) int {
	deepen(40)
	t.n = id
	return id
}

func main() {
	var group sync.WaitGroup
	// An old kernel cannot read a page that the program has not touched.
	own := strings.Clone

	(&T{1}).Bump(0, 2)
	(&BigT{3}).Bump(0, 4)
	rand.New(rand.NewSource(1)).Perm(5)
	Pick("key", 6)
	part(own("abcdef")[:3], []int32{7, -8, 9}[:2], []byte{1, 2}, own("late"))
	part("", []int32{1}, []byte{3}, own("a\x00b"))
	mixed(Mixed{-1, 10, 0.5, Name(own("eleven"))}, [2]int{12, 13}, 14)
	split(own("headtail"), 4)
	split(own("ear"), 5)
	measure("", "", "", "", "", "", "", "", "late")
	for id := 1; id <= 20; id++ {
		group.Add(1)
		go func(id int) { travel(id, &T{}); commute(id); group.Done() }(id)
	}
	group.Wait()
}

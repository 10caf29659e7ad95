// SPDX-License-Identifier: BSD-2-Clause

// Functions that Go inlines. The tests name lines by their distance from a function's name.
package main

type row []int

// A call through an interface goes to a wrapper, into which this is inlined.
func (cells row) Less(i, j int) bool {
	return cells[i] < cells[j]
}

type ordered interface{ Less(i, j int) bool }

//go:noinline
func first(pair ordered) bool {
	return pair.Less(0, 1)
}

// This starts with its loop.
func weigh(cells []int, weights []int) int {
	var total int
	for i, cell := range cells {
		if cell != 0 {
			total += cell * weights[i]
		}
	}
	return total
}

type list struct{ items []*int }

// Most of this runs only while the slice grows, or the collector runs.
func (into *list) add(item *int) {
	into.items = append(into.items, item)
}

var kept list
var sink int

//go:noinline
func work(cells []int, item *int) {
	for round := 0; round < 2; round++ {
		sink += weigh(cells, cells)
		kept.add(item)
	}
}

func main() {
	cells := row{1, 2, 3, 4, 5}
	for round := 0; round < 3; round++ {
		first(cells)
		work(cells, &sink)
	}
}

// SPDX-License-Identifier: BSD-2-Clause

// Calls a function so deeply that Go has to move its stack several times.
package main

//go:noinline
func descend(levels int) int32 {
	var room [300]int32
	room[levels] = 1
	if levels == 1 {
		return -1
	}
	return descend(levels-1) - room[levels]
}

func main() {
	if descend(100) != -100 {
		panic("wrong result")
	}
}

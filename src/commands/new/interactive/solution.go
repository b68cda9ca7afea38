package main

import "fmt"

func main() {
	var low = 1
	var high int
	fmt.Scan(&high)
	for low <= high {
		guess := (low + high) / 2
		fmt.Println(guess)
		var reply string
		fmt.Scan(&reply)
		if reply == "<" {
			high = guess - 1
		} else if reply == ">" {
			low = guess + 1
		} else {
			break
		}
	}
}

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n, value int
	fmt.Fscan(in, &n)
	best := -1000000000
	for i := 0; i < n; i++ {
		fmt.Fscan(in, &value)
		if value > best {
			best = value
		}
	}
	fmt.Println(best)
}

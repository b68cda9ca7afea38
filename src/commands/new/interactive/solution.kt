fun main() {
    var low = 1
    var high = readln().toInt()
    while (low <= high) {
        val guess = (low + high) / 2
        println(guess)
        val reply = readln()
        if (reply == "=") break
        if (reply == "<") high = guess - 1 else low = guess + 1
    }
}

fun main() {
    readln()
    var best = -1000000000
    for (value in readln().split(" ")) {
        best = maxOf(best, value.toInt())
    }
    println(best)
}
